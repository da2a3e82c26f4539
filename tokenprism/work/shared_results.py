"""Results that every visitor may be given, each computed once."""

import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

T = TypeVar("T")
MOST_RESULTS = 400


@dataclass(eq=False)
class _Entry:
    slot: str
    inputs: object
    result: Future[Any] = field(default_factory=Future)


class SharedResults:
    """Inputs are compared, not hashed. The result unused for longest makes way, and no failure is kept."""

    def __init__(self, most: int = MOST_RESULTS) -> None:
        self._most = most
        self._entries: list[_Entry] = []
        self._lock = threading.Lock()

    def get(self, slot: str, inputs: object, compute: Callable[[], T], *, may_keep: bool) -> T:
        """Whoever asks for what is being computed waits for it. Without `may_keep`, nothing is added."""
        while entry := self._find(slot, inputs, new := _Entry(slot, inputs) if may_keep else None):
            if entry is new:
                return self._fill(entry, compute)
            with suppress(CancelledError):  # its visitor left, so the next one takes over
                result: T = entry.result.result()
                return result
        return compute()

    def clear(self) -> None:
        with self._lock:
            self._entries = []

    def _find(self, slot: str, inputs: object, new: _Entry | None) -> _Entry | None:
        with self._lock:
            entry = next((e for e in self._entries if e.slot == slot and e.inputs == inputs), new)
            if entry:
                self._entries = [entry, *(e for e in self._entries if e is not entry)][: self._most]
            return entry

    def _fill(self, entry: _Entry, compute: Callable[[], T]) -> T:
        try:
            result = compute()
        except BaseException as error:
            with self._lock:
                self._entries = [other for other in self._entries if other is not entry]
            if isinstance(error, Exception):
                entry.result.set_exception(error)
            else:
                entry.result.cancel()
            raise
        entry.result.set_result(result)
        return result
