"""OpenAI does not publish how its chat models lay out turns. Its cookbook gives a rule for the count."""

from dataclasses import dataclass
from typing import NamedTuple

from tokenprism.features.chat.messages import Message, Request, left_out, other_parts, reasoning_of, text_of
from tokenprism.i18n import N_
from tokenprism.notes import Note
from tokenprism.tokenizers.tokenizer import Tokenizer

PER_MESSAGE, PER_NAME, PER_REPLY = 3, 1, 3
_CHAT_ENCODINGS = ("cl100k_base", "o200k_base")
_ESTIMATE = N_(
    "This is an estimate: OpenAI does not publish its chat layout. Its cookbook counts 3 tokens for each "
    "message, plus its role, content and name, 1 more for a name, and 3 for the reply."
)


class EstimatedTurn(NamedTuple):
    role: str
    text: int
    """The tokens of its content."""
    overhead: int


@dataclass(frozen=True)
class Estimate:
    """A count, without text or IDs."""

    tokenizer: Tokenizer
    request: Request
    turns: list[EstimatedTurn]
    notes: list[Note]

    @property
    def count(self) -> int:
        return sum(turn.text + turn.overhead for turn in self.turns) + PER_REPLY

    def __repr__(self) -> str:
        return f"<Estimate for {self.tokenizer.name}: about {self.count:,} tokens>"


def has_estimate(tokenizer: Tokenizer) -> bool:
    return not tokenizer.has_model_inputs and tokenizer.name in _CHAT_ENCODINGS


def counted(message: Message) -> dict[str, str]:
    """What the rule reads of a message."""
    name = {"name": str(message["name"])} if message.get("name") else {}
    return {"role": message["role"], "content": text_of(message), **name}


def estimate(tokenizer: Tokenizer, request: Request) -> Estimate:
    turns = []
    for message in map(counted, request.messages):
        # The API reads a control token's spelling as plain text.
        sizes = {
            key: len(tokenizer.encode(text, split_special_tokens=True).ids) for key, text in message.items()
        }
        text = sizes.pop("content")
        turns.append(
            EstimatedTurn(
                message["role"], text, PER_MESSAGE + sum(sizes.values()) + PER_NAME * ("name" in sizes)
            )
        )

    notes = [Note(_ESTIMATE, kind="estimate"), *request.notes, *left_out(other_parts(request.messages))]
    given = {
        "tools": request.tools,
        "tool_calls": any(message.get("tool_calls") for message in request.messages),
        "reasoning": any(map(reasoning_of, request.messages)),
    }
    if uncounted := (*(key for key, value in given.items() if value), *request.variables):
        template = N_("The rule does not cover {names}, so the real count may be higher.")
        notes.append(Note(template, {"names": uncounted}, "not_estimated", warning=True))
    return Estimate(tokenizer, request, turns, notes)
