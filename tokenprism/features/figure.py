"""A finished figure. It holds only text and numbers, so anyone may be shown it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_, _
from tokenprism.view.base.prose import remark

MOST_STEPS = 40

Scalar = int | float | str
Value = Scalar | tuple[Scalar, ...]
"""A tuple has an item for each row, token or label."""


class Cuts(NamedTuple):
    """Where a text is cut into tokens."""

    text: str
    offsets: frozenset[int]
    between_tokens: frozenset[int]
    """The offsets of whitespace that is in no token. A cut before it and one after it are the same."""


class NextMerge(NamedTuple):
    """The merge that follows the figure's `step`."""

    before: str
    """HTML of the symbols as they stand."""
    pairs: Mapping[tuple[str, str], bool]
    """Neighbours, each with whether it could merge next. The order gives nothing away."""
    step: int


Mask = Sequence[Sequence[tuple[str, bool]]]
"""Rows of tokens, each with whether its mask is 1."""


@dataclass(frozen=True)
class Figure:
    made_by: str
    """The tokenizer's, model's or method's label; empty where the view names them itself."""
    html: str = ""
    """What stands above the steps."""
    values: Mapping[str, Value] = field(default_factory=dict)
    steps: Mapping[int, str] = field(default_factory=dict)
    """By consecutive numbers."""
    step: int = 0
    """The one that it opens on."""
    notes: str = ""
    """HTML of the result's notes."""
    cuts: Cuts | None = None
    next_merge: NextMerge | None = None
    mask: Mask | None = None
    counting: Mapping[str, str] = field(default_factory=dict)
    """By a value's name, what a student has to know to count as it does."""


def with_added(pieces: Iterable[str]) -> str:
    """For `counting`, where the tokenizer has added these."""
    message = _("Count the tokens that the tokenizer adds, too: {pieces}")
    return message.format(pieces=" ".join(added)) if (added := dict.fromkeys(pieces)) else ""


def steps_around(step: int, last: int) -> range:
    """The steps to draw, of those from 0 to `last`.

    >>> steps_around(1, 8), steps_around(100, 200), steps_around(200, 200)
    (range(0, 9), range(80, 121), range(160, 201))
    """
    first = max(min(step - MOST_STEPS // 2, last - MOST_STEPS), 0)
    return range(first, min(first + MOST_STEPS, last) + 1)


def steps_left_out(shown: range, last: int) -> str:
    if len(shown) > last:
        return ""
    message = _("Steps {first} to {last} of {total} are here. The full page has them all.")
    return remark(message, first=shown[0], last=shown[-1], total=last)


def tokens_left_out(shown: int, total: int) -> str:
    message = _("The first {shown:,} of {total:,} tokens are drawn.")
    return remark(message, shown=shown, total=total) if shown < total else ""


def no_figure(*tabs: str) -> TokenprismError:
    """For a tab that is none of these."""
    template = N_(
        "This tab cannot be a figure. Link to it instead, by leaving out the exclamation mark; or use one of "
        "the tabs {tabs}."
    )
    return TokenprismError(template, tabs=", ".join(tabs))
