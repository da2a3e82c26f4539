"""Which texts are taken at all."""

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_

MAX_CHARACTERS = 1_000_000


TOO_LONG = N_("The text has {length:,} characters, and the limit is {limit:,}. Shorten it or split it up.")


def check_text(text: str, limit: int = MAX_CHARACTERS) -> None:
    """Refuse what no back end should be given."""
    if not isinstance(text, str):
        raise TypeError(f"text must be str, not {type(text).__name__}")
    if len(text) > limit:
        raise TokenprismError(TOO_LONG, length=len(text), limit=limit)
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise TokenprismError(
            N_("Offset {offset:,} holds {code}, half of a surrogate pair. Delete it or type it again."),
            offset=error.start,
            code=f"U+{ord(text[error.start]):04X}",
        ) from None
