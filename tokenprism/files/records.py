"""A file's rows as they were saved: nested, and with each broken row in its place."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

from tokenprism.errors import TokenprismError
from tokenprism.files.columns import Columns, bare_column
from tokenprism.files.reading import Format, Reading
from tokenprism.files.source import Source, open_source
from tokenprism.i18n import N_
from tokenprism.notes import Note

Record = tuple[int, dict[str, Any] | TokenprismError]

_NOTHING_SAID = Reading()


@dataclass(frozen=True, eq=False)
class Records:
    name: str
    format: Format
    rows: Callable[[], Iterator[Record]]
    """One pass from the start. It raises nothing: where the rest cannot be read, the last row says so."""
    guesses: list[Note]
    encoding: str | None
    sheet: str | None
    sheets: list[str]


def open_records(stream: BinaryIO, name: str, reading: Reading = _NOTHING_SAID) -> Records:
    r"""Work out how a seekable stream is to be read.

    >>> import io
    >>> list(open_records(io.BytesIO(b'{"ids": [1, 2]}\n\n"tea"\n'), "a.jsonl").rows())
    [(1, {'ids': [1, 2]}), (3, {'text': 'tea'})]
    """
    source = open_source(stream, name, reading, as_texts=False)

    def rows() -> Iterator[Record]:
        number = 0
        try:
            for number, row in _records(source, name):
                yield number, row
        except TokenprismError as error:
            named = error.values.get("row")
            yield named if isinstance(named, int) else number + 1, error

    return Records(name, source.format, rows, source.guesses, source.encoding, source.sheet, source.sheets)


def _records(source: Source, name: str) -> Iterator[Record]:
    if isinstance(found := source.content, Columns):
        for number, cells in found.rows():
            yield number, dict(zip(found.names, cells, strict=True)) if isinstance(cells, list) else cells
        return
    for number, value in found():
        if isinstance(value, dict | TokenprismError):
            yield number, value
        elif isinstance(value, str | list):
            yield number, {bare_column(value): value}
        else:
            template = N_(
                "Row {row:,} of {name} is not a JSON object, a list or a text. Mend it or remove it."
            )
            yield number, TokenprismError(template, row=number, name=name)
