"""Decode IDs or pieces in the forms in which people copy them."""

import re
from dataclasses import dataclass

from tokenprism.errors import TokenprismError
from tokenprism.text.limits import MAX_CHARACTERS, check_text
from tokenprism.tokenizers.model_settings import IGNORED
from tokenprism.tokenizers.pasted import pieces
from tokenprism.tokenizers.pasted.ids import Found, find_ids
from tokenprism.tokenizers.tokenizer import Tokenizer


@dataclass(frozen=True)
class Decoded:
    text: str
    ids: list[int] | None
    """Without any -100. None where pieces were pasted."""
    key: str | None = None
    """The name that the IDs stood under."""
    untrained: int = 0
    """How many positions held -100."""
    special_skipped: int = 0
    by_token: bool = False
    """The IDs were gathered from a line or a record for each token."""
    passed_over: tuple[str, ...] = ()
    """What else in the whole paste held numbers, and was not decoded."""


LONGEST_PASTE = 48 * MAX_CHARACTERS
"""The longest text can have four tokens a character, and each is printed in under twelve."""
OWN_JSON = re.compile(r'\{"format": 1, "tokenizer": .*?, ("ids": \[[\d, ]*+\])')
"""The start of what `encode --json` prints. Its text may hold lists too, but no quotation mark unescaped."""


def decode_pasted(tokenizer: Tokenizer, pasted: str, *, skip_special_tokens: bool = False) -> list[Decoded]:
    """The text of pasted IDs or pieces; a batch, or several records, give one item a row."""
    check_text(pasted, LONGEST_PASTE)
    skipped = tokenizer.control_ids if skip_special_tokens else frozenset()
    if own := OWN_JSON.match(pasted):
        pasted = own[1]
    found = None if pieces.are_surely_pieces(tokenizer, pasted) else find_ids(pasted, tokenizer)
    if found is None:
        try:
            return [_from_pieces(tokenizer, pasted, skipped)]
        except TokenprismError:
            # A CSV cell, or a JSON list of strings, has its numbers in quotes.
            if not pieces.is_quoted_list(pasted) or not (found := find_ids(pieces.without_quotes(pasted))):
                raise
    return _from_ids(tokenizer, found, skipped)


def read_ids(pasted: str) -> list[list[int]] | None:
    """The rows of IDs in a paste, or None if it has none.

    >>> read_ids("tensor([[101, 2057], [101, 102]], device='cuda:0')")
    [[101, 2057], [101, 102]]
    >>> read_ids("１０１，2057")
    [[101, 2057]]
    """
    found = None if pieces.is_quoted_list(pasted) else find_ids(pasted)
    return [row.ids for row in found.rows] if found else None


def _from_ids(tokenizer: Tokenizer, found: Found, skipped: frozenset[int]) -> list[Decoded]:
    rows = []
    for row in found.rows:
        ids = [number for number in row.ids if number != IGNORED]
        kept = [number for number in ids if number not in skipped]
        rows.append(
            Decoded(
                tokenizer.decode(kept),
                ids,
                key=row.key,
                untrained=len(row.ids) - len(ids),
                special_skipped=len(ids) - len(kept),
                by_token=found.by_token,
                passed_over=found.passed_over,
            )
        )
    return rows


def _from_pieces(tokenizer: Tokenizer, pasted: str, skipped: frozenset[int]) -> Decoded:
    read = pieces.read_pieces(tokenizer, pasted)
    special = set(map(tokenizer.piece, skipped))
    kept = [piece for piece in read if piece not in special]
    return Decoded(tokenizer.decode_pieces(kept), None, special_skipped=len(read) - len(kept))
