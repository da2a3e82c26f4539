"""CSV and TSV, whatever separates the cells."""

import csv
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from tokenprism.errors import TokenprismError
from tokenprism.files.header import Looks, Row, commonest, extent, find_header, looks, names_column
from tokenprism.i18n import N_
from tokenprism.text.limits import MAX_CHARACTERS

Dialect = dict[str, Any]

SAMPLE_ROWS = 200
_ONE_COLUMN: Dialect = {"delimiter": "\x1f"}
_DIALECTS: list[Dialect] = [
    {"delimiter": "\t"},
    # Data sets in TSV often quote nothing, and have texts that begin with a quotation mark.
    {"delimiter": "\t", "quoting": csv.QUOTE_NONE},
    {"delimiter": ","},
    {"delimiter": ";"},
    {"delimiter": "|"},
]

csv.field_size_limit(max(csv.field_size_limit(), MAX_CHARACTERS))


def read(lines: Iterator[str], name: str, dialect: Dialect) -> Iterator[Row]:
    """Rows, numbered as a spreadsheet shows them: a line break inside a cell starts no new one."""
    reader, number = csv.reader(lines, strict=True, **dialect), 1
    try:
        for cells in reader:
            if extent(cells):
                yield number, cells
            number += 1
    except csv.Error:
        template = N_(
            "Row {row:,} of {name} has a quotation mark that is not closed or not doubled, or a cell of over "
            "{limit:,} characters. The rest could not be read. "
            "Mend it, or save the file again from a spreadsheet."
        )
        raise TokenprismError(template, row=number, name=name, limit=MAX_CHARACTERS) from None


def sniff(lines: Callable[[], Iterator[str]], name: str, column: str | None, *, tabs: bool) -> Dialect:
    """The dialect under which most rows are as wide as the header. `csv.Sniffer` is misled by prose."""
    scored = []
    for dialect in _DIALECTS:
        sample, whole = _sample(lines(), name, dialect)
        if not sample:
            continue
        number, header = find_header(sample, column)
        body = [len(cells) for row, cells in sample if row >= number]
        fit = body.count(len(header)) / len(body)
        named = names_column(header, column)
        if len(header) > 1 and (named or _is_separator((number, header), sample, body)):
            spaced = all(cell.startswith(" ") for cell in header[1:])
            scored.append(((named, fit, whole, len(header)), dialect | {"skipinitialspace": spaced}))
        elif named:
            scored.append(((named, 0.0, whole, 1), dialect | _ONE_COLUMN))
    if scored:
        best = max(scored, key=lambda item: item[0])[1]
        return best | _DIALECTS[1] if best["delimiter"] == "\t" and _quotes_nothing(lines(), best) else best
    return _DIALECTS[1] | _ONE_COLUMN if tabs and not _sample(lines(), name, _ONE_COLUMN)[1] else _ONE_COLUMN


def _quotes_nothing(lines: Iterator[str], dialect: Dialect) -> bool:
    """Whether a TSV's quotation marks are text: taken as quoting, they are malformed or join whole rows."""
    if "quoting" in dialect:
        return True
    tabs: list[int] = []  # of each line in the row that is being read

    def counted() -> Iterator[str]:
        for line in lines:
            tabs.append(line.count("\t"))
            yield line

    try:
        for cells in csv.reader(counted(), strict=True, **dialect):
            if (
                len(tabs) > 1
                and len(cells) > 1
                and set(tabs) - {0} == {len(cells) - 1}
                and tabs[0]
                and tabs[-1]
            ):
                return True
            tabs.clear()
    except csv.Error:
        return len(set(tabs) - {0}) == 1
    except TokenprismError:
        pass  # it is met again when the rows are read
    return False


def _is_separator(top: Row, sample: list[Row], widths: list[int]) -> bool:
    """Whether the mark that splits the table's top row separates columns, and is not one column's prose."""
    number, cells = top
    above = [row for row in sample if row[0] < number]
    seems, all_fit = looks(top, sample), set(widths) == {len(cells)}
    # Prose has a space after its commas, and a program's output seldom has.
    even = all_fit and not all(cell.startswith(" ") for cell in cells[1:])
    if not above:
        return even or seems is not Looks.DATA
    if commonest(widths) != len(cells):
        return False
    # A lone cell right above is the header itself, unless a header follows or it is worded as a title.
    set_apart = above[-1][0] + 1 < number or len(above[-1][1]) > 1 or above[-1][1][0].startswith("sep=")
    worded = even and seems is Looks.EITHER and " " in above[-1][1][0].strip()
    return set_apart or worded or (all_fit and seems is Looks.HEADER)


def tabbed_rows(lines: Iterator[str], name: str) -> list[Row]:
    """The first rows, if tabs split them all alike; and none if tabs only indent them."""
    sample, whole = _sample(lines, name, _DIALECTS[0])
    alike = len({len(cells) for _number, cells in sample}) == 1
    filled = commonest(sum(bool(cell.strip()) for cell in cells) for _number, cells in sample)
    return sample if whole and alike and filled > 1 and len(sample) > 1 else []


def _sample(lines: Iterator[str], name: str, dialect: Dialect) -> tuple[list[Row], bool]:
    """The first rows, and whether they could all be read."""
    sample: list[Row] = []
    with suppress(TokenprismError):
        sample.extend(islice(read(lines, name, dialect), SAMPLE_ROWS))
        return sample, True
    return sample, False
