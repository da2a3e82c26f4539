"""Compare's record."""

from tokenprism.features.compare import comparison
from tokenprism.records.editor import TextEditor
from tokenprism.records.fields import (
    Number,
    Text,
    Uploads,
    examples_beside,
    one_of,
)
from tokenprism.records.tokenizers import SeveralTokenizers, Tokenizers

EXAMPLES = examples_beside(__file__)["example"]


class Compare(SeveralTokenizers, TextEditor):
    stem = "compare"
    tokenizer = Tokenizers(comparison.USUAL)
    tab = one_of("one", "many")
    measure = one_of("tokens", "characters_per_token", "bytes_per_token", "split_characters")
    reference = Text[str | None](None)
    file = Uploads()
    max_length = Number[int | None](None, 1)
    """None is each model's own."""
