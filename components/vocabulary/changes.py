"""What changed from one tokenizer to another."""

from functools import partial

import streamlit as st

from components.editor import editor
from components.shell import state
from components.shell.presenting import folded
from components.shell.results import result_of
from components.shell.state import Input
from components.tokenizers import loader, picker
from components.widgets.display import show_notes
from components.widgets.inputs import pick_page
from components.widgets.pictures import picture_buttons
from tokenprism.features.vocabulary.differences.listing import entries_csv
from tokenprism.features.vocabulary.record import Vocabulary
from tokenprism.features.vocabulary.result import VocabularyResult
from tokenprism.features.vocabulary.view.changes import diff_view, page_count
from tokenprism.i18n import _


def pick_first(page: Vocabulary) -> None:
    """The page's tokenizer. On this tab it may be the base of the one that was just built."""

    def change(name: str) -> None:
        state.change({Vocabulary.tokenizer: name, Vocabulary.base: None})

    picker.pick_name(Input(Vocabulary.tokenizer.key, page.tokenizer, change))


def changes_tab(result: VocabularyResult) -> None:
    st.caption(
        _("After fine-tuning, converting or upgrading: do the old tokenizer's IDs keep their meaning?")
    )
    left, right = folded("new").columns([2, 3])
    with left:
        label = _("The new tokenizer; the one above is the old")
        name = picker.pick_name(Vocabulary.new, label, result.page.usual_other)
    with right:
        editor.text_box(Vocabulary.sample, _("Texts of your own to try, one on each line"))
    if new := loader.load(name):
        result = result_of(VocabularyResult, {**result.tokenizers, name: new})
        show_notes(new.notes)
        with st.spinner(_("Reading the vocabulary…")):
            found = result.changes
        with st.container(horizontal=True, vertical_alignment="center"):
            number = pick_page(Vocabulary.page, page_count(found), 1).stop
            if found.added or found.removed or found.moved:
                label, make = _("All changed entries (CSV)"), partial(entries_csv, found)
                st.download_button(label, make, "changes.csv", icon=":material/download:", on_click="ignore")
        st.html(diff_view(found, number))
        picture_buttons("changes", "[data-testid=diff]", width="stretch")
