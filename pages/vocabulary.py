"""Vocabulary: look inside a tokenizer."""

import streamlit as st

from components import picker, shell, vocabulary_search, vocabulary_tabs
from components.display import explained
from components.state import open_tab
from tokenprism.i18n import _
from tokenprism.vocabulary.index import index_of

shell.enter()
shell.heading(
    _("Vocabulary"),
    _(
        "A tokenizer is mostly a list of pieces. What is on the list is one token; everything else costs "
        "more."
    ),
)

left, right = st.columns([2, 3], vertical_alignment="bottom")
with left:
    name = picker.pick_name("xlm-roberta-base")
with right:
    tokenizer = picker.load_and_describe(name)

tabs = {
    "search": (_("Search"), vocabulary_search.search_tab),
    "composition": (_("What it is made of"), vocabulary_tabs.composition_tab),
    "overlap": (_("Overlap"), vocabulary_tabs.overlap_tab),
    "special": (_("Special tokens"), vocabulary_tabs.special_tab),
    "files": (_("Files"), vocabulary_tabs.files_tab),
}
tab, container = open_tab("vocabulary-tab", {tab: label for tab, (label, _draw) in tabs.items()})
if tokenizer:
    with container, explained():
        with st.spinner(_("Reading the vocabulary…")):
            index = index_of(tokenizer)
        tabs[tab][1](tokenizer, index)
