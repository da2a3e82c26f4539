"""The live editor: a textarea beside a panel that the server redraws on each keystroke.

The browser owns the text while the visitor types. The server replaces it only by raising
`revision`, and ignores messages written before that. `frontend/channel.js` is the other end.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import streamlit as st

from components.display import FRONTEND, render
from tokenprism.errors import TokenprismError
from tokenprism.i18n import _, language
from tokenprism.tokenizer import MAX_CHARACTERS, TOO_LONG

OPENING_TEXT = "Tokenizers read in pieces, not words.\n我爱喝茶 🍵"
_KEY = "editor"
_SCRIPTS = ("source.js", "channel.js", "pointer.js", "editor.js")


@dataclass(frozen=True)
class Request:
    """What the browser wants drawn."""

    text: str
    caret: int = 0
    goto: int | None = None
    """Where the visitor has paged to. None follows the caret."""
    wants_copy: bool = False
    typing: bool = False
    """More keys may follow, so slow extras can wait for the pause."""


@dataclass(frozen=True)
class Panel:
    html: str
    copy: str | None = None
    """For the clipboard, in answer to `Request.wants_copy`."""


def current_text() -> str:
    state, message = st.session_state, _message()
    if message:
        state["text"], state["revision"] = message["text"], message["revision"]
    return str(state.setdefault("text", OPENING_TEXT))


def replace_text(text: str) -> None:
    current_text()
    st.session_state["text"] = text
    st.session_state["revision"] = st.session_state.get("revision", 0) + 1


def live_editor(draw: Callable[[Request], Panel], *, stacked: bool = False) -> None:
    """A keystroke reruns only `draw`. The whole page reruns once typing pauses."""
    _fragment(draw, stacked, language.get())


def note(message: str) -> Panel:
    """A panel with nothing to draw."""
    return Panel(render("note.html", message=message))


@st.fragment
def _fragment(draw: Callable[[Request], Panel], stacked: bool, code: str) -> None:
    language.set(code)  # a fragment reruns on a new thread, without the shell
    text, message = current_text(), _message()
    just_sent = st.session_state.pop("message_arrived", False)
    request = Request(
        text,
        caret=message.get("caret", 0),
        goto=message.get("goto"),
        wants_copy=just_sent and message.get("copy", False),
        typing=just_sent,
    )
    try:
        panel = draw(request)
    except TokenprismError as error:
        panel = note(str(error))
    data = {
        "answers": (st.session_state.get(_KEY, {}).get("message") or {}).get("number", 0),
        "revision": st.session_state.get("revision", 0),
        # Sent back only to a browser that lacks it: it may be megabytes.
        "text": None if message else text,
        "html": panel.html,
        "copy": panel.copy,
        "stacked": stacked,
        "language": code,
        "limit": MAX_CHARACTERS,
        "words": {
            "label": _("Your text"),
            "placeholder": _("Type or paste in any language"),
            "tooLong": _(TOO_LONG),
            "copied": _("Copied"),
            "notCopied": _("The browser refused. Click again, or download the table."),
        },
    }
    # Registered on each run: the registry belongs to the runtime, which a test makes anew.
    mount = st.components.v2.component("tokenprism_editor", isolate_styles=False, **_assets())
    mount(
        key=_KEY,
        data=data,
        on_message_change=lambda: st.session_state.update(message_arrived=True),
        on_paused_change=st.rerun,
    )


def _message() -> dict[str, Any]:
    """The browser's newest message, unless the server has replaced the text since."""
    message = st.session_state.get(_KEY, {}).get("message") or {}
    return message if message.get("revision", -1) >= st.session_state.get("revision", 0) else {}


@cache
def _assets() -> dict[str, str]:
    # A component is one module, so its files are joined.
    script = "\n".join((FRONTEND / name).read_text(encoding="utf-8") for name in _SCRIPTS)
    return {"js": script, "html": render("editor.html")}
