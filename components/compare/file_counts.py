"""Compare on a file of many texts."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from components.compare.totals import show_table, total_bars
from components.shell.results import remember
from components.tokenizers import picker
from components.tokenizers.loader import Failures
from components.tokenizers.measuring import measure_all
from components.widgets import charts, file_tables
from components.widgets.chat_files import point_to_dataset
from components.widgets.display import show_error
from components.widgets.inputs import (
    number,
)
from tokenprism.counting import Lengths, histogram
from tokenprism.errors import TokenprismError
from tokenprism.exports import counts_csv
from tokenprism.files.table import empty
from tokenprism.i18n import _
from tokenprism.records.pages import Compare
from tokenprism.tokenizer import Tokenizer
from tokenprism.view.render import percent


def count_file(tokenizers: Mapping[str, Tokenizer], failures: Failures) -> None:
    picked = file_tables.pick_table(Compare.file)
    if picked is None:
        st.caption(
            _("You get each tokenizer's total, the spread of lengths, and the rows that a limit cuts.")
        )
        return
    file, table = picked
    try:
        column = file_tables.pick_column(file, table)
        file_tables.preview(table, [column])
        point_to_dataset(file, table)
        rows = remember("many-texts-rows", (table, column), lambda: file_tables.column_texts(table, column))
        if not rows:
            raise empty(table.name)
        lengths = measure_all(
            "many-texts-lengths", (table, column), tokenizers, {"": [text for _row, text in rows]}
        )
    except TokenprismError as error:
        show_error(error)
    else:
        _show({name: by_group[""] for name, by_group in lengths.items()}, rows, failures)


def _show(lengths: dict[str, Lengths], rows: list[tuple[int, str]], failures: Failures) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(
            _("Texts counted: {count:,}").format(count=len(rows)),
            anchor=False,
            help=_("Blank cells and lines are skipped."),
        )
        limit = number(
            _("Length limit (`max_length`)"),
            Compare.max_length,
            step=32,
            width=220,
            help=_("A model's limit includes special tokens, so they count here. The totals omit them."),
        )
        make = partial(
            counts_csv, rows, lengths, limit, {name: str(error) for name, error in failures.items()}
        )
        st.download_button(
            _("Download the counts"), make, "counts.csv", icon=":material/download:", on_click="ignore"
        )
    totals = {name: each.total for name, each in lengths.items()}
    columns = [_("Mean"), _("Median"), _("Longest"), _("Rows cut"), _("Share cut")]
    cells = [
        [
            *(f"{each.mean:,.1f}", f"{each.median:,g}", f"{each.longest:,}"),
            *(f"{each.cut_by(limit):,}", percent(each.cut_by(limit) / len(rows))),
        ]
        for each in lengths.values()
    ]
    show_table(totals, columns, cells, failures)
    if lengths:
        left, right = st.columns([2, 3], gap="medium")
        with left:
            st.caption(_("Tokens in all"))
            total_bars(totals, [total.tokens for total in totals.values()])
        with right:
            _histogram(lengths, limit)


def _histogram(lengths: dict[str, Lengths], limit: int) -> None:
    edges, heights = histogram(list(lengths.values()))
    st.caption(_("Rows by length, special tokens included. The last bin also holds all longer rows."))
    series = [
        (picker.label(name) + " ⚠" * each.total.loses_text, [*rows, 0])
        for (name, each), rows in zip(lengths.items(), heights, strict=True)
    ]
    charts.lines(
        edges,
        series,
        {"title": _("Tokens in a row")},
        {"title": _("Rows")},
        key="histogram",
        alt=_("Histogram of lengths"),
        rule=(limit, f"max_length = {limit:,}") if limit <= edges[-1] else None,
        steps=True,
    )
