"""How a tokenizer's model expects its input."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Conventions:
    """What transformers knows and `tokenizer.json` does not: much of it is a default of the class."""

    source: str
    """What to give `AutoTokenizer.from_pretrained`."""
    special_tokens: Mapping[str, str]
    """By role, such as `pad_token`."""
    input_names: tuple[str, ...]
    padding_side: str
    truncation_side: str
    chat_template: str | None
    tool_template: str | None = None
    """The template named `tool_use`, which some models keep for chats with tools."""


class ChatSettings(NamedTuple):
    """The part of the conventions that lays out a chat."""

    special_tokens: Mapping[str, str]
    chat_template: str | None
    tool_template: str | None = None


class Slot(NamedTuple):
    """One place in the frame around a text or a pair: a special token, or a whole text."""

    sequence: int | None
    token_id: int
    type_id: int


IGNORED = -100
"""The label that PyTorch's loss skips."""
