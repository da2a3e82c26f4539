"""Batch's texts: typed, or from a file."""

from dataclasses import dataclass
from itertools import islice

import streamlit as st

from components.editor import editor
from components.shell import state
from components.shell.state import bind
from components.widgets import file_tables
from components.widgets.chat_files import point_to_dataset
from components.widgets.inputs import number, segments, select
from tokenprism.errors import TokenprismError
from tokenprism.files.table import empty
from tokenprism.i18n import N_, _
from tokenprism.records.pages import Batch
from tokenprism.tokenizer import MAX_CHARACTERS, TOO_LONG


@dataclass(frozen=True)
class Texts:
    first: list[str]
    second: list[str] | None


def pick_source() -> None:
    names = {"texts": _("Texts"), "pairs": _("Pairs"), "words": _("Words and labels"), "file": _("File")}
    segments(_("Input"), names, Batch.input)


def read_texts(page: Batch) -> Texts | None:
    if page.input == "file":
        return _from_file()
    if page.input == "texts":
        editor.text_box(Batch.text, _("One text on each line"))
    else:
        left, right = st.columns(2)
        with left:
            editor.text_box(Batch.text, _("First texts, one on each line"))
        with right:
            editor.text_box(Batch.pairs, _("Their second texts, line for line"))
    return Texts(*state.read(Batch).texts())


def _from_file() -> Texts | None:
    if (picked := file_tables.pick_table(Batch.file)) is None:
        return None
    file, table = picked
    with st.container(horizontal=True):
        column, start = file_tables.pick_column(file, table), file.upload.first_row
        others = [name for name in table.columns if name != column]
        partner = None
        if others:
            names = {"": _("None")} | {name: name for name in others}
            partner = select(_("Second texts"), names, file.option("second_column"))
        st.number_input(_("From row"), min_value=1, value=start, **bind(file.option("first_row"), start))
        size = number(_("Batch size"), Batch.size)
    file_tables.preview(table, [column, partner] if partner else [column], rows=2)
    point_to_dataset(file, table)
    first, second = table.columns.index(column), table.columns.index(partner or column)
    rows = list(islice((cells for row, cells in table.rows() if row >= start and cells[first].strip()), size))
    if not rows and start > 1:
        template = N_("{name} has no text from row {row:,} on. Start from an earlier row.")
        raise TokenprismError(template, name=table.name, row=start)
    if not rows:
        raise empty(table.name)
    texts = Texts([cells[first] for cells in rows], [cells[second] for cells in rows] if partner else None)
    if (length := sum(map(len, texts.first + (texts.second or [])))) > 2 * MAX_CHARACTERS:
        raise TokenprismError(TOO_LONG, length=length, limit=2 * MAX_CHARACTERS)
    return texts
