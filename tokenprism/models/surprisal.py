"""How many bits a model needs for each token of a text."""

import math
from dataclasses import dataclass
from functools import cached_property

from tokenprism.i18n import N_
from tokenprism.models.prompts import Prompt
from tokenprism.notes import Note
from tokenprism.tokenizers.encoding import Kind


@dataclass(frozen=True, eq=False, repr=False)
class Surprisal:
    """Lists with an item for each token but the prompt's first, which is given and not predicted.

    A ratio is NaN where there is nothing to divide by.
    """

    name: str
    """The model's."""
    prompt: Prompt
    bits: list[float]
    ranks: list[int]
    """1 for the model's favourite."""
    favourites: list[int]
    favourite_probabilities: list[float]

    @property
    def ids(self) -> list[int]:
        return self.prompt.ids[1:]

    @property
    def total_bits(self) -> float:
        return math.fsum(self.bits)

    @property
    def bits_per_token(self) -> float:
        return self.total_bits / len(self.bits) if self.bits else math.nan

    @property
    def perplexity(self) -> float:
        return math.inf if self.bits_per_token >= 1024 else math.exp2(self.bits_per_token)

    @property
    def bits_per_byte(self) -> float:
        return self.total_bits / self.byte_count if self.byte_count else math.nan

    @property
    def byte_count(self) -> int:
        """The text's UTF-8 bytes that were predicted: not those that the tokenizer lost."""
        return self._kept_bytes(1)

    @cached_property
    def notes(self) -> list[Note]:
        """Why the figures are not quite those of the text as it was typed."""
        prompt, notes = self.prompt, []
        kinds = {prompt.span_kind(span) for span in prompt.spans if span.tokens != (0,)}
        size = len(prompt.text.encode())
        if lost := size - self._kept_bytes(0):
            template = N_(
                "The tokenizer loses {lost:,} of the text's {size:,} bytes, so the model never predicts "
                "them. Bits per byte counts only the rest."
            )
            notes.append(Note(template, {"lost": lost, "size": size}))
        elif Kind.REWRITTEN in kinds:
            notes.append(Note(N_("The tokenizer rewrites the text, and the bits are for its version."), {}))
        if Kind.CONTROL in kinds:
            template = N_("A typed special token is one token of many bytes, which lowers bits per byte.")
            notes.append(Note(template, {}))
        if 0 in prompt.typed_positions:
            template = N_("Nothing comes before {token}, so it is given and not predicted.")
            notes.append(Note(template, {"token": prompt.tokenizer.label(prompt.ids[0])}))
        return notes

    def _kept_bytes(self, first: int) -> int:
        """How much of the text the tokens from `first` on stand for."""
        prompt, bytes_of = self.prompt, self.prompt.tokenizer.token_bytes
        return sum(
            # Tokens have fewer bytes where text was lost, and more where ▁ marks a space that was not typed.
            min(
                len(span.text.encode()),
                sum(len(bytes_of(prompt.ids[at])) for at in span.tokens if at >= first),
            )
            for span in prompt.spans
        )

    def __repr__(self) -> str:
        return f"<Surprisal by {self.name}: {self.total_bits:.2f} bits in {len(self.bits):,} tokens>"
