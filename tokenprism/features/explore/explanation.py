"""Why a text was split as it was."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tokenprism.i18n import N_
from tokenprism.tokenizers.encoding import Encoding
from tokenprism.tokenizers.replay.pipeline import CannotReplayError, Chunk, Pipeline, Trace
from tokenprism.tokenizers.tokenizer import Tokenizer

_DIFFERS = N_(
    "Tokenprism's step-by-step version gives other tokens than {name} for this text, so no steps are "
    "shown. The tokens on screen are the real ones."
)


@dataclass(frozen=True)
class Word:
    """One chunk, replayed and found to give the real tokens."""

    chunk: Chunk
    tokens: range
    source: str
    trace: Trace | None
    """None for an added token."""


class Explanation:
    """A replay of one text. Each chunk is replayed when it is asked for."""

    def __init__(self, encoding: Encoding, *, split_special_tokens: bool = False) -> None:
        self.encoding = encoding
        self.pipeline: Pipeline = encoding.tokenizer.pipeline
        self.chunks = self.pipeline.chunks(encoding.text, split_special_tokens)

    @cached_property
    def ids(self) -> list[int]:
        """The IDs that the replay arrives at, between the special tokens that were put around the text."""
        by_chunk = {chunk[1:]: chunk for chunk in self.chunks}
        replayed = {key: self.pipeline.replay(chunk)[0] for key, chunk in by_chunk.items()}
        real, body = self.encoding.ids, self.encoding.body
        return [
            *real[: body.start],
            *(i for chunk in self.chunks for i in replayed[chunk[1:]]),
            *real[body.stop :],
        ]

    def word_at(self, position: int) -> Word:
        """The word that holds the token at `position`, or the nearest one."""
        encoding, body = self.encoding, self.encoding.body
        number = encoding.lazy_word_ids[min(max(position, body.start), body.stop - 1)]
        tokens = self.tokens_of(number or 0)
        index = bisect_left(self.chunks, (number,))
        ids, trace = self.pipeline.replay(self.chunks[index]) if index < len(self.chunks) else ([], None)
        if not ids or ids != encoding.ids[tokens.start : tokens.stop]:
            raise CannotReplayError(_DIFFERS, name=encoding.tokenizer.name)
        starts, ends = (edge[tokens.start : tokens.stop] for edge in encoding.places)
        return Word(self.chunks[index], tokens, encoding.text[starts.min() : ends.max()], trace)

    def tokens_of(self, number: int) -> range:
        """The positions of the real tokens with this word ID."""
        body, word_ids = self.encoding.body, self.encoding.lazy_word_ids
        first, last = (
            bisect_left(word_ids, n, body.start, body.stop, key=lambda i: i or 0)
            for n in (number, number + 1)
        )
        return range(first, last)

    def token_to_explain(self, position: int | None, offset: int | None) -> int:
        """The token at `offset` in the text; else the one at `position`; else one worth opening on."""
        encoding, body = self.encoding, self.encoding.body
        if position not in range(len(encoding.ids)):
            position = None
        moved = position is None or self.offset_of(position) != offset
        if offset is not None and offset < len(encoding.text) and moved:
            position = int(np.searchsorted(np.maximum.accumulate(encoding.places.ends), offset, side="right"))
        return min(max(self._most_telling() if position is None else position, body.start), body.stop - 1)

    def offset_of(self, position: int) -> int:
        """Where a token's text begins, past any space: tokenizers differ in which token they give that to."""
        start, end = (int(edge[position]) for edge in self.encoding.places)
        text = self.encoding.text[start:end]
        return start + (len(text) - len(text.lstrip()) if text.strip() else 0)

    def __repr__(self) -> str:
        return f"<Explanation by {self.encoding.tokenizer.name}: {len(self.encoding.ids):,} tokens>"

    def _repr_html_(self) -> str:
        from tokenprism.features.explore.view.notebook import standalone

        return standalone(self)

    def _most_telling(self) -> int:
        """A token of the early word that has the most, as the one to open on."""
        words = [self.tokens_of(chunk.number) for chunk in self.chunks[:40]]
        return max(words, key=lambda tokens: len(tokens) if len(tokens) <= 6 else 1.5, default=range(0)).start


def explain(
    tokenizer: Tokenizer, text: str, *, special_tokens: bool = True, split_special_tokens: bool = False
) -> Explanation:
    """Replay a tokenizer on a text.

    >>> from tokenprism import load
    >>> [merge.piece for merge in explain(load("gpt2"), " the").word_at(0).trace.merges]
    ['Ġt', 'he', 'Ġthe']
    """
    encoding = tokenizer.encode(
        text, special_tokens=special_tokens, split_special_tokens=split_special_tokens
    )
    return Explanation(encoding, split_special_tokens=split_special_tokens)
