"""From samples to their tokens and loss masks, many at a time.

Templates run in their workers and `tokenizers` on its own threads, so a few threads that call `prepare`
keep every core busy.
"""

import threading
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cache, cached_property
from itertools import accumulate, groupby
from typing import Any, NamedTuple

from tokenprism.errors import TokenprismError
from tokenprism.features.chat.controls import control_ids
from tokenprism.features.chat.forms import as_transformers_passes
from tokenprism.features.chat.framing import TOOL_CHAT, framing_of
from tokenprism.features.chat.layout import accepted
from tokenprism.features.chat.many_masks import Masks
from tokenprism.features.chat.messages import Request, as_json
from tokenprism.features.chat.templates import (
    NoTemplateError,
    RefusalError,
    Rendering,
    Template,
    started,
    template_of,
)
from tokenprism.features.dataset.faults import Inspector, Tokens
from tokenprism.features.dataset.samples import Dialogue, Ids, Sample, Text
from tokenprism.i18n import N_
from tokenprism.text.limits import check_text
from tokenprism.tokenizers.encoding import Encoding
from tokenprism.tokenizers.model_settings import IGNORED
from tokenprism.tokenizers.tokenizer import Tokenizer

_NO_TEMPLATE = N_(
    "These rows are chats, and {name} has no chat template to lay them out. Pick the tokenizer of the chat "
    "model, or give a template."
)


class Prepared(NamedTuple):
    sample: Sample
    encoding: Encoding | None = None
    rendering: Rendering | None = None


class Tokenizing(ExitStack):
    """Its workers end with the `with` block."""

    def __init__(self, tokenizer: Tokenizer, chat_template: str | None = None) -> None:
        super().__init__()
        self.tokenizer, self._chat_template = tokenizer, chat_template
        self._workers: dict[tuple[int, str], Template] = {}
        self._bytes_of = cache(tokenizer.token_bytes)
        self._masks: dict[tuple[str, str], Masks] = {}

    @cached_property
    def inspector(self) -> Inspector:
        own = self.tokenizer.chat_settings.chat_template
        return Inspector(self.tokenizer, control_ids(self.tokenizer, self._chat_template or own or ""))

    def prepare(self, samples: Sequence[Sample]) -> list[Prepared | TokenprismError]:
        """The slow part, which threads may do side by side. A sample that fails gives its error."""
        done: list[Prepared | TokenprismError] = list(map(Prepared, samples))
        chats = [(at, sample) for at, sample in enumerate(samples) if isinstance(sample, Dialogue)]
        for source in {self._source(chat.request.tools is not None) for _at, chat in chats}:
            own = [(at, chat) for at, chat in chats if self._source(chat.request.tools is not None) == source]
            for (at, _chat), each in zip(own, self._render(source, [chat for _at, chat in own]), strict=True):
                done[at] = each

        # A template writes its own start token; adding special tokens would double it.
        texts: dict[bool, dict[int, str]] = {True: {}, False: {}}
        for at, each in enumerate(done):
            if isinstance(each, Prepared) and isinstance(
                written := each.rendering or each.sample, Rendering | Text
            ):
                try:
                    check_text(written.text)
                    texts[each.rendering is None][at] = written.text
                except TokenprismError as error:
                    done[at] = error
        for special, some in texts.items():
            encodings = self.tokenizer.encode_all(list(some.values()), special_tokens=special)
            for at, encoding in zip(some, encodings, strict=True):
                if isinstance(each := done[at], Prepared):
                    done[at] = Prepared(each.sample, encoding, each.rendering)
        return done

    def finish(self, prepared: Prepared | TokenprismError) -> Tokens:
        if isinstance(prepared, TokenprismError):
            raise prepared
        sample, encoding, rendering = prepared
        if isinstance(sample, Ids):
            return self._from_ids(sample)
        assert encoding
        ids = encoding.ids
        if isinstance(sample, Text):
            answer = range(sample.answer_at or 0, len(sample.text) + 1)
            start = 0 if sample.answer_at is None else encoding.tokens_in(answer).start
            return Tokens(sample, ids, ([(start, len(ids))] if start < len(ids) else []), encoding)
        assert rendering
        mask = self._masks_for(sample.request).of(sample.request, rendering, encoding, sample.first)
        runs = self._tokens_in(encoding, mask.spans or [])
        trained = (
            None if mask.spans is None else [(run.start, run.stop) for run in runs if run.start < run.stop]
        )
        return Tokens(sample, ids, trained, encoding, mask.dropped)

    def _tokens_in(self, encoding: Encoding, spans: list[range]) -> list[slice]:
        """Where the tokens' bytes are the text's, counting them is far quicker than placing every token."""
        text, parts = encoding.text, list(map(self._bytes_of, encoding.ids))
        if b"".join(parts) != text.encode():
            return list(map(encoding.tokens_in, spans))
        edges = [0, *accumulate(map(len, parts))]
        return [
            slice(
                bisect_right(edges, len(text[: span.start].encode())) - 1,
                bisect_left(edges, len(text[: span.stop].encode())),
            )
            for span in spans
            if span
        ]

    def _from_ids(self, sample: Ids) -> Tokens:
        self.tokenizer.check_ids(sample.ids)
        runs, at = [], 0
        for is_masked, labels in groupby(sample.labels, IGNORED.__eq__):
            start, at = at, at + len(list(labels))
            runs += [(start, at)] if not is_masked else []
        return Tokens(sample, sample.ids, runs)

    def _source(self, with_tools: bool) -> str:
        try:
            return template_of(
                self.tokenizer, Request([], [] if with_tools else None, {}, False, self._chat_template)
            )
        except NoTemplateError:
            raise NoTemplateError(_NO_TEMPLATE, name=self.tokenizer.name) from None

    def _worker(self, source: str) -> Template:
        """The calling thread's own."""
        key = (threading.get_ident(), source)
        if key not in self._workers:
            self._workers[key] = self.enter_context(started(self.tokenizer, source))
        self._workers[key].renew()
        return self._workers[key]

    def _masks_for(self, request: Request) -> Masks:
        source = self._source(request.tools is not None)
        key = (source, as_json(request.variables) if request.variables else "")
        if key not in self._masks:
            framing = framing_of(self._worker(source), request)
            self._masks[key] = Masks(lambda: self._worker(source), framing, self.inspector.controls)
        return self._masks[key]

    def _render(self, source: str, chats: list[Dialogue]) -> list[Prepared | TokenprismError]:
        beside_calls = self._content_beside_calls(source)
        requests = [as_transformers_passes(chat.request) for chat in chats]
        for message in (message for request in requests for message in request.messages):
            if "tool_calls" in message and "content" not in message:
                message.update(beside_calls)
        done: list[Prepared | TokenprismError] = []
        for chat, request, rendering in zip(
            chats, requests, self._worker(source).render_all(requests), strict=True
        ):
            try:
                if isinstance(rendering, RefusalError):
                    request, rendering = accepted(self._worker(source), request)
                done.append(Prepared(Dialogue(request, chat.first), None, rendering))
            except RefusalError as error:
                done.append(error)
        return done

    def _content_beside_calls(self, source: str) -> dict[str, Any]:
        """Many templates refuse a call without content. Asking once spares each such row a second try."""
        try:
            taken, _rendering = accepted(self._worker(source), Request(TOOL_CHAT))
        except RefusalError:
            return {}
        return {key: value for key, value in taken.messages[1].items() if key == "content"}
