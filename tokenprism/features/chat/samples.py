"""A few small chats on which templates differ."""

from collections.abc import Iterable

from tokenprism.errors import TokenprismError
from tokenprism.features.chat.layout import accepted
from tokenprism.features.chat.messages import Message, Request
from tokenprism.features.chat.templates import running, template_of
from tokenprism.i18n import N_
from tokenprism.tokenizers.tokenizer import Tokenizer

QUESTION: Message = {"role": "user", "content": "When do you close?"}
ANSWER: Message = {"role": "assistant", "content": "At nine."}
REASONED: Message = {**ANSWER, "reasoning_content": "It is a weekday."}
FOLLOW_UP: Message = {"role": "user", "content": "周末呢？"}
_CALL = {"id": "call12345", "type": "function", "function": {"name": "hours", "arguments": {"day": "周六"}}}
_DAY = {
    "type": "object",
    "properties": {"day": {"type": "string", "description": "A day"}},
    "required": ["day"],
}
_TOOL = {
    "type": "function",
    "function": {"name": "hours", "description": "Opening hours", "parameters": _DAY},
}
_WITH_TOOL: list[Message] = [
    QUESTION,
    {"role": "assistant", "content": "", "tool_calls": [_CALL]},
    {"role": "tool", "name": "hours", "tool_call_id": _CALL["id"], "content": "22:00"},
]

SAMPLE_CHATS = {
    N_("a plain chat"): Request([QUESTION, ANSWER, FOLLOW_UP], add_generation_prompt=True),
    N_("a chat with a system turn"): Request([{"role": "system", "content": "Be brief."}, QUESTION, ANSWER]),
    N_("a chat with tools"): Request(_WITH_TOOL, [_TOOL], add_generation_prompt=True),
    N_("a chat with reasoning"): Request([QUESTION, REASONED, FOLLOW_UP, REASONED]),
}


def sample_texts(
    tokenizer: Tokenizer, requests: Iterable[Request] = SAMPLE_CHATS.values()
) -> list[str | TokenprismError]:
    """What the tokenizer's template writes for each request, or why it does not."""
    texts: list[str | TokenprismError] = []
    for request in requests:
        try:
            with running(tokenizer, template_of(tokenizer, request)) as template:
                texts.append(accepted(template, request)[1].text)
        except TokenprismError as error:
            texts.append(error)
    return texts
