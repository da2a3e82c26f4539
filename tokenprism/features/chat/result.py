"""From Chat's record to its result."""

from collections.abc import Iterator
from functools import cached_property

from tokenprism.features.chat import chat_tokens
from tokenprism.features.chat.applying import measure
from tokenprism.features.chat.estimate import Estimate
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

        length = len(str(request))
        size = _SIZE_A_CHARACTER * length if length > _LONGEST_UNQUEUED else None
        return self.remember("chat", (tokenizer, request), with_notes, size)

    def _notes(self) -> Iterator[Note]:
        yield from self.laid_out.notes
        for line in self.page.left_out.splitlines():
            said = Note(line.replace("{", "{{").replace("}", "}}"))
            yield Note(N_("When your request was read: {note}"), {"note": said}, "on_reading")
