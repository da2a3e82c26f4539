"""What a model never reads of a text that is cut by characters."""

from typing import NamedTuple

import numpy as np

from tokenprism.features.explore.chunking import room_in
from tokenprism.tokenizers.tokenizer import Tokenizer


class Piece(NamedTuple):
    start: int
    end: int
    tokens: int
    """With the special tokens."""
    unread_from: int
    """Its end, if the model reads it all."""


class Losses(NamedTuple):
    pieces: list[Piece]
    lost_share: float
    """Of the tokens of text."""
    safe_size: int | None
    """In characters. None where the whole text fits."""


def losses(tokenizer: Tokenizer, text: str, size: int, max_length: int | None = None) -> Losses:
    room, special = room_in(tokenizer, max_length), len(tokenizer.encode("").ids)
    starts = range(0, len(text), size)
    counts = _counts(tokenizer, text, size)
    pieces = []
    for start, count in zip(starts, counts, strict=True):
        own = text[start : start + size]
        read = (
            int(tokenizer.encode(own, special_tokens=False).places.starts[room]) if count > room else len(own)
        )
        pieces.append(Piece(start, start + len(own), count + special, start + read))
    lost = sum(max(count - room, 0) for count in counts)
    return Losses(pieces, lost / max(sum(counts), 1), _safe_size(tokenizer, text, room))


def _counts(tokenizer: Tokenizer, text: str, size: int) -> list[int]:
    return tokenizer.count([text[start : start + size] for start in range(0, len(text), size)])[0]


def _safe_size(tokenizer: Tokenizer, text: str, room: int) -> int | None:
    """The length of the densest stretch that fits, lowered until every piece of that size does fit alone."""
    starts = np.maximum.accumulate(tokenizer.encode(text, special_tokens=False).places.starts)
    if len(starts) <= room:
        return None
    size = int((starts[room:] - starts[:-room]).min())
    while size and (longest := max(_counts(tokenizer, text, size))) > room:
        size = min(size - 1, size * room // longest)
    return size
