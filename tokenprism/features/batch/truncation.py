"""Which tokens survive a length limit, by the rules of the `tokenizers` library.

The library itself is not asked. Its limit is state on a tokenizer that threads share, it panics on a
wide stride, and for a long pair it builds every combination of windows even when one row is wanted.
"""

from collections.abc import Iterator, Sequence

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_

STRATEGIES = ("longest_first", "only_first", "only_second")


def kept_lengths(lengths: Sequence[int], room: int, strategy: str, row: int) -> list[int]:
    """How many tokens of each text fit in `room`.

    >>> kept_lengths([9, 2], 6, "longest_first", 0), kept_lengths([9, 8], 7, "longest_first", 0)
    ([4, 2], [4, 3])
    """
    kept, excess = list(lengths), sum(lengths) - room
    if excess <= 0:
        return kept
    if strategy == "longest_first":
        if len(kept) == 1:
            return [room]
        shorter = int(kept[1] < kept[0])
        kept[shorter] = min(kept[shorter], room // 2)
        kept[1 - shorter] = room - kept[shorter]
        return kept
    target = int(strategy == "only_second")
    if target >= len(kept):
        raise TokenprismError(
            N_("only_second cuts the second text, and there is none. Use longest_first, or give pairs.")
        )
    if kept[target] <= excess:
        template = N_(
            "Row {row} is {excess:,} tokens too long, but the text that {strategy} may cut has only "
            "{length:,}. Raise max_length, or use longest_first."
        )
        raise TokenprismError(template, row=row, excess=excess, strategy=strategy, length=kept[target])
    kept[target] -= excess
    return kept


def windows(length: int, size: int, stride: int, side: str) -> Iterator[range]:
    """The tokens that are kept, and then each further window; neighbours share `stride` tokens.

    >>> list(windows(7, 4, 1, "right"))
    [range(0, 4), range(3, 7)]
    """
    start = 0
    while True:
        stop = min(start + size, length)
        yield range(start, stop) if side == "right" else range(length - stop, length - start)
        if stop == length:
            return
        if stride >= size:
            template = N_(
                "A window holds {size:,} tokens of this text, so with a stride of {stride:,} it never "
                "moves on. Lower the stride, or raise max_length."
            )
            raise TokenprismError(template, size=size, stride=stride)
        start += size - stride
