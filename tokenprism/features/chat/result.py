"""From Chat's record to its result."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from tokenprism.features.chat import chat_tokens
from tokenprism.features.chat.applying import measure
from tokenprism.features.chat.estimate import Estimate
from tokenprism.features.chat.messages import Request
from tokenprism.features.chat.prefix import Prefix, common_prefix, previous_turn
from tokenprism.features.chat.reading import read_request
from tokenprism.features.chat.record import Chat
from tokenprism.features.result import Result
from tokenprism.i18n import N_
from tokenprism.notes import Note

_SIZE_A_CHARACTER = 10
_LONGEST_UNQUEUED = 10_000


class ChatResult(Result[Chat]):
    record = Chat

    @cached_property
    def laid_out(self) -> chat_tokens.Chat | Estimate:
        request, tokenizer = self.page.request(), self.tokenizer

        def with_notes() -> chat_tokens.Chat | Estimate:
            chat = measure(tokenizer, request)
            _ = chat.notes  # here, where it has its turn
            return chat

        return self.remember("chat", (tokenizer, request), with_notes, _size(request))

    @cached_property
    def prefix(self) -> Prefix | None:
        """With the request that was pasted to compare, or else the previous turn.

        None if there is neither.
        """
        request, pasted = self.page.request(), self.page.against
        earlier = read_request(pasted) if pasted.strip() else previous_turn(request)
        if earlier is None:
            return None
        earlier = replace(earlier, chat_template=earlier.chat_template or request.chat_template)
        inputs, later = (self.tokenizer, request, earlier), self.laid_out
        return self.remember(
            "prefix", inputs, lambda: common_prefix(measure(self.tokenizer, earlier), later), _size(earlier)
        )

    def _notes(self) -> Iterator[Note]:
        yield from self.laid_out.notes
        for line in self.page.left_out.splitlines():
            said = Note(line.replace("{", "{{").replace("}", "}}"))
            yield Note(N_("When your request was read: {note}"), {"note": said}, "on_reading")


def _size(request: Request) -> int | None:
    length = len(str(request))
    return _SIZE_A_CHARACTER * length if length > _LONGEST_UNQUEUED else None
