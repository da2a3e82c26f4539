"""What a back end tells the replay about itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tokenprism.errors import TokenprismError
from tokenprism.tokenizers.replay.bpe import Bpe, MergeTrace
from tokenprism.tokenizers.replay.unigram import LatticeTrace, Unigram
from tokenprism.tokenizers.replay.wordpiece import MatchTrace, WordPiece

Model = Bpe | WordPiece | Unigram
Trace = MergeTrace | MatchTrace | LatticeTrace


class CannotReplayError(TokenprismError):
    """The tokenizer's steps cannot be worked out, so none are shown."""


class Chunk(NamedTuple):
    """What the model is handed at one time: usually a word, normalized and respelt."""

    number: int
    """The word ID of its tokens."""
    text: str
    added_id: int | None = None
    """An added token's ID. It never reaches the model."""


@dataclass(frozen=True)
class Pipeline:
    """The stages before the model are the library's own; the model is ours."""

    chunks: Callable[[str, bool], list[Chunk]]
    """From a text and `split_special_tokens`."""
    model: Model
    spelling: Literal["bytes", "metaspace", "plain"]
    normalize: Callable[[str], str] | None = None

    def replay(self, chunk: Chunk) -> tuple[list[int], Trace | None]:
        if chunk.added_id is not None:
            return [chunk.added_id], None
        trace = self.model.trace(chunk.text)
        return [self.model.vocabulary[piece] for piece in trace.pieces], trace
