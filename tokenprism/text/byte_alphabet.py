"""GPT-2's letter for each byte, in which byte-level vocabularies are written."""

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
