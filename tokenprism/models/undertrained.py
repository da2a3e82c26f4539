"""Tokens that a model hardly met in training, after Land and Bartolo, "Fishing for Magikarp" (2024).

Training pushes the output embeddings of all tokens that never come next in the same direction. So a token
whose embedding lies beside those of tokens that cannot occur has probably not occurred either.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_
from tokenprism.models.embeddings import cosines_with
from tokenprism.models.running import Floats
from tokenprism.tokenizers.tokenizer import Tokenizer

_NEVER_IN_UTF8 = frozenset((0xC0, 0xC1, *range(0xF5, 0x100)))


class NoReferenceError(TokenprismError):
    """Every token of the vocabulary could have occurred in training."""


@dataclass(frozen=True, eq=False)
class Ranking:
    tokenizer: Tokenizer
    ids: list[int]
    """The most suspect first, without single bytes and special tokens."""
    distances: Floats
    """By ID: the cosine distance from the mean embedding of `references`."""
    references: list[int]
    by_spare_rows: bool
    """Whether `references` are rows that stand for no token, in place of bytes that UTF-8 never uses."""

    @property
    def median(self) -> float:
        return float(self.distances[self.ids[len(self.ids) // 2]])

    def ordinary_beside(self, token_id: int) -> int:
        """The word nearest above the median distance that starts as this token does, with a space or none."""
        bytes_of, others = self.tokenizer.token_bytes, self.ids[len(self.ids) // 2 :]
        spaced = bytes_of(token_id).startswith(b" ")

        def is_alike(other: int) -> bool:
            word = bytes_of(other).removeprefix(b" ")
            return (
                other != token_id
                and word.istitle()
                and word.isalpha()
                and len(word) > 5
                and (bytes_of(other).startswith(b" ") == spaced)
            )

        return next(filter(is_alike, others), others[0])


def rank(name: str, tokenizer: Tokenizer, vocabulary: Mapping[int, bytes], table: Floats) -> Ranking:
    """`table` is the output layer's weights."""
    impossible = [token_id for token_id, data in vocabulary.items() if not _NEVER_IN_UTF8.isdisjoint(data)]
    # Rows of zeros were added after training, and point nowhere.
    references = impossible or [
        row for row in range(len(table)) if row not in vocabulary and table[row].any()
    ]
    left_out = {*impossible, *tokenizer.control_ids}
    ids = np.array(
        [token_id for token_id, data in vocabulary.items() if len(data) > 1 and token_id not in left_out]
    )
    if not references or not len(ids):
        template = N_(
            "{name} gives nothing to measure against: it has no token for a byte that UTF-8 never uses, "
            "and no spare row in its output layer. Try another model, such as GPT-2."
        )
        raise NoReferenceError(template, name=name)
    distances = np.float32(1) - cosines_with(table, table[references].mean(axis=0))
    order = ids[np.argsort(distances[ids], kind="stable")].tolist()
    return Ranking(tokenizer, order, distances, references, not impossible)
