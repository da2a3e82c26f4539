"""Find IDs that were printed one at a time, beside their pieces or positions."""

import re
from collections import Counter

from tokenprism.tokenizers.pasted.keys import Rank, rank_of
from tokenprism.tokenizers.pasted.lists import STRING, Numbers

_NUMBER = re.compile(r"-?\d{1,30}")
_ARROW = re.compile("->|=>|→")
_BETWEEN_CELLS = re.compile(r"->|=>|[\s→|│,:=()\[\]]")
_LINK = r"\s*+(?:->|=>|[→:,])\s*+"
_PAIRS = (
    re.compile(rf"(?<![\w.'\"-])(?P<id>\d{{1,30}}){_LINK}(?P<piece>{STRING})(?!\s*+:)"),
    re.compile(rf"(?P<piece>{STRING}){_LINK}(?P<id>\d{{1,30}})(?![\w.])"),
)
# How a piece begins, and the key of a setting does not.
_PIECE_START = re.compile(r"""b?['"](?:[ Ġ▁<\[]|##)""")
_MOST_CELLS = 12


def in_pairs(text: str) -> Numbers | None:
    """IDs that each have a quoted piece beside them.

    >>> in_pairs("[('Good', 10248), (' morning', 3329)]").ids
    [10248, 3329]
    """
    pairs = max((list(pattern.finditer(text)) for pattern in _PAIRS), key=len)
    if any(_ARROW.search(pair[0]) or _PIECE_START.match(pair["piece"]) for pair in pairs):
        return Numbers([int(pair["id"]) for pair in pairs])
    return None


def in_column(text: str) -> tuple[Numbers, list[str]] | None:
    r"""The IDs of a table with a line for each token, and its other lines that hold a number.

    >>> in_column("   piece     id\n0   Good  10248\n1      1     16")[0].ids
    [10248, 16]
    """
    lines = [(line, cells) for line in text.split("\n") if (cells := _cells(line))]
    numbered = [(line, cells) for line, cells in lines if any(map(_NUMBER.fullmatch, cells))]
    if len(numbered) < 2:
        return None
    # Where some lines have arrows, those are the table, and the rest is the program's own talk.
    arrows = [(line, cells) for line, cells in numbered if _ARROW.search(line)]
    listed = arrows if len(arrows) > 1 else numbered
    width = Counter(len(cells) for _line, cells in listed).most_common(1)[0][0]
    # A piece that is a space or a comma leaves its line one cell short.
    rows = [cells for _line, cells in listed if width - 1 <= len(cells) <= width]
    if len(rows) < 2 or width > _MOST_CELLS:
        return None
    header = lines[0][1] if lines[0] != numbered[0] and len(lines[0][1]) <= width else []
    named = {at - len(header): name for at, name in enumerate(header) if rank_of(name) >= Rank.LABELS}
    columns = {at: ids for at in (*named, *range(width), *range(-width, 0)) if (ids := _column(rows, at))}
    choices = [at for at, ids in columns.items() if at in named or not _counts_up(ids)]
    is_table = (
        listed is arrows
        or any(at in named or _counts_up(ids) for at, ids in columns.items())
        or (width <= 2 and len(rows) * 3 >= len(lines) * 2)
        or (width <= 4 and all("'" in cells for cells in rows))
    )
    if not choices or not is_table:
        return None
    cut = next(("..." for line, _cells in lines if re.fullmatch(r"\s*+\.\.[.\s]*+", line)), None)
    taken = set(map(id, rows))
    others = [line.strip() for line, cells in numbered if id(cells) not in taken]
    return Numbers(columns[choices[0]], named.get(choices[0]), flaw=cut), others


def _cells(line: str) -> list[str]:
    """A line's cells. All from its first quotation mark to its last is one, since a piece may hold any."""
    marks = [mark.start() for mark in re.finditer("['\"]", line)]
    if len(marks) > 1:
        line = f"{line[: marks[0]].removesuffix('b')} ' {line[marks[-1] + 1 :]}"
    return list(filter(None, _BETWEEN_CELLS.split(line)))


def _column(rows: list[list[str]], at: int) -> list[int] | None:
    if all(-len(cells) <= at < len(cells) and _NUMBER.fullmatch(cells[at]) for cells in rows):
        return [int(cells[at]) for cells in rows]
    return None


def _counts_up(numbers: list[int]) -> bool:
    """Whether these are positions. A long table may be printed without its middle."""
    return numbers[:2] in ([0, 1], [1, 2]) and numbers == sorted(set(numbers))
