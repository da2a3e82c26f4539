"""What Streamlit has no public call for: ending a session, and keeping its runs apart."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import streamlit as st
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

GRACE_SECONDS = 20
"""A browser that is back within this time finds its session. A later one restores it from the tab."""


def share_lock() -> None:
    """A run that is being replaced goes on for a moment, and each run locks the state with its own lock."""
    if context := get_script_run_ctx():
        lock = st.session_state.setdefault("lock", threading.RLock())
        object.__setattr__(context.session_state, "_lock", lock)


def end_when_gone(then: Callable[[], None]) -> None:
    """End this session once its browser has gone, with its results and downloads.

    Streamlit would keep it until another disconnects.
    """
    if context := get_script_run_ctx():
        _while_connected(partial(_end, context.session_id, context.session_state._state, then))


def _disconnected(end: Callable[[], None]) -> None:
    with suppress(RuntimeError):  # the server is stopping
        asyncio.get_running_loop().call_later(GRACE_SECONDS, end)


@st.cache_resource(scope="session", on_release=_disconnected, show_spinner=False)
def _while_connected(_end: Callable[[], None]) -> Callable[[], None]:
    return _end


def _end(session_id: str, state: SessionState, then: Callable[[], None]) -> None:
    if not (runtime := Runtime.instance()).is_active_session(session_id):
        runtime.close_session(session_id)
        # Streamlit's loop still refers to the session that it served last, and so to its callbacks.
        state.clear()
        state._new_widget_state.widget_metadata.clear()
        then()
