"""Encode a sentence that is already split into words, as transformers' `is_split_into_words` does."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np

from tokenprism.text.alignment import Places
from tokenprism.tokenizers.encoding import Encoding, Provenance
from tokenprism.tokenizers.tokenizer import Tokenizer


def needs_prefix_space(tokenizer: Tokenizer) -> bool:
    """Whether a word's first token holds the space before it, and the tokenizer adds none by itself."""
    bare, spaced = (
        b"".join(map(tokenizer.token_bytes, tokenizer.encode(text, special_tokens=False).ids))
        for text in ("a", " a")
    )
    return spaced.startswith(b" ") and not bare.startswith(b" ")


def with_spaces(tokenizer: Tokenizer, words: Sequence[str]) -> list[str]:
    """The words as they stand in a sentence. A special token is cut out first, so it gets no space."""
    special = set(map(tokenizer.piece, tokenizer.control_ids))
    return [word if word[:1] in " " or word in special else f" {word}" for word in words]


def encode_words(tokenizer: Tokenizer, words: Sequence[str], *, prefix_space: bool) -> Encoding:
    """Each word is encoded alone, so no token spans two. The result's `word_ids` count these words."""
    if isinstance(words, str):
        raise TypeError("with is_split_into_words, each text is a list of words")
    words = with_spaces(tokenizer, words) if prefix_space else words
    known = {word: tokenizer.encode(word, special_tokens=False) for word in set(words)}
    parts, between = [known[word] for word in words], "" if prefix_space else " "
    starts = list(accumulate((len(word) + len(between) for word in words), initial=0))

    def places() -> Places:
        none = np.zeros(0, dtype=np.int64)
        moved = [[edge + start for edge in part.places] for part, start in zip(parts, starts, strict=False)]
        return Places(*map(np.concatenate, zip([none, none], *moved, strict=True)))

    provenance = Provenance(
        lambda: list(zip(*(edge.tolist() for edge in places()), strict=True)),
        places,
        lambda: [index for index, part in enumerate(parts) for _id in part.ids],
    )
    return Encoding(tokenizer, between.join(words), [i for part in parts for i in part.ids], provenance)
