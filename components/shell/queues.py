"""The queues in which heavy work takes turns, and a visitor's place in them."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tokenprism.i18n import _
from tokenprism.turns import Turns

# Half of the cores for each queue, so that some time is always left for typing.
_AT_ONCE = max((os.cpu_count() or 1) // 2, 1)
BRIEF = Turns(_AT_ONCE)
"""Seconds of work: a model's runs, and the teaching trainers."""
FILES = Turns(_AT_ONCE)
"""Up to minutes of work on a file. It has its own queue, so that brief work never waits for it."""
SMALL_FILES = Turns(_AT_ONCE)
"""Uploads that are likely to take seconds, though a packed one may hold far more than its size tells."""


def place_in_queue(place: int) -> str:
    return _("Others are using the server. You are number {place} in the queue.").format(place=place)


@contextmanager
def in_turn(queue: Turns, status: DeltaGenerator | None = None) -> Iterator[None]:
    """Wait, with the place shown in `status`. A visitor who changes anything meanwhile leaves the queue."""
    status = status or st.empty()
    has_waited = False

    def show(place: int) -> None:
        nonlocal has_waited
        has_waited = True
        status.info(place_in_queue(place), icon=":material/hourglass_top:")

    with queue.taken(show):
        if has_waited:
            status.empty()
        yield
