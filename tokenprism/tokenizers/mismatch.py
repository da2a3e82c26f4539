"""The place at which two tokenizers split one text differently."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tokenprism.text.sequences import common_start, differing
from tokenprism.tokenizers.encoding import Encoding

_CONTEXT, _LONGEST_RUN, _REJOINED = 3, 10, 3


class Excerpt(NamedTuple):
    """A few tokens around the place, each as its label and ID."""

    tokens: list[tuple[str, int]]
    changed: range
    """Those of `tokens` that the other side lacks."""
    total: int
    """The number of tokens in the whole text."""


@dataclass(frozen=True)
class Mismatch:
    text: str
    offset: int
    """Of the first character whose token differs."""
    first: Excerpt
    second: Excerpt


def mismatch(encoding: Encoding, other_ids: Sequence[int], other_label: Callable[[int], str]) -> Mismatch:
    """The first place at which `other_ids` are not the encoding's."""
    ids, start = encoding.ids, common_start(encoding.ids, other_ids)
    own, other = _run_lengths(ids[start:], other_ids[start:])
    offset = int(encoding.places.starts[start]) if start < len(ids) else len(encoding.text)
    first = _excerpt(ids, start, own, encoding.tokenizer.label)
    return Mismatch(encoding.text, offset, first, _excerpt(other_ids, start, other, other_label))


def _run_lengths(first: Sequence[int], second: Sequence[int]) -> tuple[int, int]:
    """How many tokens of each pass before the two agree again."""
    rest, other_rest = map(len, differing(first, second))
    rejoined = [
        (one, other)
        for one in range(min(rest, _LONGEST_RUN) + 1)
        for other in range(min(other_rest, _LONGEST_RUN) + 1)
        if list(first[one : one + _REJOINED]) == list(second[other : other + _REJOINED])
    ]
    return min(rejoined, key=sum, default=(min(rest, _LONGEST_RUN), min(other_rest, _LONGEST_RUN)))


def _excerpt(ids: Sequence[int], start: int, size: int, label: Callable[[int], str]) -> Excerpt:
    before = min(start, _CONTEXT)
    shown = ids[start - before : start + size + _CONTEXT * (size < _LONGEST_RUN)]
    return Excerpt([(label(i), i) for i in shown], range(before, before + size), len(ids))
