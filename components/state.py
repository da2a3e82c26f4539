"""What a visitor has chosen, kept across reruns, pages and languages."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from tokenprism.i18n import language

T = TypeVar("T")


def begin_run(page: str) -> None:
    """Count the page's runs, so that `bound` knows a widget that is drawn afresh."""
    state = st.session_state
    state["run"] = state.get("run", 0) + (1 if state.get("run_page") == page else 2)
    state["run_page"] = page


def bound(name: str, default: object, *, folded: bool = False) -> dict[str, Any]:
    """The arguments that tie a widget to `st.session_state[name]`.

    A widget knows its options by their labels, so each language gets a widget of its own. One that
    is `folded` into a popover is told its value on every run, since it misses what comes while it is shut.
    """
    state, key = st.session_state, f"{name}-{language.get()}"
    value = state.setdefault(name, default)
    # Streamlit tells a widget its value only when the key is set; but setting it undoes what is being typed.
    run, seen = state.get("run", 0), state.setdefault("seen", {})
    if folded or seen.get(key, -2) < run - 1 or key not in state or state[key] != value:
        state[key] = value
    seen[key] = run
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
    state, first = st.session_state, next(iter(labels))
    chosen = state[name] if state.get(name) in labels else first
    state[f"{name}-label"] = labels[chosen]
    key, names = bound(f"{name}-label", None)["key"], {label: tab for tab, label in labels.items()}
    tabs = st.tabs(list(names), key=key, on_change=lambda: state.update({name: names[state[key]]}))
    return chosen, tabs[list(labels).index(chosen)]


def choose_tab(name: str, tab: str) -> None:
    st.session_state[name] = tab
