"""Give back the memory of visitors who have gone."""

import ctypes
import gc
import platform
import threading
import time
from collections.abc import Callable

from components.shell.streamlit_dom import sessions

ROUND_SECONDS = 30
"""A full collection stops everyone for a moment, so there is at most one in this time."""
_has_garbage = threading.Event()
# Only glibc holds on to freed memory until it is asked.
_glibc = ctypes.CDLL("libc.so.6") if platform.libc_ver()[0] == "glibc" else None
_M_MMAP_THRESHOLD, _M_TRIM_THRESHOLD, _M_ARENA_MAX = -3, -1, -8


def limit_allocator() -> None:
    """By default glibc keeps freed blocks of up to 32 MB, and does so apart for each visitor's thread."""
    if _glibc:
        for option, value in {
            _M_MMAP_THRESHOLD: 4 << 20,
            _M_TRIM_THRESHOLD: 8 << 20,
            _M_ARENA_MAX: 2,
        }.items():
            _glibc.mallopt(option, value)


def collect_soon() -> None:
    _has_garbage.set()


def watch_visitor() -> None:
    sessions.end_when_gone(collect_soon)


def start(expire: Callable[[], None]) -> None:
    """`expire` drops what has had its time, so that it goes also where no one visits any more."""

    def keep_house() -> None:
        while True:
            time.sleep(ROUND_SECONDS)
            expire()
            if _has_garbage.is_set():
                _has_garbage.clear()
                gc.collect()
            if _glibc:
                _glibc.malloc_trim(0)

    threading.Thread(target=keep_house, daemon=True).start()
