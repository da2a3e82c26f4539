"""One-click example texts."""

import tomllib
from pathlib import Path

import streamlit as st

from components import editor
from tokenprism.i18n import _

EXAMPLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def example_buttons(page: str) -> None:
    examples = {_(example["label"]): example["text"] for example in EXAMPLES[page]}
    key = f"{page}-example"

    def use() -> None:
        editor.replace_text(examples[st.session_state[key]])
        st.session_state[key] = None  # a button, not a choice: the text is free to change afterwards

    st.pills(_("Examples"), examples, key=key, on_change=use, wrap=True)
