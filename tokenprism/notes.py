"""What was dropped, cut, guessed or swapped on the way to a result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from tokenprism.errors import shortened
from tokenprism.i18n import _
from tokenprism.text.amounts import percent

if TYPE_CHECKING:
    from tokenprism.tokenizers.mismatch import Mismatch

_MOST_LISTED, _LONGEST_LISTED = 6, 60


@dataclass(frozen=True)
class Note:
    """Worded when it is shown, so that each reader gets it in their language.

    >>> print(Note("{names} are {share} of it.", {"names": ("a", "b"), "share": 0.5}))
    “a”, “b” are 50.0% of it.
    """

    template: str
    values: Mapping[str, Any] = field(default_factory=dict)
    """A string came from outside and is quoted, a float is a share, and a tuple is listed."""
    kind: str = ""
    """A fixed word for programs."""
    warning: bool = False
    """Whether the model may get something other than what was meant."""
    option: str | None = None
    """The option that overrides a guess."""
    place: "Mismatch | None" = None
    """Where `AutoTokenizer` parts from the tokenizer's file."""

    @property
    def turns(self) -> tuple[int, ...]:
        """The chat's messages that the note is about, counted from 1."""
        return tuple(self.values.get("turns", ()))

    @property
    def names(self) -> tuple[str, ...]:
        """The keys or tokens that the note is about."""
        return tuple(self.values.get("names", ()))

    def message(self, quote: Callable[[str], str] = "“{}”".format) -> str:
        return _(self.template).format(**{key: _worded(value, quote) for key, value in self.values.items()})

    def __str__(self) -> str:
        return self.message()


def _worded(value: object, quote: Callable[[str], str]) -> object:
    match value:
        case str():
            return quote(shortened(value))
        case float():
            return percent(value)
        case Note():
            return value.message(quote)
        case tuple():
            items = (shortened(item, _LONGEST_LISTED) if isinstance(item, str) else item for item in value)
            distinct = list(dict.fromkeys(str(_worded(item, quote)) for item in items))
            listed, more = _(", ").join(distinct[:_MOST_LISTED]), len(distinct) - _MOST_LISTED
            return f"{listed} {_('and {count:,} more').format(count=more)}" if more > 0 else listed
    return value
