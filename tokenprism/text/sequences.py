"""Where two sequences part ways."""

from collections.abc import Sequence


def common_start(first: Sequence[object], second: Sequence[object]) -> int:
    """How many items they share at the start.

    >>> common_start("teapot", "team"), common_end([1, 2, 3], [2, 3])
    (3, 2)
    """
    pairs = enumerate(zip(first, second, strict=False))
    return next((at for at, (one, other) in pairs if one != other), min(len(first), len(second)))


def common_end(first: Sequence[object], second: Sequence[object]) -> int:
    return common_start(first[::-1], second[::-1])


def differing(first: Sequence[object], second: Sequence[object]) -> tuple[range, range]:
    """What is left of each without their common start and end."""
    start = common_start(first, second)
    end = common_end(first[start:], second[start:])
    return range(start, len(first) - end), range(start, len(second) - end)
