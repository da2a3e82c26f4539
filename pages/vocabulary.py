"""Vocabulary: look inside a tokenizer."""

import streamlit as st

from components.shell import shell
from components.shell.results import result_of
from components.tokenizers import picker
from components.vocabulary import changes, search, surveys
from components.widgets.display import explained, show_notes
from components.widgets.inputs import (
    open_tab,
)
from tokenprism.features.vocabulary.record import Vocabulary
from tokenprism.features.vocabulary.result import VocabularyResult
from tokenprism.i18n import _

page = shell.enter(Vocabulary)
shell.heading(
    page,
    _("Vocabulary"),
    _(
        "A tokenizer is mostly a list of pieces. What is on the list is one token; everything else costs "
        "more."
    ),
)

left, right = st.columns([2, 3], vertical_alignment="bottom")
with left:
    changes.pick_first(page)
with right:
    tokenizer = picker.load_and_describe(page.tokenizer)

tabs = {
    "search": (_("Search"), search.search_tab),
    "composition": (_("Composition"), surveys.composition_tab),
    "overlap": (_("Overlap"), surveys.overlap_tab),
    "diff": (_("What changed"), changes.changes_tab),
    "doctor": (_("Doctor"), surveys.doctor_tab),
    "special": (_("Special tokens"), surveys.special_tab),
    "files": (_("Files"), surveys.files_tab),
}
result = result_of(VocabularyResult, {page.tokenizer: tokenizer} if tokenizer else {})
show_notes(result.notes)
container = open_tab(Vocabulary.tab, {tab: label for tab, (label, _draw) in tabs.items()})
if tokenizer:
    with container, explained():
        with st.spinner(_("Reading the vocabulary…")):
            _index = result.index
        tabs[page.tab][1](result)
