"""Languages: the same meaning in many languages, through many tokenizers."""

import streamlit as st

from components.languages import corpora, premium_map
from components.shell import shell
from components.shell.presenting import folded, stage
from components.shell.results import result_of
from components.tokenizers import loader, picker
from components.tokenizers.measuring import counting
from components.widgets.display import show_error, show_notes
from tokenprism.errors import TokenprismError
from tokenprism.features.languages.record import Languages
from tokenprism.features.languages.result import LanguagesResult
from tokenprism.i18n import _

page = shell.enter(Languages)
shell.heading(
    page,
    _("Languages"),
    _(
        "The same sentences take more tokens in some languages: 2× means twice as many as in the base "
        "language. Click a cell to see why."
    ),
)

picker.pick_names(Languages.tokenizer)
tokenizers, failures = picker.load_several(loader.at_hand(page.tokenizer))
source = folded("source", horizontal=True, vertical_alignment="bottom")
with source:
    corpora.pick_source()
try:
    if not corpora.is_given(page):
        st.stop()
    result = result_of(LanguagesResult, tokenizers)
    with source:
        corpora.pick_base(result)
    with counting() as progress:
        grid = result.premiums(progress)
except TokenprismError as error:
    show_error(error)
    st.stop()
if not tokenizers:
    for failure in failures.values():
        show_error(failure)
    st.info(_("Pick a tokenizer"))
    st.stop()
show_notes(result.notes)

left, right = st.columns(2, gap="medium")
with left, stage():
    premium_map.heat_map(result, grid, failures)
with right, st.container(border=True, key="cell"):
    premium_map.chosen_cell(result, grid)
if page.corpus == "built-in":
    source.caption(_("Forty sentences of news, daily life and science, model-written and model-translated."))
