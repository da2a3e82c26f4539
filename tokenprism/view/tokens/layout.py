"""An encoding's window as plain data: lines of chips, each a span with its tokens."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from tokenprism.tokenizers.encoding import Encoding, Kind, Span, Token
from tokenprism.view.base import direction

_MOST_BLANK_LINES = 3
_DEEPEST_INDENT = 40


class Show(StrEnum):
    TEXT = "text"
    PIECES = "pieces"
    IDS = "ids"
    BYTES = "bytes"


class Mark(NamedTuple):
    """What a page has to say about a token, in place of its colour and perhaps its ID."""

    look: str = ""
    """A class of the style sheet."""
    strength: float | None = None
    """From 0 to 1, for a look that has depth."""
    caption: str | None = None
    details: str = ""
    """What its tooltip says first."""


TEMPLATE = Mark("tp-template")


@dataclass(slots=True)
class Chip:
    span: Span
    kind: Kind
    tokens: list[Token]
    """Those of the span's tokens that lie in the window."""
    number: int
    """Counts the chips that have tokens, so that colours alternate."""
    level: int = 0
    joins_before: bool = False
    joins_after: bool = False

    def mark(self, marks: Mapping[int, Mark]) -> Mark | None:
        """The first of its tokens' strongest marks."""
        own = [marks[token.position] for token in self.tokens if token.position in marks]
        return max(own, key=lambda mark: mark.strength or 0, default=None)


@dataclass(slots=True)
class Line:
    indent: int = 0
    """Whitespace that starts this line but belongs to a token on an earlier one."""
    right_to_left: bool = False
    chips: list[Chip] = field(default_factory=list)


def lay_out(encoding: Encoding, window: range) -> list[Line]:
    lines, number = [Line()], 0
    for span in encoding.spans_around(window.start, window.stop):
        kind = encoding.span_kind(span)
        tokens = [encoding.token(position, kind) for position in span.tokens if position in window]
        lines[-1].chips.append(Chip(span, kind, tokens, number))
        number += bool(tokens)
        if breaks := span.text.count("\n"):
            tail = span.text.rpartition("\n")[2].expandtabs(4)
            lines += [Line() for _ in range(min(breaks - 1, _MOST_BLANK_LINES))]
            lines.append(Line(indent=0 if tail.strip() else min(len(tail), _DEEPEST_INDENT)))
    while lines and not lines[-1].chips:
        lines.pop()
    for line in filter(lambda line: line.chips, lines):
        texts = [chip.span.text for chip in line.chips]
        line.right_to_left = direction.order(line.chips, texts, encoding.text, line.chips[0].span.start)
    return lines


def window_at(count: int, first: int, size: int) -> range:
    """Up to `size` of `count` items from `first`.

    The last window may be short. That leaves room to type at the end without moving every chip.
    """
    first = max(0, min(first, count - size // 4)) if count > size else 0
    return range(first, min(first + size, count))
