"""A visitor's place in the queue for heavy work."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tokenprism.i18n import _
from tokenprism.work.queue import QUEUE


def place_in_queue(place: int) -> str:
    return _("Others are using the server. You are number {place} in the queue.").format(place=place)


@contextmanager
def in_turn(size: int, status: DeltaGenerator | None = None) -> Iterator[None]:
    """Wait, with the place shown in `status`. A visitor who changes anything meanwhile leaves the queue."""
    status = status or st.empty()
    has_waited = False

    def show(place: int) -> None:
        nonlocal has_waited
        has_waited = True
        status.info(place_in_queue(place), icon=":material/hourglass_top:")

    with QUEUE.turn(size, show):
        if has_waited:
            status.empty()
        yield
