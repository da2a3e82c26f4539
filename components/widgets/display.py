"""Show users' text as text: through templates, or quoted inside Markdown."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import streamlit as st

from components.shell.markdown import literal
from tokenprism import settings
from tokenprism.errors import TokenprismError
from tokenprism.i18n import _
from tokenprism.notes import Note
from tokenprism.tokenizers.encoding import Encoding
from tokenprism.view.base.prose import sentence
from tokenprism.view.base.tables import plain_table
from tokenprism.view.notes import notes_view
from tokenprism.view.tokens import WINDOW, token_box, token_view

_LONGEST_CODE = 30_000


def say(message: str, **values: object) -> None:
    """A sentence of ours, with `**` for bold, around values that may come from anyone."""
    st.html(sentence(message, **values))


def show_notes(notes: Sequence[Note]) -> None:
    """It takes one place on the page, with notes or without, so that what follows keeps its own."""
    place = st.empty()
    if notes:
        place.html(notes_view(notes))


def show_table(
    name: str,
    columns: Sequence[str],
    rows: Sequence[Sequence[object]],
    *,
    listing: bool = False,
    short: bool = False,
) -> None:
    st.html(plain_table(name, columns, rows, listing=listing, short=short))


def show_split(encoding: Encoding) -> None:
    st.html(token_box(token_view(encoding, range(min(len(encoding.ids), WINDOW))), height=14))


def show_code(code: str, filename: str, *, wrap: bool = True) -> None:
    """Python on the page; or, where it would bury the page, as a file."""
    if len(code) <= _LONGEST_CODE:
        st.code(code, wrap_lines=wrap, height=420 if code.count("\n") > 24 else "content")
    else:
        label = _("Too long to show: download it")
        st.download_button(label, code, filename, icon=":material/download:", on_click="ignore", key=filename)


@contextmanager
def explained() -> Iterator[None]:
    """End the block at an expected failure, with its message on screen."""
    try:
        yield
    except TokenprismError as error:
        show_error(error)


def message_of(error: TokenprismError | Note) -> str:
    """As Markdown."""
    return error.message(lambda value: literal(value.removeprefix(settings.OWN)))


def show_error(error: TokenprismError) -> None:
    st.error(message_of(error), icon=":material/error:")
