"""Unicode's own units of a text: bytes, graphemes and words."""

from collections.abc import Iterator

import numpy as np
import regex
from icu4py.breakers import WordBreaker
from numpy.typing import NDArray

Ints = NDArray[np.int64]

# `\X` counts back over every earlier flag, which is quadratic in a run of them.
_GRAPHEME = regex.compile(r"\p{Regional_Indicator}{2}(?=\p{Regional_Indicator})|\X")
_MAY_JOIN = regex.compile(r"[^\p{GCB=Other}\p{GCB=Control}\p{GCB=LF}\p{GCB=LV}\p{GCB=LVT}]|\p{InCB=Linker}")
_BLANK = regex.compile(r"\p{White_Space}+")
_WORDLIKE = regex.compile(r"[\p{L}\p{N}]")


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le"), dtype="<u4")


def utf8_offsets(text: str) -> Ints:
    """For each code point offset, from 0 to `len(text)`, the same place in UTF-8 bytes."""
    points = code_points(text)
    return _running_total(1 + (points >= 0x80).astype(np.int64) + (points >= 0x800) + (points >= 0x10000))


def utf16_offsets(text: str) -> Ints:
    """For each code point offset, from 0 to `len(text)`, the same place in UTF-16 units."""
    return _running_total(1 + (code_points(text) >= 0x10000).astype(np.int64))


def grapheme_edges(text: str) -> Ints:
    """The offsets at which no grapheme is cut, 0 and `len(text)` among them.

    >>> grapheme_edges("a👩‍🚀b").tolist()
    [0, 1, 4, 5]
    """
    if not _MAY_JOIN.search("".join(set(text))):
        return np.arange(len(text) + 1, dtype=np.int64)
    return _running_total(np.fromiter(map(len, _GRAPHEME.findall(text)), dtype=np.int64))


def word_ranges(text: str) -> Iterator[tuple[int, int]]:
    """Where ICU's dictionaries and rules find words and punctuation; whitespace is left out."""
    start = 0
    # The breaker's own offsets count UTF-16 units.
    for segment in WordBreaker(text, ""):
        end = start + len(segment)
        if not is_blank(segment):
            yield start, end
        start = end


def count_words(text: str) -> int:
    """Words in any script; punctuation and emoji are not words.

    >>> count_words("Hi, 今天天气很好!")
    4
    """
    return sum(1 for segment in WordBreaker(text, "") if segment.isalnum() or _WORDLIKE.search(segment))


def is_blank(text: str) -> bool:
    """Whether a text is all whitespace. `str.isspace` would count four control characters too."""
    return text.isspace() and _BLANK.fullmatch(text) is not None


def _running_total(sizes: Ints) -> Ints:
    return np.concatenate(([0], np.cumsum(sizes)))
