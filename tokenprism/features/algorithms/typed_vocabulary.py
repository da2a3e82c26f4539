"""Split a text by longest match, with a vocabulary that someone has typed."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from tokenprism.errors import TokenprismError
from tokenprism.features.algorithms import bpe
from tokenprism.features.algorithms.corpus import MOST_CHARACTERS, words_of
from tokenprism.features.algorithms.splitting import UNKNOWN, Piece
from tokenprism.i18n import N_
from tokenprism.text.limits import TOO_LONG, check_text
from tokenprism.tokenizers.replay.wordpiece import WordPiece

LONGEST_TEXT = 1_000
Marker = Literal["##", "</w>", "▁", "Ġ", ""]

# A comma parts entries, unless it stands alone.
_ENTRY = re.compile(r"[^\s,，、]+|(?<!\S)[,，、](?!\S)")
# A list that was copied from a web page has typographic quotes.
_STRAIGHT_QUOTES = str.maketrans("“”‘’，", "\"\"'',")


@dataclass(frozen=True)
class Split:
    entries: list[str]
    marker: Marker
    """How the entries mark a word's edge, if they do."""
    words: list[list[Piece]]


def split_with(vocabulary: str, text: str) -> Split:
    """`vocabulary` has spaces or commas between its entries, or is a list or a dictionary in Python.

    >>> [piece.text for piece in split_with("tea teap pot</w> ot</w>", "teapot").words[0]]
    ['teap', 'ot</w>']
    """
    for typed, limit in ((vocabulary, MOST_CHARACTERS), (text, LONGEST_TEXT)):
        if len(typed) > limit:
            raise TokenprismError(TOO_LONG, length=len(typed), limit=limit)
        check_text(typed)
    if not (entries := dict.fromkeys(_entries(vocabulary), 0)):
        raise TokenprismError(N_("The vocabulary is empty. Type its entries, with spaces between them."))
    marker = _marker(list(entries))

    def split(word: str) -> list[Piece]:
        if marker == "##":
            pieces = WordPiece(entries, UNKNOWN).trace(word).pieces
            return [Piece(piece, len(word) * (piece == UNKNOWN)) for piece in pieces]
        symbols = bpe.first_symbols(word) if marker == bpe.END else (*marker, *word)
        matched = bpe.split_by_longest_match(symbols, entries)
        return [Piece(piece) if piece in entries else Piece(UNKNOWN, 1) for piece in matched]

    return Split(list(entries), marker, list(map(split, words_of(text.replace(bpe.END, " ")))))


def _entries(typed: str) -> list[str]:
    for source in (typed, typed.translate(_STRAIGHT_QUOTES)):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            listed = ast.literal_eval(source.strip())
            if isinstance(listed, list | tuple | set | dict) and all(
                isinstance(each, str) for each in listed
            ):
                return list(filter(None, listed))
    return _ENTRY.findall(typed)


def _marker(entries: list[str]) -> Marker:
    if any(entry.endswith(bpe.END) for entry in entries):
        return "</w>"
    starts: tuple[Marker, ...] = ("##", "▁", "Ġ")
    return next((start for start in starts if any(entry.startswith(start) for entry in entries)), "")
