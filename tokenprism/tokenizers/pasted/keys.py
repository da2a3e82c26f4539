"""What the name above some numbers says about them."""

import re
from enum import IntEnum


class Rank(IntEnum):
    """Of the lists in a paste, those of the highest rank are decoded."""

    NOT_IDS = 0
    STRAY = 1
    """A subscript, or one number in brackets amid a line, such as a log's process ID."""
    UNKNOWN = 2
    LABELS = 3
    IDS = 4


_LONGEST_KEY = 80
_ENDINGS = {
    Rank.NOT_IDS: (
        r"\w*mask|\w*probs?|(offset|position|shape|size|dim|stride|length|logit|score|byte|span)s?|mapping"
        r"|(type|pos|position|word|segment|seq|sequence|device|gpu|block|request|user)_ids?"
        r"|(stop|eos|bos|pad|suppress|allowed|bad_words|num|n|max)(_tokens?(_ids?)?|_ids?)"
    ),
    Rank.LABELS: "labels?",
    Rank.IDS: "(input|token)?ids?|tokens?|toks",
}
_PATTERNS = {rank: re.compile(f"(?:^|_)(?:{ending})$") for rank, ending in _ENDINGS.items()}


def rank_of(key: str | None) -> Rank:
    """A key's rank, by its last words.

    >>> [rank_of(key).name for key in ("promptTokenIDs", "token_type_ids", "grid")]
    ['IDS', 'NOT_IDS', 'UNKNOWN']
    """
    words = re.sub(r"\W+|(?<=[a-z])(?=[A-Z])", "_", (key or "")[-_LONGEST_KEY:]).lower().strip("_")
    return next((rank for rank, pattern in _PATTERNS.items() if pattern.search(words)), Rank.UNKNOWN)
