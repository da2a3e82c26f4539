"""Where two requests part. A server reuses its cache only for the tokens before that."""

from dataclasses import dataclass, replace
from typing import Any

from tokenprism.errors import TokenprismError
from tokenprism.features.chat.chat_tokens import Chat
from tokenprism.features.chat.estimate import Estimate
from tokenprism.features.chat.messages import Request, as_json
from tokenprism.i18n import N_, _
from tokenprism.notes import Note
from tokenprism.text.sequences import common_start
from tokenprism.tokenizers.encoding import Encoding
from tokenprism.tokenizers.mismatch import Mismatch, mismatch

_CAUSES = {
    "tokenizer": N_("The two have different tokenizers."),
    "text": N_("The texts differ from offset {offset:,}."),
    "boundary": N_("The text is the same up to there, but what follows it changes how it is split."),
    "message": N_("Message {number} was edited, added or removed."),
    "tool_order": N_("The tools are the same, but they or their keys were reordered."),
    "tools": N_("The tools were changed."),
    "variables": N_("A variable was changed: {names}."),
    "other_template": N_("The two are laid out by different templates."),
    "template": N_("The template itself writes the same turns differently once more turns follow them."),
}


@dataclass(frozen=True)
class Prefix:
    length: int
    """How many tokens the two share at their start."""
    totals: tuple[int, int]
    place: Mismatch | None
    """The tokens on each side of the break. None where one is a prefix of the other."""
    reason: Note | None

    @property
    def cause(self) -> str | None:
        """Why they part, in words. None where one is a prefix of the other."""
        return str(self.reason) if self.reason else None

    @property
    def sentence(self) -> str:
        values = {"length": self.length, "first": self.totals[0], "again": self.totals[1] - self.length}
        if self.place is None:
            return _(
                "All {length:,} tokens of the shorter request start the other, so a cache reuses them."
            ).format(**values)
        return _(
            "Only {length:,} of the earlier request's {first:,} tokens are shared, so a server reads the "
            "other {again:,} of this one afresh."
        ).format(**values)

    def as_dict(self) -> dict[str, Any]:
        sides = {"first": self.place.first.tokens, "second": self.place.second.tokens} if self.place else {}
        kind = self.reason.kind if self.reason else None
        return {"length": self.length, "cause": self.cause, "kind": kind, "totals": self.totals, **sides}


def common_prefix(first: Chat | Estimate | Encoding, second: Chat | Estimate | Encoding) -> Prefix:
    """For two results of `chat`, or two encodings.

    >>> from tokenprism import load
    >>> found = common_prefix(*map(load("gpt2").encode, ["Green tea is hot", "Green tea was hot"]))
    >>> found.length, found.cause
    (2, 'The texts differ from offset 10.')
    """
    if isinstance(first, Estimate) or isinstance(second, Estimate):
        raise TokenprismError(
            N_("The layout of this model's chats is not published, so there are no tokens to show.")
        )
    a, b = (each.encoding if isinstance(each, Chat) else each for each in (first, second))
    length, totals = common_start(a.ids, b.ids), (len(a.ids), len(b.ids))
    if length == min(totals):
        return Prefix(length, totals, None, None)
    offset = common_start(a.text, b.text)
    values: dict[str, Any] = {"offset": offset}
    if a.tokenizer.name != b.tokenizer.name:
        kind = "tokenizer"
    elif offset == min(len(a.text), len(b.text)):
        kind = "boundary"
    elif isinstance(first, Chat) and isinstance(second, Chat):
        kind, values = _cause(first, second, length)
    else:
        kind = "text"
    return Prefix(length, totals, mismatch(a, b.ids, b.tokenizer.label), Note(_CAUSES[kind], values, kind))


def _cause(first: Chat, second: Chat, length: int) -> tuple[str, dict[str, Any]]:
    """A difference in the requests is to blame only if the template writes it at the break."""
    a, b = first.request, second.request
    if first.template != second.template and bool(a.tools) == bool(b.tools):
        return "other_template", {}
    turns = [*first.turns, *second.turns]
    same = common_start(*(list(map(as_json, request.messages)) for request in (a, b)))
    if same < min(len(a.messages), len(b.messages)):
        starts = [turn.tokens[0] for turn in turns if turn.tokens and (turn.number or 0) > same]
        starts += [turn.tokens[0] for turn in turns if turn.origin == "added" and not same]
        is_in_tools = all(
            any(t.origin == "tools" and length in t.tokens for t in each.turns) for each in (first, second)
        )
        if min(starts, default=0) <= length and not is_in_tools:
            return "message", {"number": same + 1}
    if as_json(a.tools) != as_json(b.tools):
        before, after = a.tools or [], b.tools or []
        return "tool_order" if len(before) == len(after) and all(
            tool in after for tool in before
        ) else "tools", {}
    if names := tuple(
        name for name in a.variables | b.variables if a.variables.get(name) != b.variables.get(name)
    ):
        return "variables", {"names": names}
    return "template", {}


def previous_turn(request: Request) -> Request | None:
    """The request that its last answer was written for."""
    answers = [at for at, message in enumerate(request.messages) if at and message["role"] == "assistant"]
    if not answers:
        return None
    variables = {name: value for name, value in request.variables.items() if name != "continue_final_message"}
    return replace(
        request, messages=request.messages[: answers[-1]], variables=variables, add_generation_prompt=True
    )
