"""The trainers whose verdict a check can give, and which of them a set is meant for."""

from collections.abc import Sequence

from tokenprism.features.dataset.samples import is_turns
from tokenprism.features.dataset.shapes import CHATS, Kind, Row, Shape, plain
from tokenprism.features.dataset.trainers.base import Trainer
from tokenprism.features.dataset.trainers.llama_factory import LlamaFactory, has_own_parts
from tokenprism.features.dataset.trainers.ms_swift import MsSwift, has_own_turn
from tokenprism.features.dataset.trainers.openai import OpenAi
from tokenprism.features.dataset.trainers.trl import Trl

TRAINERS: dict[str, Trainer] = {each.name: each() for each in (Trl, LlamaFactory, MsSwift, OpenAi)}


def meant_for(rows: Sequence[Row], shape: Shape) -> str | None:
    """The trainer whose own format a file's first rows are in, if any."""
    keys = {plain(key) for row in rows for key in row}
    chats = [row[key] for row in rows for key in row if plain(key) in CHATS and is_turns(row[key])]
    turns = [turn for chat in chats if hasattr(chat, "__iter__") for turn in chat]
    if keys & {"rejected_response", "rejected_messages"} or any(map(has_own_turn, turns)):
        return MsSwift.name
    if "preferred_output" in keys:
        return OpenAi.name
    has_own_prompt = "prompt" not in keys and keys & {"conversations", "instruction", "question"}
    if shape.kind in (Kind.SHAREGPT, Kind.ALPACA) or (shape.kind is Kind.PREFERENCE and has_own_prompt):
        return LlamaFactory.name
    return LlamaFactory.name if any(map(has_own_parts, turns)) else None
