"""The table that a visitor types on Languages. Every column has a cell in every row."""

from collections.abc import Iterable, Mapping
from typing import Any

from tokenprism.features.languages.parallel_corpus import Numbered
from tokenprism.text.corpus import Corpus, built_in, language_name
from tokenprism.text.limits import check_text


def starter() -> Corpus:
    return {language_name(code): built_in()[code][14:16] for code in ("en", "zh-Hans", "hi")}


def with_columns(table: Corpus, names: Iterable[str]) -> Corpus:
    """With an empty column for each name that it lacks, and with short columns filled out."""
    height = max(map(len, table.values()), default=0)
    columns = {name: table.get(name, []) for name in (*table, *names)}
    return {name: cells + [""] * (height - len(cells)) for name, cells in columns.items()}


def edited(table: Corpus, edits: Mapping[str, Any]) -> Corpus:
    """The table after `edits`, which are as `st.data_editor` reports them.

    >>> edits = {"edited_rows": {1: {"a": "Y"}}, "deleted_rows": [0], "added_rows": [{"b": "3"}]}
    >>> edited({"a": ["x", "y"], "b": ["1", "2"]}, edits)
    {'a': ['Y', ''], 'b': ['2', '3']}
    """
    rows = [dict(zip(table, cells, strict=True)) for cells in zip(*table.values(), strict=True)]
    rows = [
        row | edits["edited_rows"].get(number, {})
        for number, row in enumerate(rows)
        if number not in edits["deleted_rows"]
    ]
    return {name: [row.get(name) or "" for row in (*rows, *edits["added_rows"])] for name in table}


def numbered(table: Corpus) -> dict[str, Numbered]:
    """Each column's filled cells, with their rows from 1."""
    for cells in table.values():
        for cell in cells:
            check_text(cell)
    return {
        name: [(row, cell) for row, cell in enumerate(cells, 1) if cell.strip()]
        for name, cells in table.items()
    }
