"""Results that outlast a rerun: each visitor's last ones, and the built-in examples', which all share."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, TypeVar

import streamlit as st

from components.shell import server_memory, state
from components.shell.queues import in_turn
from tokenprism.features.result import Resources, Result
from tokenprism.records.fields import Upload
from tokenprism.records.record import Record
from tokenprism.serving.built_in import is_built_in
from tokenprism.serving.visitor import Visitor
from tokenprism.tokenizers.tokenizer import Tokenizer
from tokenprism.work.shared_results import SharedResults

T = TypeVar("T")
AnyResult = TypeVar("AnyResult", bound=Result[Any])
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


def remember(slot: str, inputs: object, compute: Callable[[], T], size: int | None = None) -> T:
    """See `Resources.remember`. Only heavy work's result outlasts a change of page."""
    # It is there on every run, so that what follows keeps its place on the page.
    status = None if size is None else st.empty()

    def work() -> T:
        with nullcontext() if size is None else in_turn(size, status):
            return compute()

    may_keep = _shared_until.get() == state.choices().edits
    keep = results() if size is None else own
    return keep(slot, inputs, lambda: SHARED.get(slot, inputs, work, may_keep=may_keep))


class PageResources(Resources):
    def data(self, upload: Upload) -> bytes:
        data = server_memory.items().get(upload.id)
        return data if isinstance(data, bytes) else super().data(upload)

    def remember(self, slot: str, inputs: object, compute: Callable[[], T], size: int | None = None) -> T:
        return remember(slot, inputs, compute, size)

    def keep(self, slot: str, inputs: object, make: Callable[[], T], *, lasting: bool = False) -> T:
        return (own if lasting else results())(slot, inputs, make)


def result_of(
    kind: type[AnyResult],
    tokenizers: Mapping[str, Tokenizer] | None = None,
    models: Mapping[str, Any] | None = None,
) -> AnyResult:
    """For the record as it is now. So call it after the editors, which may have been told of a key."""
    return kind(state.read(kind.record), PageResources(tokenizers or {}, models or {}))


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
