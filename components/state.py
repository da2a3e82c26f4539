"""What a visitor has chosen, kept across reruns, pages and languages."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from tokenprism.i18n import language

T = TypeVar("T")


def bound(name: str, default: object, *, folded: bool = False) -> dict[str, Any]:
    """The arguments that tie a widget to `st.session_state[name]`.

    A widget knows its options by their labels, so each language gets a widget of its own. One that
    is `folded` into a popover is told its value on every run, since it misses what comes while it is shut.
    """
    state, key = st.session_state, f"{name}-{language.get()}"
    value = state.setdefault(name, default)
    if folded or key not in state or state[key] != value:
        state[key] = value
    return {"key": key, "on_change": lambda: state.update({name: state[key]})}


class Memory:
    """One visitor's last result for each slot, computed again only when its inputs differ."""

    def __init__(self) -> None:
        self._slots: dict[str, tuple[object, Any]] = {}

    def __call__(self, slot: str, inputs: object, compute: Callable[[], T]) -> T:
        kept = self._slots.get(slot)
        if kept is None or kept[0] != inputs:
            kept = None
            self._slots.pop(slot, None)  # first, so that two large results never coexist
            kept = self._slots[slot] = (inputs, compute())
        result: T = kept[1]
        return result


def memory() -> Memory:
    """Take it beforehand for work that runs outside Streamlit."""
    kept: Memory = st.session_state.setdefault("memory", Memory())
    return kept


def remember(slot: str, inputs: object, compute: Callable[[], T]) -> T:
    return memory()(slot, inputs, compute)


def open_tab(name: str, labels: dict[str, str]) -> tuple[str, Any]:
    """Draw tabs, and give the open one's name and container, so that only it is computed."""
    chosen = st.session_state.get(name, next(iter(labels)))
    tabs = st.tabs(
        list(labels.values()), default=labels[chosen], key=f"{name}-{language.get()}", on_change="rerun"
    )
    chosen, container = next((key, tab) for key, tab in zip(labels, tabs, strict=True) if tab.open)
    st.session_state[name] = chosen
    return chosen, container
