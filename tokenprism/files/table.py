"""A file of many texts. Rows are read as they are asked for, so its size does not matter."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from itertools import islice
from pathlib import PurePath
from typing import BinaryIO

from tokenprism.errors import NotFoundError, TokenprismError
from tokenprism.files import delimited, json_lines, text
from tokenprism.files.header import USUAL_COLUMN, Row, extent, find_header, plain
from tokenprism.files.workbook import Workbook
from tokenprism.i18n import N_
from tokenprism.tokenizer import MAX_CHARACTERS

_MOST_COLUMNS = 1_000


class Format(StrEnum):
    TEXT = "text"
    CSV = "csv"
    TSV = "tsv"
    JSONL = "jsonl"
    XLSX = "xlsx"


_BY_SUFFIX = {f".{kind}": kind for kind in Format} | {
    ".tab": Format.TSV,
    ".json": Format.JSONL,
    ".ndjson": Format.JSONL,
    ".xlsm": Format.XLSX,
}


@dataclass(frozen=True)
class Reading:
    """What a user has said about a file. Whatever is None is worked out."""

    format: Format | None = None
    encoding: str | None = None
    column: str | None = None
    header_row: int | None = None
    """0 where there is no header."""
    sheet: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    format: Format
    columns: list[str]
    rows: Callable[[], Iterator[Row]]
    """The rows that hold something, each with a cell for every column."""
    encoding: str | None = None
    header_row: int = 0
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)

    def find(self, column: str | None) -> int:
        """A column's index, by its name in any letter case. None means the only one, or `text`."""
        if column is None and len(self.columns) == 1:
            return 0
        wanted = column or USUAL_COLUMN
        if wanted in self.columns:
            return self.columns.index(wanted)
        alike = [index for index, name in enumerate(self.columns) if plain(name) == plain(wanted)]
        if len(alike) == 1:
            return alike[0]
        template = (
            N_("{name} has no single column {column}. Its columns are {columns}.")
            if column
            else N_("{name} has several columns: {columns}. Name the one that holds the texts with --column.")
        )
        raise NotFoundError(template, name=self.name, column=wanted, columns=", ".join(self.columns))

    def likeliest(self) -> str:
        """The column to offer first: `text`, or else the one with the most in it."""
        sample = [cells for _number, cells in islice(self.rows(), 50)]
        size = {
            column: sum(len(cells[index]) for cells in sample) for index, column in enumerate(self.columns)
        }
        return max(self.columns, key=lambda column: (plain(column) == USUAL_COLUMN, size[column]))

    def texts(self, index: int, skipped: Callable[[int], None] | None = None) -> Iterator[tuple[int, str]]:
        """A column's cells with their rows' numbers. `skipped` hears of each row where only it is blank."""
        for number, cells in self.rows():
            cell = cells[index]
            if len(cell) > MAX_CHARACTERS:
                template = N_("Row {row:,} of {name} has over {limit:,} characters, the limit. Split it up.")
                raise TokenprismError(template, row=number, name=self.name, limit=MAX_CHARACTERS)
            if cell and not cell.isspace():
                yield number, cell
            elif skipped:
                skipped(number)


def format_of(name: str) -> Format:
    return _BY_SUFFIX.get(PurePath(name).suffix.lower(), Format.TEXT)


def open_table(stream: BinaryIO, name: str, reading: Reading = Reading()) -> Table:
    r"""Work out how a seekable stream is to be read.

    >>> import io
    >>> table = open_table(io.BytesIO(b"Shop reviews\r\n\r\nID;Text\r\n007;NA\r\n"), "a.CSV")
    >>> list(table.texts(table.find("text")))
    [(4, 'NA')]
    """
    stream.seek(0)
    head, kind = stream.read(text.MOST_BYTES), reading.format or format_of(name)
    if kind is Format.XLSX or head.startswith(b"PK\x03\x04"):
        book = Workbook(stream, name)
        if not book.sheets:
            raise empty(name)
        sheet = book.find(reading.sheet) if reading.sheet else book.likeliest(reading.column)
        columns, rows, header = _under_header(partial(book.read, sheet), name, reading, Format.XLSX)
        return Table(name, Format.XLSX, columns, rows, None, header, sheet, book.sheets)

    encoding = reading.encoding or text.detect(head, name)
    lines = partial(text.lines, stream, name, encoding)
    if all(line.isspace() for line in lines()):
        raise empty(name)
    if kind is Format.JSONL:
        return Table(name, kind, *_records(lines, name), encoding)
    # Excel saves a sheet as "Unicode text" under .txt, so asking for a column makes it a table.
    if kind is Format.TEXT and (reading.format or not reading.column):
        return Table(name, kind, [USUAL_COLUMN], partial(_lines_as_rows, lines), encoding)
    dialect = delimited.sniff(lines, name, reading.column, tabs=kind is not Format.CSV)
    columns, rows, header = _under_header(lambda: delimited.read(lines(), name, dialect), name, reading, kind)
    return Table(
        name, Format.TSV if dialect["delimiter"] == "\t" else Format.CSV, columns, rows, encoding, header
    )


def empty(name: str) -> TokenprismError:
    return TokenprismError(N_("Found no text in {name}. Check the file, and the column."), name=name)


def _lines_as_rows(lines: Callable[[], Iterator[str]]) -> Iterator[Row]:
    return ((number, [line.rstrip("\r\n")]) for number, line in enumerate(lines(), 1) if not line.isspace())


def _records(lines: Callable[[], Iterator[str]], name: str) -> tuple[list[str], Callable[[], Iterator[Row]]]:
    sample = islice(json_lines.read(lines(), name), delimited.SAMPLE_ROWS)
    columns = list(dict.fromkeys(key for _number, cells in sample for key in cells))[:_MOST_COLUMNS]
    if not columns:
        raise empty(name)

    def rows() -> Iterator[Row]:
        for number, cells in json_lines.read(lines(), name):
            yield number, [cells.get(column, "") for column in columns]

    return columns, rows


def _under_header(
    read: Callable[[], Iterator[Row]], name: str, reading: Reading, kind: Format
) -> tuple[list[str], Callable[[], Iterator[Row]], int]:
    """The columns' names, the rows below them, and the header's own row."""
    sample = [row for row in islice(read(), delimited.SAMPLE_ROWS) if row[0] >= (reading.header_row or 0)]
    if not sample:
        raise empty(name)
    if reading.header_row == 0:
        header, names = 0, [""] * max(extent(cells) for _number, cells in sample)
    else:
        header, names = sample[0] if reading.header_row else find_header(sample, reading.column)
    if kind is Format.XLSX:
        names = names[: extent(names)] or names
    names = [cell.strip() or str(position) for position, cell in enumerate(names, 1)]
    width, times = len(names), Counter(names)
    columns = [f"{cell} ({position})" if times[cell] > 1 else cell for position, cell in enumerate(names, 1)]

    def rows() -> Iterator[Row]:
        for number, cells in read():
            if number <= header:
                continue
            # In a sheet, a note beside the table moves no other cell.
            if len(cells) > width and kind is not Format.XLSX and extent(cells) > width:
                template = N_(
                    "Row {row:,} of {name} has {cells} cells, but the header in row {header:,} has {width}. "
                    "Put quotation marks around a text that holds the separator, or name the header's row."
                )
                raise TokenprismError(
                    template, row=number, name=name, cells=len(cells), header=header, width=width
                )
            yield number, cells[:width] + [""] * (width - len(cells))

    return columns, rows, header
