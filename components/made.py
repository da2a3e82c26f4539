"""What Build shows of the visitor's own tokenizers."""

from functools import partial

import streamlit as st

from components import editor, picker, shelf
from components.display import literal, say, show_split
from tokenprism.building import pipelines, saving
from tokenprism.i18n import _
from tokenprism.tokenizer import Tokenizer

_TRIAL = "Tokenizers cut 今天天气很好 into pieces."


def show_shelf() -> None:
    if not shelf.held():
        return
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.caption(_("Yours, on every page until you close or reload this tab:"), width="content")
        for name in list(shelf.held()):
            st.button(
                literal(picker.label(name)),
                icon=":material/close:",
                icon_position="right",
                type="tertiary",
                help=_("Remove it"),
                key=f"remove-{name}",
                on_click=shelf.remove,
                args=[name],
            )


def show_made(slot: str, *, trial: bool = True) -> Tokenizer | None:
    """The last tokenizer that a tab made, if it is still on the shelf."""
    tokenizer = shelf.held().get(st.session_state.get(slot, ""))
    if tokenizer is None:
        return None
    with st.container(border=True):
        message = _("**{name}** is ready: {algorithm}, with {size:,} entries. You can pick it on every page.")
        say(
            message,
            name=picker.label(tokenizer.name),
            algorithm=_(tokenizer.algorithm),
            size=tokenizer.vocab_size,
        )
        if trial:
            show_trial(tokenizer)
        with st.container(horizontal=True, gap="xsmall"):
            if st.button(_("Open in Explore"), type="primary", key=f"{slot}-explore"):
                st.session_state["tokenizer"] = tokenizer.name
                if trial:
                    editor.replace_text(editor.current_text("trial"))
                st.switch_page("pages/explore.py")
            downloads(tokenizer)
    return tokenizer


def keep(slot: str, tokenizer: Tokenizer) -> None:
    """Shelve it, and choose it for the other tabs and pages."""
    shelf.put(tokenizer)
    st.session_state[slot] = st.session_state["tokenizer"] = tokenizer.name


def show_trial(tokenizer: Tokenizer) -> None:
    show_split(tokenizer.encode(editor.text_box("trial", _TRIAL, _("Try it"))))


def downloads(tokenizer: Tokenizer) -> None:
    """Its own files where they are not a folder's, and the folder that `AutoTokenizer` loads."""
    button = partial(st.download_button, icon=":material/download:", on_click="ignore")
    if not tokenizer.has_model_inputs:
        for name, data in tokenizer.files().items():
            button(literal(name), data, name, key=f"download-{name}")
    if saving.can_save(tokenizer):
        about = _("A zip. Unpack it, and load it with `AutoTokenizer.from_pretrained('tokenizer')`.")
        if not tokenizer.has_model_inputs:
            about += " " + _("This is a conversion, which can differ on odd text.")
        button(
            _("Folder for transformers"),
            lambda: saving.as_zip(saving.folder_files(tokenizer), pipelines.FOLDER),
            "tokenizer.zip",
            help=about,
            key="download-folder",
        )
