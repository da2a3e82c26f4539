"""What byte-level back ends share: reading spellings, and places counted in bytes."""

from collections.abc import Sequence

import numpy as np

from tokenprism.text.alignment import Places
from tokenprism.text.byte_alphabet import unspell
from tokenprism.text.escaping import as_text
from tokenprism.tokenizers.tokenizer import not_a_piece


def read_spellings(pieces: Sequence[str], name: str) -> str:
    """Text from spellings, each of which may be several vocabulary entries run together."""
    parts = []
    for piece in pieces:
        if (data := unspell(piece)) is None:
            raise not_a_piece(piece, name)
        parts.append(data)
    return as_text(b"".join(parts))


def places_by_bytes(text: str, parts: Sequence[bytes], missing: bytes = b"") -> Places | None:
    """Exact places for tokens whose bytes, joined, are the text's less any `missing` bytes."""
    data = text.encode()
    kept = data.translate(None, missing)
    if b"".join(parts) != kept:
        return None
    raw = np.frombuffer(data, dtype=np.uint8)
    character = np.cumsum((raw & 0xC0) != 0x80, dtype=np.int64) - 1
    if len(kept) < len(data):
        character = character[~np.isin(raw, list(missing))]
    sizes = np.fromiter(map(len, parts), dtype=np.int64, count=len(parts))
    ends = np.cumsum(sizes)
    return Places(character[ends - sizes], character[ends - 1] + 1)
