"""All that one browser tab has chosen, as the text that the tab's own storage keeps.

Storage has an item for each field that was set, under the field's key, and `format`. The server and the
browser each write their own changes: an editor stores what is typed into it, so that no key is lost while
the server is out of reach. One turn of a chat is typed under `chat.messages.N`, until the server next
writes the whole chat. The item `undo` is a JSON object of what replacements took away; typing removes it.
"""

import threading
from collections.abc import Mapping
from typing import Any, TypeVar

from tokenprism.features.chat.messages import as_json, edited, text_of
from tokenprism.features.chat.parts import parsed_if_json
from tokenprism.features.chat.record import Chat
from tokenprism.features.pages import RECORDS
from tokenprism.records.fields import Field
from tokenprism.records.record import Link, Record
from tokenprism.serving.visitor import Visitor

FORMAT = "1"
_UNDO = "undo"
_MOST_UNDOS = 10
R = TypeVar("R", bound=Record)
Changes = Mapping[str, str | None]

_KEYS = {field.key for record in (RECORDS | {Visitor.stem: Visitor}).values() for field in record.fields()}
_FOLLOWERS = {
    (getattr(record, name).key, field.key)
    for record in RECORDS.values()
    for field in record.fields()
    for name in field.follows
}


def turn_key(number: int) -> str:
    return f"{Chat.messages.key}.{number}"


class Choices:
    """The page's thread and the keystroke route share it."""

    def __init__(self) -> None:
        self._written: dict[str, str] = {}
        self.lock = threading.RLock()
        self.serial = 0
        """Counts the changes that were not typed."""
        self.edits = 0
        """Counts what is typed, which can arrive while a page is being drawn."""
        self._to_store: dict[str, tuple[int, str | None]] = {}
        self.language = "en"
        """Of the examples, until the visitor chooses one."""
        self.unavailable: set[Field[Any]] = set()
        """Suggested fields that keep their English default, since what they suggest cannot be loaded."""
        self.undos: list[Changes] = []
        """What takes back each replacement since the visitor's own last change, oldest first."""

    def read(self, record: type[R]) -> R:
        with self.lock:
            usual = {each.key: each.write(each.default) for each in self.unavailable & {*record.fields()}}
            return record(usual | self._written, self.language)

    def value(self, field: Field[Any]) -> Any:
        with self.lock:
            return field.value_in(self._written, self._language_of(field))

    def example(self, field: Field[Any]) -> Any:
        """What a field holds until it is set."""
        return field.default_in(self._language_of(field))

    def _language_of(self, field: Field[Any]) -> str:
        return "en" if field in self.unavailable else Record.lang.value_in(self._written) or self.language

    def set(self, values: Mapping[Field[Any], Any]) -> None:
        """What the visitor has chosen. None is a field's default."""
        self._apply(_as_text(values))
        self._offer([])

    def note(self, values: Mapping[Field[Any], Any]) -> None:
        """What the page has worked out. Unlike `set`, it resets no field that follows these."""
        with self.lock:
            self._write(_as_text(values))

    def replace(self, values: Mapping[Field[Any], Any]) -> None:
        """As `set`, for an example or a file that takes the place of the visitor's work. It can be undone."""
        self.follow(_as_text(values))

    def follow(self, changes: Changes) -> None:
        """As `replace`, for what a link sets."""
        if lost := self._apply(changes):
            self._offer([*self.undos, lost])

    def open(self, link: Link, *, names_language: bool) -> None:
        """Follow a link. What it leaves out is the English example, in whatever language it is opened.

        That is because a step, or a token's place, means nothing in another example. Only a link that
        names its language leaves the lasting fields, such as the text, to that language.
        """
        with self.lock:
            self.follow(link.changes)
            for field in link.examples:
                by_language = field.lasting and names_language and not field.suggested
                if field.key not in self._written and not by_language and self.value(field) != field.default:
                    self.note({field: field.default})

    def reset(self, record: type[Record]) -> None:
        """Back to a page's example, on the tab that is open."""
        self.replace({field: None for field in record.own_fields() if field.name != "tab"})

    def undo(self) -> None:
        with self.lock:
            if self.undos:
                self._write(self.undos[-1])
                self._offer(self.undos[:-1])

    def text(self, key: str) -> str | None:
        """What an editor shows; None for its example."""
        with self.lock:
            if (turn := _turn_of(key)) is None:
                return self._written.get(key)
            messages = self.value(Chat.messages)
            return text_of(messages[turn]) if turn < len(messages) else None

    def enter(self, key: str, text: str) -> None:
        """What was typed into an editor, which has stored it already."""
        with self.lock:
            self.edits += 1
            if (turn := _turn_of(key)) is None:
                self._written[key] = text
                self._to_store.pop(key, None)
            elif turn < len(messages := list(self.value(Chat.messages))):
                messages[turn] = edited(messages[turn], messages[turn]["role"], text)
                self._written[Chat.messages.key] = Chat.messages.write(messages)
            self._offer([])

    def restore(self, stored: Mapping[str, object]) -> None:
        """Take what the browser kept, except where something newer has been chosen."""
        if stored.get("format") != FORMAT:
            return
        with self.lock:
            newer = {*self._written, *self._to_store}
            for key, text in sorted(stored.items()):  # so a chat comes before its turns
                owner = key if _turn_of(key) is None else Chat.messages.key
                if isinstance(text, str) and owner in _KEYS and owner not in newer:
                    self.enter(key, text)
            if not newer and isinstance(lost := parsed_if_json(stored.get(_UNDO)), dict):
                lost = {k: text for k, text in lost.items() if k in _KEYS and isinstance(text, str | None)}
                self.undos = [lost] if lost else []

    def to_store(self) -> list[tuple[int, str, str | None]]:
        """The server's changes, numbered so that the browser stores each once. None removes an item."""
        with self.lock:
            return sorted((serial, key, text) for key, (serial, text) in self._to_store.items())

    def _offer(self, undos: list[Changes]) -> None:
        """The oldest step holds the visitor's own work, so steps are joined and never dropped."""
        with self.lock:
            if undos != self.undos:
                self.undos = [_joined(undos[:2]), *undos[2:]] if len(undos) > _MOST_UNDOS else undos
                self._send(_UNDO, as_json(_joined(undos)) if undos else None)

    def _apply(self, changes: Changes) -> Changes:
        """Gives what would undo it, if it replaced anything that the visitor had set."""
        with self.lock:
            changed = {key for key, text in changes.items() if self._written.get(key) != text}
            changes = {follower: None for key, follower in _FOLLOWERS if key in changed} | dict(changes)
            before = {key: old for key in changes if (old := self._written.get(key)) != changes[key]}
            self._write(changes)
        return before if any(old is not None for old in before.values()) else {}

    def _write(self, changes: Changes) -> None:
        for key, text in changes.items():
            if self._written.get(key) == text:
                continue
            if text is None:
                del self._written[key]
            else:
                self._written[key] = text
            self._send(key, text)

    def _send(self, key: str, text: str | None) -> None:
        self.serial += 1
        self._to_store[key] = (self.serial, text)


def _joined(undos: list[Changes]) -> Changes:
    return {key: text for undo in reversed(undos) for key, text in undo.items()}


def _as_text(values: Mapping[Field[Any], Any]) -> Changes:
    return {field.key: None if value is None else field.write(value) for field, value in values.items()}


def _turn_of(key: str) -> int | None:
    owner, _dot, number = key.rpartition(".")
    return int(number) if owner == Chat.messages.key and number.isdecimal() and len(number) < 6 else None
