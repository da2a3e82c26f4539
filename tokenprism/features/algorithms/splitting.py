"""Split a new word with what a trainer has learnt so far."""

import math
from collections.abc import Callable
from typing import NamedTuple

from tokenprism.features.algorithms import bpe
from tokenprism.features.algorithms.merging import Step, vocabulary
from tokenprism.features.algorithms.unigram import Round
from tokenprism.tokenizers.replay.unigram import Unigram
from tokenprism.tokenizers.replay.wordpiece import WordPiece

UNKNOWN = "[UNK]"


class Piece(NamedTuple):
    text: str
    unknown: int = 0
    """How many characters it loses."""


Splitter = Callable[[str], list[Piece]]


def with_bpe(steps: list[Step], *, on_bytes: bool = False, longest_match: bool = False) -> Splitter:
    known = set(vocabulary(steps))

    def split(word: str) -> list[Piece]:
        symbols = bpe.first_symbols(word, on_bytes=on_bytes)
        pieces = (
            bpe.split_by_longest_match(symbols, known)
            if longest_match
            else bpe.split_by_merges(symbols, steps)
        )
        # All 256 bytes are in a byte-level vocabulary, whether or not the corpus had them.
        return [Piece(piece) if on_bytes or piece in known else Piece(UNKNOWN, 1) for piece in pieces]

    return split


def with_wordpiece(steps: list[Step]) -> Splitter:
    model = WordPiece(dict.fromkeys(vocabulary(steps), 0), UNKNOWN)
    return lambda word: [Piece(piece, len(word) * (piece == UNKNOWN)) for piece in model.trace(word).pieces]


def with_unigram(learnt: Round) -> Splitter:
    model = Unigram({}, {piece: math.log(p) for piece, p in learnt.probabilities.items()}, UNKNOWN)
    return lambda word: [Piece(edge.piece, int(not edge.known)) for edge in model.lattice(word).best().edges]
