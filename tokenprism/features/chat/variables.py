"""The variables that a template reads, each with the kind of control that suits it."""

from dataclasses import dataclass
from typing import Any, Literal

from tokenprism.features.chat.framing import PLAIN_CHAT, TOOL_CHAT, try_render
from tokenprism.features.chat.messages import Request
from tokenprism.features.chat.parts import parsed_if_json
from tokenprism.features.chat.templates import Template, running
from tokenprism.tokenizers.tokenizer import Tokenizer

MOST_VARIABLES = 30
ARGUMENTS = {
    *("messages", "conversation", "tools", "add_generation_prompt", "chat_template", "tokenize", "padding"),
    *("truncation", "max_length", "return_tensors", "return_dict", "continue_final_message", "self"),
}
"""Names that `apply_chat_template` takes for itself."""
# Templates write this one out without testing it, so only the models' cards give its values.
_EFFORTS = ("low", "medium", "high")
_PROBE = "5647382910"
_TOOL = {
    "type": "function",
    "function": {"name": "look", "description": "Look.", "parameters": {"type": "object", "properties": {}}},
}


@dataclass(frozen=True)
class Variable:
    name: str
    kind: Literal["switch", "choice", "text"]
    default: bool | str
    """What leaving it unset amounts to; empty where the template does not say."""
    choices: tuple[str, ...] = ()
    takes_json: bool = False
    """Whether the template wants a list, which is typed as JSON."""

    def value(self, chosen: bool | str) -> Any:
        """What to give the template for a control's state."""
        return parsed_if_json(chosen) if self.takes_json else chosen


def variables_of(tokenizer: Tokenizer, source: str) -> list[Variable]:
    with running(tokenizer, source) as template:
        names = [name for name, uses in template.uses.items() if _may_be_input(name, uses)][:MOST_VARIABLES]
        return [_variable(template, name) for name in names if not _is_overwritten(template, name)]


def is_switch(template: Template, name: str) -> bool:
    return _may_be_input(name, template.uses.get(name, {})) and _variable(template, name).kind == "switch"


def _may_be_input(name: str, uses: dict[str, list[Any]]) -> bool:
    """A name that the template sets is its own, unless it first asks whether that was given."""
    is_read = "load" in uses and ("store" not in uses or "optional" in uses)
    return is_read and name not in ARGUMENTS and not name.endswith("_token")


def _is_overwritten(template: Template, name: str) -> bool:
    uses = template.uses[name]
    if "store" not in uses or any(isinstance(value, bool) for value in uses.get("default", [])):
        return False
    unset = _sample(template, {})
    return all(_sample(template, {name: value}) == unset for value in (_PROBE, False))


def _variable(template: Template, name: str) -> Variable:
    uses = template.uses[name]
    defaults = uses.get("default", [])
    constants = [*defaults, *uses.get("compared", [])]
    default = next((value for value in defaults if isinstance(value, str)), "")
    words = [value for value in uses.get("compared", []) if isinstance(value, str) and value]
    is_flag = any(isinstance(value, bool) for value in constants)
    if not is_flag and ("iterated" in uses or name.endswith(("documents", "tools"))):
        return Variable(name, "text", "", takes_json=True)
    if words or name == "reasoning_effort":
        usual = _EFFORTS if name == "reasoning_effort" and len(words) < 2 else ()
        choices = tuple(dict.fromkeys([*usual, *words, default]))
        return Variable(name, "choice", default, choices)
    if not default and (is_flag or ("written" not in uses and not _is_written(template, name))):
        stated = next((value for value in defaults if isinstance(value, bool)), False)
        unset, on, off = (_sample(template, given) for given in ({}, {name: True}, {name: False}))
        return Variable(name, "switch", stated if on == off else unset == on)
    return Variable(name, "text", default)


def _is_written(template: Template, name: str) -> bool:
    """A name that is only passed on, or kept under another, may still end up in the text."""
    return any(_PROBE in text for text in _sample(template, {name: _PROBE}))


def _sample(template: Template, variables: dict[str, Any]) -> list[str]:
    """Chats in which the usual switches show: with earlier reasoning, and with tools."""
    question, answer, follow_up = PLAIN_CHAT
    requests = [
        Request([question, answer | {"reasoning_content": "Hm."}, follow_up], None, variables, True),
        Request(TOOL_CHAT, [_TOOL], variables, True),
    ]
    return [try_render(template, request).text for request in requests]
