"""What a check depends on, beside the rows and the length limit."""

from collections.abc import Sequence
from typing import NamedTuple

from tokenprism.errors import TokenprismError
from tokenprism.features.chat.estimate import has_estimate
from tokenprism.features.dataset.shapes import Kind
from tokenprism.features.dataset.sources import Source
from tokenprism.features.dataset.trainers import TRAINERS
from tokenprism.features.dataset.trainers.base import Trainer
from tokenprism.i18n import N_
from tokenprism.tokenizers.tokenizer import Tokenizer


class Setup(NamedTuple):
    tokenizer: Tokenizer
    trainer: Trainer
    chat_template: str | None = None
    """None means the tokenizer's own."""

    @property
    def estimates(self) -> bool:
        """Whether chats are counted by OpenAI's rule, for want of a template."""
        return self.trainer.name == "openai" and not self.chat_template and has_estimate(self.tokenizer)


def setup_for(
    tokenizer: Tokenizer,
    sources: Sequence[Source],
    trainer: str | None = None,
    chat_template: str | None = None,
) -> Setup:
    """Without a `trainer`, it is chosen by the tokenizer and the rows."""
    if trainer is None:
        is_model = any("model" in note.values for note in tokenizer.notes)
        has_chats = any(source.shape.kind not in (Kind.TEXT, Kind.TOKENIZED) for source in sources)
        if has_estimate(tokenizer) and not chat_template and (is_model or has_chats):
            trainer = "openai"
        else:
            trainer = next((source.meant_for for source in sources if source.meant_for), "trl")
    if trainer not in TRAINERS:
        template = N_("There is no trainer {name}. Use one of {trainers}.")
        raise TokenprismError(template, name=str(trainer), trainers=", ".join(TRAINERS))
    return Setup(tokenizer, TRAINERS[trainer], chat_template)
