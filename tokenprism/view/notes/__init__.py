"""A result's notes, as every page, figure, notebook and report shows them."""

from collections.abc import Sequence

from tokenprism.notes import Note
from tokenprism.settings import OWN
from tokenprism.view.render import render


def notes_view(notes: Sequence[Note]) -> str:
    """Warnings first. Empty if there is nothing to say."""
    ordered = sorted(notes, key=lambda note: not note.warning)
    return render("notes/notes.html", notes=ordered, quote=_quoted) if notes else ""


def _quoted(value: str) -> str:
    return f"“{value.removeprefix(OWN)}”"
