"""How well each of several tokenizers does on one text."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tokenprism.text.segments import Ints, code_points, is_blank
from tokenprism.tokenizers.counting import Total
from tokenprism.tokenizers.encoding import Encoding

USUAL = ("gpt2", "bert-base-multilingual-cased", "xlm-roberta-base", "word", "char")
"""BPE, WordPiece, Unigram, word and character."""


@dataclass(frozen=True)
class Score:
    """A figure that rests on offsets is None for a tokenizer that gives none."""

    tokens: int
    characters_per_token: float | None
    bytes_per_token: float | None
    split_characters: int | None
    """Characters whose bytes lie in more than one token."""
    unknown_share: float
    dropped_characters: int | None
    """Those in no token, other than whitespace."""
    round_trip: bool
    vocab_size: int | None


def total(encoding: Encoding) -> Total:
    size = len(encoding.text)
    return Total(1, len(encoding.ids), size, round(encoding.unknown_share * size))


def score(encoding: Encoding) -> Score:
    """For an encoding without special tokens.

    >>> from tokenprism import load
    >>> score(load("byte").encode("a爱")).split_characters
    1
    """
    text, ids, tokenizer = encoding.text, encoding.ids, encoding.tokenizer
    return Score(
        tokens=len(ids),
        characters_per_token=len(text) / len(ids) if ids else None,
        bytes_per_token=len(text.encode()) / len(ids) if ids else None,
        split_characters=_split_characters(encoding) if tokenizer.has_offsets else None,
        unknown_share=encoding.unknown_share,
        dropped_characters=_dropped_characters(encoding) if tokenizer.has_offsets else None,
        round_trip=tokenizer.decode(ids) == text,
        vocab_size=tokenizer.vocab_size,
    )


def _split_characters(encoding: Encoding) -> int:
    continuing = [i for i in set(encoding.ids) if b"\x80" <= encoding.tokenizer.token_bytes(i) < b"\xc0"]
    return len(np.unique(encoding.places.starts[np.isin(encoding.ids, continuing)]))


def _dropped_characters(encoding: Encoding) -> int:
    chars, tokens = encoding.cuts
    return int(np.diff(_inked(encoding.text)[chars])[np.diff(tokens) == 0].sum())


def agreement(encodings: list[Encoding]) -> list[list[float | None]]:
    """For each pair, the cuts that both make as a share of those that either makes; None without offsets.

    A cut before a space and one after it are the same cut. Of the four places between these five
    letters, the characters' splitter cuts at all, and the words' at one:

    >>> from tokenprism import load
    >>> agreement([load(name).encode("go far") for name in ("word", "char")])
    [[1.0, 0.25], [0.25, 1.0]]
    """
    if not encodings:
        return []
    inked = _inked(encodings[0].text)
    cuts = np.zeros((len(encodings), inked[-1] + 1), dtype=bool)
    for row, encoding in zip(cuts, encodings, strict=True):
        row[inked[encoding.cuts.chars]] = True
    inner = [
        row[1:-1] if encoding.tokenizer.has_offsets else None
        for row, encoding in zip(cuts, encodings, strict=True)
    ]
    return [[None if a is None or b is None else _overlap(a, b) for b in inner] for a in inner]


def _overlap(a: NDArray[np.bool_], b: NDArray[np.bool_]) -> float:
    return float((a & b).sum() / either) if (either := (a | b).sum()) else 1.0


def _inked(text: str) -> Ints:
    """For each offset, how many characters before it are not whitespace."""
    blanks = [ord(character) for character in set(text) if is_blank(character)]
    return np.concatenate(([0], np.cumsum(~np.isin(code_points(text), blanks))))
