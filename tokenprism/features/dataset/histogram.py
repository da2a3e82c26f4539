"""A report's lengths, in bins."""

from typing import NamedTuple

from tokenprism.features.dataset.report import Report

_MOST_BINS = 48


class Bin(NamedTuple):
    first: int
    last: int
    edge: int
    """Where it ends on the axis. The last bin also holds all longer rows."""
    rows: int
    cut: int

    @property
    def name(self) -> str:
        return f"{self.first}-{self.last}"


def bins_of(report: Report) -> list[Bin]:
    """They do not depend on `max_length`, and one very long row does not squeeze the others together."""
    if not report.rows_by_length:
        return []
    longest = report.lengths["max"]
    reach = max(min(longest, 2 * report.lengths["p99"]), 1)
    step = 1 << ((reach - 1) // _MOST_BINS).bit_length()
    count = 4 * -(-reach // (4 * step))
    rows, cut = [0] * count, [0] * count
    for length, number in report.rows_by_length.items():
        at = min(max(length - 1, 0) // step, count - 1)
        rows[at] += number
        cut[at] += number * (length > (report.max_length or length))
    edges = [step * (at + 1) for at in range(count)]
    firsts, lasts = [0, *(edge + 1 for edge in edges[:-1])], [*edges[:-1], max(edges[-1], longest)]
    return list(map(Bin, firsts, lasts, edges, rows, cut))
