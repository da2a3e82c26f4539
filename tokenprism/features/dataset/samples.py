"""From a row of any shape to what is trained on: a text, a chat, or IDs."""

import os
from collections.abc import Mapping
from numbers import Number
from typing import Any, NamedTuple

from tokenprism.errors import TokenprismError
from tokenprism.features.chat.messages import Message, Request, as_json, check_form
from tokenprism.features.chat.parts import MessageReader, parsed_if_json
from tokenprism.features.chat.reading import as_tools, parse
from tokenprism.features.dataset.shapes import CHATS, QUESTIONS, Kind, Row, Shape, plain
from tokenprism.i18n import N_
from tokenprism.text.sequences import common_start
from tokenprism.tokenizers.model_settings import IGNORED

_ROLES = {
    "human": "user",
    "gpt": "assistant",
    "chatgpt": "assistant",
    "bot": "assistant",
    "model": "assistant",
    "function_call": "assistant",
    "observation": "tool",
    "function": "tool",
}
_BESIDE_A_CHAT = ("system", "system_prompt", "tools", "chat_template_kwargs")
_ALPACA = (*_BESIDE_A_CHAT, "input", "context", "history")
_ALSO_READ = {Kind.TEXT: (), Kind.ALPACA: _ALPACA, Kind.PREFERENCE: (*_ALPACA, *CHATS, *QUESTIONS)}
_MASKS = ("attention_mask", "completion_mask", "assistant_masks", "loss_mask")


class Text(NamedTuple):
    text: str
    answer_at: int | None = None
    """Where the trained text begins. None where there is no prompt."""

    def size(self) -> int:
        return len(self.text)


class Dialogue(NamedTuple):
    request: Request
    first: int = 0
    """The messages before this one are the prompt."""

    def size(self) -> int:
        return len(as_json([self.request.messages, self.request.tools, self.request.variables]))


class Ids(NamedTuple):
    ids: list[int]
    labels: list[int]
    is_masked: bool
    """Whether the row itself says which tokens are trained."""
    attention: list[int] | None = None

    def size(self) -> int:
        return len(self.ids)


Sample = Text | Dialogue | Ids


def samples_of(row: Row, shape: Shape) -> list[Sample]:
    """One; or two, for a preference pair."""
    if missing := [column for column in shape.columns if column not in row]:
        raise TokenprismError(N_("It has no {column}, which the other rows have."), column=missing[0])
    values = [row[column] for column in shape.columns]
    others = {plain(key): value for key, value in row.items() if key not in shape.columns}
    match shape.kind:
        case Kind.TEXT:
            return [Text(_text(values[0], shape.columns[0]))]
        case Kind.TOKENIZED:
            return [_ids(values[0], shape.columns[0], others)]
        case Kind.MESSAGES | Kind.SHAREGPT:
            return [_dialogue(_turns(values[0], shape.columns[0]), others)]
        case Kind.PREFERENCE:
            return _pair(values, shape, others)
    prompt, answer = values
    if shape.kind is Kind.ALPACA and not _is_turns(prompt):
        turns = [*_asked(prompt, shape.columns[0], others), *_answered(answer, shape.columns[1])]
        return [_dialogue(turns, others)]
    return [_completed(prompt, answer, shape.columns, others)]


def unread_columns(row: Row, shape: Shape) -> tuple[str, ...]:
    """Those with prose that is in no sample. One ASCII word counts as a tag or an ID."""
    if shape.kind is Kind.TOKENIZED:
        return ()
    read = _ALSO_READ.get(shape.kind, _BESIDE_A_CHAT)
    return tuple(
        str(key)
        for key, value in row.items()
        if key not in shape.columns
        and isinstance(value, str)
        and (" " in value or not value.isascii())
        and plain(key) not in read
    )


def _text(value: object, column: str) -> str:
    if value is None or isinstance(value, str | Number):
        return "" if value is None or value != value else str(value)  # pandas has NaN for an empty cell
    raise TokenprismError(N_("Its {column} is not text."), column=column)


def _list(value: Any, column: str) -> list[Any]:
    if isinstance(value, str):
        value = parse(value.strip() or "[]")
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if value is None or isinstance(value, list | tuple):
        return list(value or ())
    raise TokenprismError(N_("Its {column} is not a list."), column=column)


def _is_turns(value: object) -> bool:
    return value is not None and not isinstance(value, str | Number)


def _turns(value: object, column: str) -> list[Any]:
    return list(map(_message, [value] if isinstance(value, Mapping) else _list(value, column)))


def _message(turn: Any) -> Any:
    """ShareGPT's turns become messages."""
    if not isinstance(turn, Mapping):
        return turn
    speaker, value = turn.get("from") or turn.get("role"), turn.get("value", turn.get("content"))
    if "from" not in turn and speaker not in ("function_call", "observation"):
        return dict(turn)
    if not isinstance(speaker, str):
        return {}
    message = {"role": _ROLES.get(speaker.lower(), speaker.lower()), "content": value}
    if speaker == "function_call":
        if not isinstance(calls := parsed_if_json(value), list | dict):
            raise TokenprismError(N_("A function_call is not JSON with a name and arguments."))
        functions = calls if isinstance(calls, list) else [calls]
        message |= {"content": None, "tool_calls": [{"type": "function", "function": f} for f in functions]}
    return message


def _asked(instruction: object, column: str, others: Row) -> list[Message]:
    """Alpaca's turns, up to the answer."""
    turns = []
    for pair in _list(others.get("history"), "history"):
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise TokenprismError(N_("Its history is not a list of pairs, each a question and an answer."))
        turns += [{"role": "user", "content": _text(pair[0], "history")}, *_answered(pair[1], "history")]
    context = others.get("context")  # some sets keep structured sources under this name
    parts = [_text(instruction, column), _text(others.get("input"), "input")]
    parts += [context] if isinstance(context, str) else []
    return [*turns, {"role": "user", "content": "\n".join(filter(None, parts))}]


def _answered(answer: object, column: str) -> list[Any]:
    if _is_turns(answer):
        return _turns(answer, column)
    return [{"role": "assistant", "content": _text(answer, column)}]


def _completed(prompt: object, answer: object, columns: tuple[str, ...], others: Row) -> Sample:
    """Two strings are joined as they are, and messages go through the template."""
    if _is_turns(prompt):
        asked = _turns(prompt, columns[0])
        return _dialogue([*asked, *_answered(answer, columns[1])], others, len(asked))
    start = _text(prompt, columns[0])
    return Text(start + _text(answer, columns[1]), len(start))


def _pair(sides: list[Any], shape: Shape, others: Row) -> list[Sample]:
    named = list(zip(sides, shape.columns, strict=True))
    key = next((key for key in (*CHATS, *QUESTIONS) if others.get(key) is not None), "")
    prompt = others.get(key)
    if key in ("", "prompt") and not any(map(_is_turns, (prompt, *sides))):
        if key:
            return [_completed(prompt, side, (key, column), others) for side, column in named]
        texts = [_text(*side) for side in named]
        shared = len(os.path.commonprefix(texts))  # noqa: RUF071 (these are not paths)
        return [Text(text, shared if texts[0] != texts[1] else 0) for text in texts]
    answers = [_answered(*side) for side in named]
    asked: list[Any] = []
    if not all(any(isinstance(m, dict) and m.get("role") == "user" for m in side) for side in answers):
        # Otherwise each side is a whole chat, and repeats the prompt.
        is_chat = key in CHATS or _is_turns(prompt)
        asked = _turns(prompt, key) if is_chat else _asked(prompt, key, {**others, key: None})
    shared = min(common_start(*answers), *(max(len(side) - 1, 0) for side in answers))
    return [_dialogue([*asked, *side], others, len(asked) + shared) for side in answers]


def _dialogue(turns: list[Any], others: Row, first: int = 0) -> Sample:
    if not turns:
        return Text("")
    reader, prompt_size = MessageReader(), 0
    system = _text(others.get("system") or others.get("system_prompt"), "system")
    if system and not (isinstance(turns[0], dict) and turns[0].get("role") == "system"):
        reader.read({"role": "system", "content": system}, 1)
    for number, turn in enumerate(turns, 1):
        reader.read(turn, number)
        prompt_size = len(reader.messages) if number <= first else prompt_size
    tools = others.get("tools") or None
    tools = as_tools(tools if isinstance(tools, Mapping) else _list(tools, "tools")) or None
    check_form(reader.messages, tools)
    variables = parsed_if_json(others.get("chat_template_kwargs"))
    variables = variables if isinstance(variables, dict) else {}
    return Dialogue(Request(reader.messages, tools, variables, notes=tuple(reader.notes())), prompt_size)


def _ids(value: object, column: str, others: Row) -> Ids:
    ids = _whole_numbers(value, column)
    given = {
        key: _whole_numbers(others[key], key) for key in ("labels", *_MASKS) if _is_list(others.get(key))
    }
    if "labels" in others and "labels" not in given and not _text(others["labels"], "labels"):
        given["labels"] = []
    for key, values in given.items():
        if len(values) != len(ids):
            template = N_("It has {count:,} IDs, but {other:,} items in {column}.")
            raise TokenprismError(template, count=len(ids), other=len(values), column=key)
    is_masked, labels = bool(given.keys() - {"attention_mask"}), given.get("labels", ids)
    for mask in () if "labels" in given else given.values():
        labels = [label if kept else IGNORED for label, kept in zip(labels, mask, strict=True)]
    return Ids(ids, labels, is_masked, given.get("attention_mask"))


def _is_list(value: object) -> bool:
    return _is_turns(value) or (isinstance(value, str) and value.lstrip().startswith("["))


def _whole_numbers(value: object, column: str) -> list[int]:
    items = _list(value, column)
    if not set(map(type, items)) <= {int, bool}:
        raise TokenprismError(N_("Its {column} is not a list of whole numbers."), column=column)
    return items
