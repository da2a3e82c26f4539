"""What the name before some numbers says about them."""

import re
from enum import IntEnum


class Rank(IntEnum):
    """Of the lists in a paste, those of the highest rank are decoded."""

    NOT_IDS = 0
    UNKNOWN = 1
    LABELS = 2
    IDS = 3


_LONGEST_KEY = 80
_ENDINGS = {
    Rank.NOT_IDS: (
        r"\w*mask|\w*probs?|(offset|position|stride|length|logit|score|byte|span)s?|mapping"
        r"|(shape|size|dim|dimension)s?(_\w*)?|\w*(形[状狀]|[维維]度)\w*"
        r"|(type|pos|position|word|segment|seq|sequence|device|gpu|block|request|user)_ids?"
        r"|(stop|eos|bos|pad|suppress|allowed|bad_words|num|n|max)(_tokens?(_ids?)?|_ids?)"
    ),
    Rank.LABELS: "labels?",
    Rank.IDS: "(input|token)?ids?|tokens?|toks",
}
_PATTERNS = {rank: re.compile(f"(?:^|_)(?:{ending})$") for rank, ending in _ENDINGS.items()}


def rank_of(key: str | None) -> Rank:
    """A key's rank, by its last words.

    >>> [rank_of(key).name for key in ("promptTokenIDs", "token type ids", "shape of the ids", "grid")]
    ['IDS', 'NOT_IDS', 'NOT_IDS', 'UNKNOWN']
    """
    words = re.sub(r"\W+|(?<=[a-z])(?=[A-Z])", "_", (key or "")[-_LONGEST_KEY:]).lower().strip("_")
    return next((rank for rank, pattern in _PATTERNS.items() if pattern.search(words)), Rank.UNKNOWN)
