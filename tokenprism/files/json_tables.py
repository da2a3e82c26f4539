"""A whole table that was saved as one JSON object, as pandas and many exports do."""

from contextlib import suppress
from itertools import islice
from typing import Any

from tokenprism.errors import TokenprismError
from tokenprism.files.columns import cells_of
from tokenprism.files.header import USUAL_COLUMN, plain
from tokenprism.files.json_rows import Values
from tokenprism.i18n import N_
from tokenprism.notes import Note

_WRAPPERS = ("data", "rows", "records", "examples", "instances", "items", "train")
_SPEAKER = {"role", "from"}


def find_table(values: Values, name: str, column: str | None) -> tuple[list[Any], Note] | None:
    """The rows in a file's only value. An object that has the wanted column itself is one row."""
    first: list[Any] = []
    with suppress(TokenprismError):  # it is met again when the rows are read
        first = [value for _number, value in islice(values, 2)]
    if len(first) != 1 or not isinstance(whole := first[0], dict) or not whole:
        return None
    if plain(column or USUAL_COLUMN) in map(plain, cells_of(whole)):
        return None
    if rows := _from_pandas(whole):
        return rows, Note(N_("Read as a table that pandas saved."), {})
    for key, rows in whole.items():
        if (len(whole) == 1 or plain(key) in _WRAPPERS) and _are_rows(rows):
            return rows, Note(N_("Read the rows under {key}, and nothing else in the file."), {"key": key})
    return _from_lists(whole, name)


def _are_rows(value: object) -> bool:
    """Objects, but not messages, which are one chat."""
    first = value[0] if isinstance(value, list) and value else None
    return isinstance(first, dict) and not _is_message(first)


def _is_message(value: object) -> bool:
    return isinstance(value, dict) and not _SPEAKER.isdisjoint(map(plain, value))


def _from_lists(whole: dict[str, Any], name: str) -> tuple[list[Any], Note] | None:
    """`Dataset.to_dict`. But lists of messages are one chat, and lists of numbers alone one row of IDs."""
    lists = {key: cells for key, cells in whole.items() if isinstance(cells, list) and cells}
    firsts = [cells[0] for cells in lists.values()]
    if any(map(_is_message, firsts)) or all(isinstance(first, int | float) for first in firsts):
        return None
    (key, cells), *_rest = lists.items()
    for other in whole:
        if other not in lists:
            template = N_(
                "Read the file as one row: {key} has a list, as a column would, but {other} has none."
            )
            return [whole], Note(template, {"key": key, "other": other})
    for other, more in lists.items():
        if len(more) != len(cells):
            template = N_(
                "The columns of {name} differ in length: {count:,} in {key}, but {more:,} in {other}. "
                "Give each a value for every row."
            )
            raise TokenprismError(template, name=name, key=key, count=len(cells), other=other, more=len(more))
    rows = [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    return rows, Note(N_("Read each list in the file as a column."), {})


def _from_pandas(whole: dict[str, Any]) -> list[Any]:
    """`to_json` with the orient `split`, `index` or `columns`."""
    if whole.keys() - {"index"} == {"columns", "data"}:
        with suppress(TypeError, ValueError):
            return [dict(zip(map(str, whole["columns"]), row, strict=True)) for row in whole["data"]]
    if not all(isinstance(value, dict) for value in whole.values()):
        return []
    if all(map(str.isdigit, whole)):
        return list(whole.values())
    rows: dict[str, dict[str, Any]] = {}
    for name, cells in whole.items():
        for row, cell in cells.items():
            rows.setdefault(row, {})[name] = cell
    return list(rows.values()) if all(map(str.isdigit, rows)) else []
