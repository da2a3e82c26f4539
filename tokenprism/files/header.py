"""Find a table's header among the titles and notes that people put above it."""

from collections import Counter
from collections.abc import Iterable, Sequence

Row = tuple[int, list[str]]
"""A row's number, counted from 1 as an editor or a spreadsheet shows it, and its cells."""

USUAL_COLUMN = "text"
_DEEPEST_HEADER = 20


def plain(name: str) -> str:
    """A column's name without its letter case and spacing."""
    return " ".join(name.split()).casefold()


def extent(cells: Sequence[str]) -> int:
    """How many cells a row has, up to its last filled one."""
    size = len(cells)
    while size and not cells[size - 1].strip():
        size -= 1
    return size


def commonest(sizes: Iterable[int]) -> int:
    counts = Counter(sizes)
    return max(counts, key=lambda size: (counts[size], size), default=0)


def find_header(sample: Sequence[Row], column: str | None) -> Row:
    """The first row that names the wanted column, or else the first that is as wide as the table.

    >>> find_header([(1, ["Survey", ""]), (3, ["id", "review"]), (4, ["1", "good"])], None)
    (3, ['id', 'review'])
    """
    top, extents = sample[:_DEEPEST_HEADER], [extent(cells) for _number, cells in sample]
    width = max(commonest(extents), min(2, commonest(len(cells) for _number, cells in sample), max(extents)))
    wide = next((row for row in top if extent(row[1]) >= width), sample[0])
    # In a table of several columns, the word "text" further down is data.
    candidates = top if column or width == 1 else [row for row in top if row[0] <= wide[0]]
    naming = [row for row in candidates if plain(column or USUAL_COLUMN) in map(plain, row[1])]
    return wide if wide in naming or not naming else naming[0]
