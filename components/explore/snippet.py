"""Explore's Python tab."""

import streamlit as st

from components.shell.presenting import folded
from tokenprism import settings
from tokenprism.features.explore import exports
from tokenprism.features.explore.result import ExploreResult
from tokenprism.i18n import _


def snippet(result: ExploreResult) -> None:
    encoding = result.encoding
    if len(encoding.text) > exports.LONGEST_LITERAL:
        st.caption(_("Save your text as `text.txt` in UTF-8. Then these lines print the same IDs."))
    if encoding.tokenizer.name.startswith((settings.OWN, settings.LOCAL)):
        st.caption(_("The code reads the tokenizer's files, which you can download on the Vocabulary page."))
    if result.auto_steps:
        st.caption(_("With transformers, a call at a time. Under each line is what it prints."))
        st.code(result.auto_steps.code, wrap_lines=True)
    with folded("library") if result.auto_steps else st.container():
        st.caption(_("These lines print the same IDs, without Tokenprism."))
        st.code(result.snippet, wrap_lines=True)
