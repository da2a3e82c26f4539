"""Algorithms: watch a vocabulary being learnt."""

from components.algorithms.contest import contest_lesson
from components.algorithms.matching import matching_lesson
from components.algorithms.merging import bpe_lesson, wordpiece_lesson
from components.algorithms.pruning import unigram_lesson
from components.algorithms.training_text import pick_sample
from components.shell import shell
from components.shell.results import result_of
from components.widgets.display import explained
from components.widgets.inputs import (
    open_tab,
)
from tokenprism.features.algorithms.record import Algorithms
from tokenprism.features.algorithms.result import AlgorithmsResult
from tokenprism.i18n import _

page = shell.enter(Algorithms)
shell.heading(
    page,
    _("Algorithms"),
    _("A vocabulary is learnt from text. Step through the training, and watch the pieces appear."),
)

tabs = {
    "bpe": "BPE",
    "wordpiece": _("WordPiece"),
    "unigram": _("Unigram"),
    "contest": _("Five methods compared"),
    "match": _("Your own vocabulary"),
}
lessons = {
    "bpe": bpe_lesson,
    "wordpiece": wordpiece_lesson,
    "unigram": unigram_lesson,
    "contest": contest_lesson,
}
with open_tab(Algorithms.tab, tabs), explained():
    if page.tab == "match":
        matching_lesson()
    else:
        pick_sample(page)
        lessons[page.tab](result_of(AlgorithmsResult))
