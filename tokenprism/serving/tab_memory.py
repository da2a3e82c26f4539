"""What the server holds for each browser tab, so that it outlasts a reload: uploads and own tokenizers."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_

HOURS = 2
"""How long a tab's things stay after its last use."""
MOST_MB = 1_000
"""For all tabs together."""


@dataclass
class _Tab:
    used_at: float
    items: dict[str, tuple[object, int]] = field(default_factory=dict)

    @property
    def size(self) -> int:
        return sum(size for _value, size in self.items.values())


class TabMemory:
    """A tab is known by a key that only it has. When memory is full, the tabs unused for longest make way."""

    def __init__(self, most_mb: int = MOST_MB, clock: Callable[[], float] = time.monotonic) -> None:
        self._most_mb, self._clock = most_mb, clock
        self._tabs: dict[str, _Tab] = {}
        self._lock = threading.RLock()

    def put(self, key: str, name: str, value: object, size: int) -> None:
        """`size` is in bytes."""
        with self._lock:
            tab = self._use(key) or _Tab(self._clock())
            room = self._most_mb * 1e6 - size - tab.size + tab.items.get(name, (None, 0))[1]
            if room < 0:
                template = N_(
                    "The server holds {limit:,} MB of uploads and tokenizers, and yours would pass that. "
                    "Remove some."
                )
                raise TokenprismError(template, limit=self._most_mb)
            others = sorted(self._tabs.keys() - {key}, key=lambda other: -self._tabs[other].used_at)
            for other in others:
                if (room := room - self._tabs[other].size) < 0:
                    del self._tabs[other]
            tab.items[name] = (value, size)
            self._tabs[key] = tab

    def items(self, key: str) -> dict[str, object]:
        with self._lock:
            tab = self._use(key)
            return {name: value for name, (value, _size) in tab.items.items()} if tab else {}

    def remove(self, key: str, name: str) -> None:
        with self._lock:
            if tab := self._use(key):
                tab.items.pop(name, None)

    def expire(self) -> None:
        with self._lock:
            oldest = self._clock() - HOURS * 3600
            self._tabs = {key: tab for key, tab in self._tabs.items() if tab.used_at > oldest}

    def _use(self, key: str) -> _Tab | None:
        self.expire()
        if tab := self._tabs.get(key):
            tab.used_at = self._clock()
        return tab
