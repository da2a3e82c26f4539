"""Longest match, with a vocabulary that the visitor types."""

import streamlit as st

from components.editor import editor
from components.shell.presenting import stage
from components.shell.results import result_of
from components.widgets.pictures import picture_buttons
from tokenprism.features.algorithms.record import Algorithms
from tokenprism.features.algorithms.result import AlgorithmsResult
from tokenprism.features.algorithms.view.steps import typed_view
from tokenprism.i18n import _


def matching_lesson() -> None:
    st.caption(
        _(
            "From the left of each word, take the longest entry that fits. Remove an entry, and watch the "
            "split change."
        )
    )
    left, right = st.columns([3, 2])
    with left:
        editor.text_box(Algorithms.vocabulary, _("Vocabulary, with spaces between its entries"))
    with right:
        editor.text_box(Algorithms.sentence, _("Text to split"))
    stage().html(typed_view(result_of(AlgorithmsResult).longest_match))
    picture_buttons("longest-match", "[data-testid=splits]", width="stretch")
