"""Predict: what a split does to a language model."""

from components.predict import next_token, sides, surprise, unlearnt
from components.shell import shell
from components.widgets.display import explained
from components.widgets.inputs import open_tab
from tokenprism.features.predict.record import Predict
from tokenprism.i18n import _

page = shell.enter(Predict)
shell.heading(
    page, _("Predict"), _("A language model sees only tokens, so the split decides what it expects next.")
)
sides.pick_options(page)

tabs = {"next": _("Next token"), "surprise": _("Surprisal"), "unlearnt": _("Under-trained tokens")}
with open_tab(Predict.tab, tabs), explained():
    match page.tab:
        case "next":
            next_token.show(page)
        case "surprise":
            surprise.show(page)
        case "unlearnt":
            unlearnt.show(page)
