"""What byte-level vocabularies share: GPT-2's stand-in alphabet, and places counted in bytes."""

from collections.abc import Sequence

import numpy as np

from tokenprism.alignment import Places
from tokenprism.readable import as_text
from tokenprism.tokenizer import not_a_piece

# A byte that prints as itself in Latin-1 keeps its letter. The other 68 take U+0100 onwards in
# order, which is why a space (0x20) is spelt Ġ (U+0120).
_UNPRINTABLE = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
_LETTERS = [chr(0x100 + _UNPRINTABLE.index(byte) if byte in _UNPRINTABLE else byte) for byte in range(256)]
_BYTES = {letter: byte for byte, letter in enumerate(_LETTERS)}


def spell(data: bytes) -> str:
    """Bytes as a byte-level vocabulary writes them.

    >>> spell(" 你好".encode())
    'Ġä½łå¥½'
    """
    return "".join([_LETTERS[byte] for byte in data])


def unspell(piece: str) -> bytes | None:
    """The bytes behind a spelling, or None if it has a letter from outside the alphabet."""
    try:
        return bytes([_BYTES[letter] for letter in piece])
    except KeyError:
        return None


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
