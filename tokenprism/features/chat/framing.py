"""What a template writes around turns, learnt from a few tiny chats."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from tokenprism.features.chat.forms import as_transformers_passes, other_forms
from tokenprism.features.chat.messages import Message, Request
from tokenprism.features.chat.templates import RefusalError, Rendering, Template
from tokenprism.text.sequences import common_end, common_start

# A tag, a word or one character: two texts that share only half of a tag do not share it.
_UNIT = re.compile(r"<[^<>\s]*>|\[[^\[\]\s]*\]|\w+|.", re.DOTALL)
_QUESTION, _ANSWER, _FOLLOW_UP, _RESULT = (f"{digit}0918273645" for digit in "1234")
_CALL = {"id": "call12345", "type": "function", "function": {"name": "look", "arguments": {"at": "it"}}}
PLAIN_CHAT: list[Message] = [
    {"role": "user", "content": _QUESTION},
    {"role": "assistant", "content": _ANSWER},
    {"role": "user", "content": _FOLLOW_UP},
]
TOOL_CHAT: list[Message] = [
    PLAIN_CHAT[0],
    {"role": "assistant", "tool_calls": [_CALL]},
    {"role": "tool", "name": "look", "tool_call_id": _CALL["id"], "content": _RESULT},
]


@dataclass(frozen=True)
class Framing:
    prompt: str
    """The generation prompt."""
    headers: dict[str, str]
    """By role, what opens a turn."""
    footers: dict[str, str]
    """By role, what closes one."""
    cues: dict[str, str]
    """By role, all that stands between the end of its text and the model's first token."""
    call_end: str
    """The last tag of a chat that ends on a tool call."""


def shared_start(first: str, second: str) -> int:
    """How many characters two texts share at the start, in whole tags and words."""
    units = _UNIT.findall(first)
    return len("".join(units[: common_start(units, _UNIT.findall(second[: len(first) + 100]))]))


def inserted(longer: str, shorter: str) -> range:
    """What `longer` has between the tags and words that the two share at each end."""
    units, others = _UNIT.findall(longer), _UNIT.findall(shorter)
    # The end is matched first, so that an inserted turn keeps the tag that opens it.
    end = common_end(units, others)
    start = common_start(units[: len(units) - end], others[: len(others) - end])
    return range(len("".join(units[:start])), len("".join(units[: len(units) - end])))


def try_render(template: Template, request: Request) -> Rendering:
    """One of the tiny chats, in the first form whose question the template writes; or else empty."""
    for form in chain([as_transformers_passes(request)], other_forms(request)):
        with suppress(RefusalError):
            if _QUESTION in (rendering := template.render(form)).text:
                return rendering
    return Rendering("", [], [])


def framing_of(template: Template, request: Request) -> Framing:
    """It depends on the request's variables alone, so chats that share those can share it."""

    def render(messages: list[Message], prompt: bool) -> Rendering:
        return try_render(
            template, replace(request, messages=messages, tools=None, add_generation_prompt=prompt)
        )

    asked = render(PLAIN_CHAT[:1], False).text.partition(_QUESTION)[2]
    cue = render(PLAIN_CHAT[:1], True).text.partition(_QUESTION)[2]
    answered = render(PLAIN_CHAT[:2], False).text.partition(_ANSWER)[2]
    whole = render(PLAIN_CHAT, False)
    to_answer = whole.text.partition(_QUESTION)[2].partition(_ANSWER)[0]
    to_follow_up = whole.text.partition(_ANSWER)[2].partition(_FOLLOW_UP)[0]

    user_end, assistant_end = shared_start(asked, to_answer), shared_start(answered, to_follow_up)
    for index, span in whole.rounds:
        # A last turn may end otherwise than an earlier one, so the loop's word is better where there is one.
        if index == 1 and _ANSWER in (turn := whole.text[span.start : span.stop]):
            assistant_end = len(turn.partition(_ANSWER)[2])
    prompt = cue[shared_start(asked, cue) :]
    return Framing(
        prompt,
        {"user": to_follow_up[assistant_end:], "assistant": prompt or to_answer[user_end:]},
        {"user": to_answer[:user_end], "assistant": to_follow_up[:assistant_end]},
        {"user": cue, "tool": render(TOOL_CHAT, True).text.partition(_RESULT)[2]},
        "".join(_UNIT.findall(render(TOOL_CHAT[:2], False).text.rstrip())[-1:]),
    )
