"""This tab's share of the server's `TabMemory`."""

import secrets

import streamlit as st

from components.shell import housekeeping, state
from tokenprism.serving.tab_memory import TabMemory
from tokenprism.serving.visitor import Visitor


@st.cache_resource(show_spinner=False)
def _memory() -> TabMemory:
    memory = TabMemory()
    housekeeping.start(memory.expire)
    return memory


def items() -> dict[str, object]:
    """Asking for them starts their time anew."""
    memory, key = _memory(), state.value(Visitor.memory_key)  # the first call starts the housekeeping
    return memory.items(key) if key else {}


def put(name: str, value: object, size: int) -> None:
    key = state.value(Visitor.memory_key) or secrets.token_urlsafe()
    state.choices().note({Visitor.memory_key: key})
    _memory().put(key, name, value, size)
    housekeeping.collect_soon()  # what made way for this may be large


def remove(name: str) -> None:
    _memory().remove(state.value(Visitor.memory_key) or "", name)
