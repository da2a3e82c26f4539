"""The server's end of the live editor: one visitor's text, and how to draw it.

A keystroke is posted to `ROUTE` and not sent through Streamlit, because any rerun, even of a
fragment, makes the browser render every widget on the page several times over. `channel.js`
is the other end.

The browser owns the text while the visitor types. Where anything else changes the record's text, the
server raises `revision`, and ignores messages written before that.
"""

import asyncio
import json
import math
import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from typing import Any
from weakref import WeakValueDictionary

from starlette import requests, responses, routing
from starlette.concurrency import run_in_threadpool

from components.shell.assets import render
from tokenprism.errors import TokenprismError
from tokenprism.i18n import language
from tokenprism.serving.choices import Choices
from tokenprism.text.limits import MAX_CHARACTERS

LONGEST_SENT = 3 * MAX_CHARACTERS
"""A text over the limit still comes here, to be refused and kept. A longer one could close the socket."""
# JSON writes a character in at most six bytes.
_MOST_BYTES = 6 * LONGEST_SENT + 1_000
_SHORTEST_PAUSE_MS = 250
_LONGEST_IN_TURN = 4_000
_in_turn = ThreadPoolExecutor(1)


@dataclass(frozen=True)
class Message:
    """What the browser sends."""

    number: int = 0
    revision: int = -1
    text: str = ""
    caret: int = 0
    goto: int | None = None
    copy: bool = False

    def __post_init__(self) -> None:
        for field in fields(self):
            if not isinstance(getattr(self, field.name), field.type):  # type: ignore[arg-type]
                raise TypeError(field.name)


@dataclass(frozen=True)
class Request:
    """What a page is asked to draw."""

    text: str
    caret: int
    goto: int | None
    """Where the visitor has paged to. None follows the caret."""
    first: int
    """Where the window on screen starts."""
    wants_copy: bool
    typing: bool
    """More keys may follow, so slow extras can wait for the pause."""

    def window_start(self, at_caret: int, size: int) -> int:
        """Stay put while the caret is in view, and centre on it when it leaves."""
        if self.goto is not None:
            return self.goto
        return self.first if self.first <= at_caret < self.first + size - 1 else at_caret - size // 2


@dataclass(frozen=True)
class Panel:
    html: str
    first: int = 0
    copy: str | None = None
    """For the clipboard, in answer to `Request.wants_copy`."""


Draw = Callable[[Request], Panel]
"""Runs outside Streamlit, so it may use neither `st` nor the session's state."""


def note(message: str) -> Panel:
    """A panel with nothing to draw."""
    return Panel(render("editor/note.html", message=message))


class EditorText:
    """Lives in a visitor's session and ends with it. Only that visitor's browser knows its key."""

    def __init__(self, choices: Choices, field: str, usual: str) -> None:
        """`field` is the text's key in `choices`, and `usual` what is shown while that holds none."""
        self.key = secrets.token_urlsafe()
        self._choices, self._field, self._usual = choices, field, usual
        self.text = self._recorded()
        self._draw: Draw = lambda request: Panel("")
        self._language = "en"
        self._message = Message()
        self._revision = self._serial = self._first = 0
        self.typed_at = -math.inf
        self._lock = threading.RLock()
        with _registry_lock:
            _by_key[self.key] = self

    def _recorded(self) -> str:
        text = self._choices.text(self._field)
        return self._usual if text is None else text

    def _follow_record(self) -> None:
        if (text := self._recorded()) != self.text:
            self.text = text
            self._revision += 1

    def whole(self, sent: dict[str, Any]) -> Message:
        """With `keep`, the text replaces only the middle of that in message number `after`.

        `keep` says how many UTF-16 units stay at each end.
        """
        if (keep := sent.pop("keep", None)) is not None:
            last, (head, tail) = self._message, keep
            if sent.pop("after") != last.number:
                raise ValueError("an edit of another text")
            old, new = (text.encode("utf-16-le", "surrogatepass") for text in (last.text, sent["text"]))
            edited = old[: 2 * head] + new + old[len(old) - 2 * tail :]
            if len(edited) > 2 * LONGEST_SENT:
                raise ValueError("too long")
            sent["text"] = edited.decode("utf-16-le", "surrogatepass")
        return Message(**sent)

    def hear(self, message: Message) -> None:
        # Otherwise a click could replace the text between the look at the record and the write.
        with self._lock, self._choices.lock:
            self._follow_record()
            if message.number <= self._message.number:
                return
            self._message = message
            if message.revision >= self._revision:
                if message.text != self.text:
                    self._choices.enter(self._field, message.text)
                self.text, self._revision = message.text, message.revision

    def show(self, draw: Draw, usual: str) -> dict[str, Any]:
        """Draw with `draw` from now on."""
        with self._lock:
            self._draw, self._language, self._usual = draw, language.get(), usual
            self._follow_record()
            return self._answer(typing=False)

    def reply(self, message: Message) -> dict[str, Any]:
        with self._lock:
            language.set(self._language)
            self.hear(message)
            self.typed_at = time.monotonic()
            return self._answer(typing=True)

    def _answer(self, *, typing: bool) -> dict[str, Any]:
        current = self._message.revision == self._revision
        asked = self._message if current else Message()
        try:
            caret = min(max(asked.caret, 0), len(self.text))
            panel = self._draw(Request(self.text, caret, asked.goto, self._first, asked.copy, typing))
        except TokenprismError as error:
            panel = Panel(render("editor/refusal.html", message=str(error)))
        self._first = panel.first
        self._serial += 1
        return {
            "serial": self._serial,
            "answers": self._message.number,
            "revision": self._revision,
            # Sent only to a browser that lacks it: it may be megabytes.
            "text": None if current else self.text,
            "html": panel.html,
            "copy": panel.copy,
            "pause": _pause_ms() if panel.html else _SHORTEST_PAUSE_MS,
        }


_by_key: WeakValueDictionary[str, EditorText] = WeakValueDictionary()
_registry_lock = threading.Lock()


def _pause_ms() -> int:
    """How long to wait after a key before the page reruns.

    A rerun costs several keystrokes' time, so when a class is typing, the rest of the page waits longer.
    """
    with _registry_lock:
        typing = sum(time.monotonic() - held.typed_at < 3 for held in _by_key.values())
    return min(max(_SHORTEST_PAUSE_MS, 125 * typing), 2_000)


async def _keystroke(request: requests.Request) -> responses.Response:
    held = _by_key.get(request.headers.get("x-editor", ""))
    if held is None:
        return responses.Response(status_code=404)
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > _MOST_BYTES:
                return responses.Response(status_code=413)
        message = held.whole(json.loads(body))
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, requests.ClientDisconnect):
        return responses.Response(status_code=400)
    # Short texts share one thread, since Python's global lock makes several only slow each other.
    # A long one gets a thread of its own, so that it does not hold them up.
    if max(len(message.text), len(held.text)) <= _LONGEST_IN_TURN:
        answer = await asyncio.wrap_future(_in_turn.submit(held.reply, message))
    else:
        answer = await run_in_threadpool(held.reply, message)
    return responses.Response(json.dumps(answer), media_type="application/json")


# Under any prefix, since Streamlit has not read `server.baseUrlPath` when the routes are made.
ROUTE = routing.Route("/{base:path}_tokenprism/keystroke", _keystroke, methods=["POST"])
