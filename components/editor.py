"""The live editor: a textarea beside a panel that the server redraws on each keystroke."""

import streamlit as st

from components.desk import Desk, Draw, Message
from components.display import render, script
from tokenprism.i18n import _, language
from tokenprism.tokenizer import MAX_CHARACTERS, TOO_LONG

OPENING_TEXT = "Tokenizers cut 今天天气很好 into surprisingly small pieces."
_KEY = "editor"
_SCRIPTS = ("morph.js", "source.js", "channel.js", "pointer.js", "editor.js")


def current_text() -> str:
    return _desk().text


def replace_text(text: str) -> None:
    _desk().replace(text)


def live_editor(draw: Draw, *, stacked: bool = False) -> None:
    """A keystroke runs only `draw`. The page reruns once typing pauses."""
    desk = _desk()
    data = {
        **desk.show(draw),
        "desk": desk.key,
        "stacked": stacked,
        "limit": MAX_CHARACTERS,
        "language": language.get(),
        "words": {
            "label": _("Your text"),
            "placeholder": _("Type or paste in any language"),
            "tooLong": _(TOO_LONG),
            "copied": _("Copied"),
            "notCopied": _("The browser refused. Click again, or download the table."),
        },
    }
    # Registered on each run: the registry belongs to the runtime, which a test makes anew.
    mount = st.components.v2.component(
        "tokenprism_editor", isolate_styles=False, js=script(*_SCRIPTS), html=render("editor.html")
    )
    mount(key=_KEY, data=data, on_message_change=_hear, on_paused_change=lambda: None)


def _hear() -> None:
    """Where the route cannot be reached, as under `streamlit run app.py`, messages come this way."""
    if message := st.session_state[_KEY].get("message"):
        _desk().hear(Message(**message))


def _desk() -> Desk:
    if "desk" not in st.session_state:
        st.session_state["desk"] = Desk(st.session_state.pop("text", OPENING_TEXT))
    desk: Desk = st.session_state["desk"]
    return desk
