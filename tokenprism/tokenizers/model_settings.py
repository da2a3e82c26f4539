"""How a tokenizer's model expects its input."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tokenprism.i18n import N_
from tokenprism.notes import Note

NO_STOP_ID = Note(
    N_(
        "generation_config.json has no eos_token_id, and transformers looks nowhere else, so its generate "
        "will not stop. Add the end token's ID to that file."
    ),
    kind="stop_mismatch",
)


class Served(NamedTuple):
    """What is known of a GGUF file's tokenizer alone."""

    stops_by_spelling: frozenset[int]
    """llama.cpp stops at these too, though the file need not say so."""
    unused: frozenset[int]
    """Entries that only fill the vocabulary up to the model's size."""
    pre: str | None
    """A BPE's `tokenizer.ggml.pre`."""
    go_template: str | None = None
    """Ollama's, which it uses in place of the file's."""


class ModelFacts(NamedTuple):
    """What a model's files say beyond its tokenizer. Each `_from` names the file."""

    max_length: int | None = None
    max_length_from: str | None = None
    tokenizer_limit: int | None = None
    """`model_max_length`, which transformers pads and truncates to."""
    stop_ids: tuple[int, ...] = ()
    stop_ids_from: str | None = None
    embedding_rows: int | None = None
    parameters_a_token: int | None = None
    """The model's width; twice that, where its output has a table of its own."""
    served: Served | None = None
    generate_never_stops: bool = False
    """Where there is a `generation_config.json`, transformers looks for stop IDs nowhere else."""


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
    named_templates: Mapping[str, str] = field(default_factory=dict)
    """Those beside the default one. `tool_use` is for chats with tools."""


class ChatSettings(NamedTuple):
    """The part of the conventions that lays out a chat."""

    special_tokens: Mapping[str, str]
    chat_template: str | None
    named_templates: Mapping[str, str] = {}


class Slot(NamedTuple):
    """One place in the frame around a text or a pair: a special token, or a whole text."""

    sequence: int | None
    token_id: int
    type_id: int


IGNORED = -100
"""The label that PyTorch's loss skips."""
