"""How many bits a model needs for each token of a text."""

import streamlit as st

from components.predict import sides
from components.predict.captions import surprise_caption
from components.shell.presenting import stage
from components.shell.queues import BRIEF
from components.shell.results import remember
from components.widgets.inputs import pick_page
from components.widgets.pictures import picture_buttons
from tokenprism.i18n import _
from tokenprism.models.language_model import LanguageModel
from tokenprism.models.surprisal import Surprisal
from tokenprism.records.predict import Predict, Side
from tokenprism.view.predict import surprise_view
from tokenprism.view.tokens import WINDOW


def show(page: Predict) -> None:
    sides.offer_examples(page)
    with stage():
        caption = st.container()
        columns = sides.edit_texts(page, (_("Text"), _("Second text")))
        if not (results := sides.run_sides(page, columns, _surprisal)):
            return
        caption.html(surprise_caption(page, list(results.values())))
        windows = []
        for number, result in results.items():
            with columns[number]:
                if page.sides[number].appended:
                    st.caption(_("Only this text is scored, without the tokens that you appended to it."))
                field = Predict.twin_page if number else Predict.page
                windows.append(pick_page(field, len(result.prompt.ids), WINDOW))
        st.html(surprise_view(list(results.values()), windows))
    picture_buttons("surprise", "[data-testid=surprise]", width="stretch")


def _surprisal(number: int, model: LanguageModel, side: Side) -> Surprisal:
    return remember(f"surprisal-{number}", (side.model, side.text), lambda: model.surprisal(side.text), BRIEF)
