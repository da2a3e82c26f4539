"""What was guessed about a file, and the rows that may not be texts."""

import re
from collections.abc import Iterator, Sequence

from tokenprism.files.header import Row, plain
from tokenprism.files.prose import is_figure
from tokenprism.i18n import N_
from tokenprism.notes import Note

_FENCE = re.compile(r"(?:`{3,9}|~{3,9})\w*")
_TOTAL = re.compile(
    r"(?:(?:grand |sub-?)?totals?|sum|summe|gesamt|average|mean|итого"
    r"|[合总總小共][计計]|[总總]和|平均值?)[:：]?"
)
_UNIT = re.compile(r"[(\[（].{1,12}[)\]）]")


def encoding_notes(encoding: str) -> list[Note]:
    """A note on a detected encoding, unless it is Unicode, which leaves no doubt."""
    if encoding.startswith("utf"):
        return []
    return [Note(N_("Guessed the encoding {encoding}."), {"encoding": encoding}, option="encoding")]


def odd_rows(columns: Sequence[str], first: Sequence[Row], last: Sequence[Row]) -> Iterator[tuple[Row, Note]]:
    """Those of a table's first and last rows that look like something other than data."""
    names = list(map(plain, columns))
    for number, cells in dict([*first, *last]).items():
        filled = [plain(cell) for cell in cells if cell.strip()]
        if not filled:
            continue
        if len(filled) == 1 and _FENCE.fullmatch(filled[0]):
            template = N_("Row {row:,} looks like a Markdown code fence. It is counted unless you delete it.")
        elif len(columns) == 1:
            continue
        elif list(map(plain, cells)) == names:
            template = N_("Row {row:,} repeats the header. It is counted unless you delete it.")
        elif _TOTAL.fullmatch(filled[0]):
            template = N_("Row {row:,} looks like a row of totals. It is counted unless you delete it.")
        elif number == first[0][0] and _continues_header(cells, first[1:]):
            template = N_("Row {row:,} looks like part of the header. It is counted unless you delete it.")
        else:
            continue
        yield (number, cells), Note(template, {"row": number})


def _continues_header(cells: Sequence[str], below: Sequence[Row]) -> bool:
    """Whether a row has units or names, and no figure, above columns of figures."""
    if any(is_figure(cell) and not _UNIT.fullmatch(cell) for cell in cells) or len(below) < 2:
        return False
    return any(
        cell.strip() and all(is_figure(row[index]) for _number, row in below)
        for index, cell in enumerate(cells)
    )
