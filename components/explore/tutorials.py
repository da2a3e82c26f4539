"""The usual tutorials' examples, each with its tokenizer and tab."""

import streamlit as st

from components.shell import state
from tokenprism.features.explore.record import TUTORIALS, Explore
from tokenprism.i18n import _, language


def tutorial_menu() -> None:
    examples = {_(example["label"]): example for example in TUTORIALS}

    def use() -> None:
        state.resume_language()
        example = examples[st.session_state["tutorial"]]
        text = example.get(language.get(), example["text"])
        state.choices().replace(
            {Explore.tokenizer: example["tokenizer"], Explore.text: text, Explore.tab: example["tab"]}
        )

    st.menu_button(_("Tutorials"), examples, icon=":material/school:", key="tutorial", on_click=use)
