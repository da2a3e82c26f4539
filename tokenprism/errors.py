"""Failures that a user can mend."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tokenprism.i18n import _

_LONGEST_VALUE = 200


class TokenprismError(Exception):
    """An expected failure. Its message names the cause and the remedy."""

    def __init__(self, template: str, /, **values: str | int) -> None:
        super().__init__(template)
        self.template = template
        self.values = values

    def message(self, quote: Callable[[str], str] = "“{}”".format) -> str:
        """The message in the reader's language, with `quote` around text that came from outside."""
        shown = {
            key: value if isinstance(value, int) else quote(shortened(value))
            for key, value in self.values.items()
        }
        return _(self.template).format(**shown)

    def __str__(self) -> str:
        return self.message()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.message()!r})"


class NetworkError(TokenprismError):
    """A download was needed and could not be made."""


class NotFoundError(TokenprismError):
    """Nothing has that name."""


class NotTextError(TokenprismError):
    """The file is binary, or an archive."""


class GatedError(TokenprismError):
    """The repository exists, but this user may not read it."""


@contextmanager
def library_failure(template: str, /, **values: str | int) -> Iterator[None]:
    """Report what a Rust library raises, as the template's `{reason}`.

    Those libraries raise bare `Exception`, and their panics derive from `BaseException` alone.
    """
    try:
        yield
    except BaseException as error:
        failed = isinstance(error, Exception) or type(error).__name__ == "PanicException"
        if isinstance(error, TokenprismError) or not failed:
            raise
        raise TokenprismError(template, reason=str(error), **values) from error


def shortened(value: str, longest: int = _LONGEST_VALUE) -> str:
    value = value.encode(errors="backslashreplace").decode()
    return value if len(value) <= longest else value[:longest] + "…"
