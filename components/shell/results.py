"""Results that outlast a rerun: each visitor's last ones, and the built-in examples', which all share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import streamlit as st

from components.shell import state
from components.shell.queues import in_turn
from tokenprism.records.built_in import is_built_in
from tokenprism.records.pages import Visitor
from tokenprism.records.record import Record
from tokenprism.shared_results import SharedResults
from tokenprism.turns import Turns

T = TypeVar("T")
SHARED = SharedResults()
_shared_until: ContextVar[int | None] = ContextVar("shared_until", default=None)
"""While the record on screen is built in: how many edits the visitor had made when it was read."""


class Results:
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


def results() -> Results:
    """Those of the page on screen, which go when the visitor leaves it. None of them is shared.

    Take it beforehand for work that runs outside Streamlit.
    """
    page = st.session_state.get("page")
    return own("results", page, Results)


def own(slot: str, inputs: object, make: Callable[[], T]) -> T:
    """What the visitor goes on changing, such as work in progress. It outlasts a change of page."""
    kept: Results = st.session_state.setdefault("own", Results())
    return kept(slot, inputs, make)


def remember(slot: str, inputs: object, compute: Callable[[], T], queue: Turns | None = None) -> T:
    """`inputs` must determine the result, and nothing may change it afterwards: others may be given it.

    Heavy work names the `queue` in which it takes its turn. Only its result outlasts a change of page.
    """
    # It is there on every run, so that what follows keeps its place on the page.
    status = st.empty() if queue else None

    def work() -> T:
        if queue is None:
            return compute()
        with in_turn(queue, status):
            return compute()

    may_keep = _shared_until.get() == state.choices().edits
    keep = own if queue else results()
    return keep(slot, inputs, lambda: SHARED.get(slot, inputs, work, may_keep=may_keep))


@contextmanager
def sharing(record: Callable[[], Record]) -> Iterator[None]:
    """What is remembered inside is shared, if it can only have come from built-in material."""
    edits = state.choices().edits  # first, since a key may arrive at any moment
    is_public = is_built_in(record()) and not state.value(Visitor.own)
    token = _shared_until.set(edits if is_public else None)
    try:
        yield
    finally:
        _shared_until.reset(token)
