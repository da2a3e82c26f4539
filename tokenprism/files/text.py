"""From bytes to text."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

import chardet

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_
from tokenprism.tokenizer import MAX_CHARACTERS

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp932", "cp1252")
# No encoding takes more than four bytes a character, or for its mark.
MOST_BYTES = 4 * (MAX_CHARACTERS + 1)
_LONGEST_LINE = 16 * MAX_CHARACTERS
_TOO_LONG = N_("{name} has more than {limit:,} characters, which is the limit. Split it up.")


def detect(head: bytes, name: str) -> str:
    encoding = chardet.detect(head, max_bytes=MOST_BYTES, include_encodings=ENCODINGS)["encoding"]
    if encoding is None:
        raise TokenprismError(N_("{name} is not a text file. Save it as plain text in UTF-8."), name=name)
    return str(encoding)


def exact_text(stream: BinaryIO, name: str, encoding: str | None = None) -> tuple[str, str]:
    """A file's whole text, line ends included, and the encoding that was used."""
    data = stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise TokenprismError(_TOO_LONG, name=name, limit=MAX_CHARACTERS)
    encoding = encoding or detect(data, name)
    with _decoding(name, encoding):
        text = data.decode(encoding).removeprefix("\ufeff")
    if len(text) > MAX_CHARACTERS:
        raise TokenprismError(_TOO_LONG, name=name, limit=MAX_CHARACTERS)
    return text, encoding


def lines(stream: BinaryIO, name: str, encoding: str) -> Iterator[str]:
    """A file's lines from its start, each with its own line end."""
    stream.seek(0)
    with _decoding(name, encoding):
        reader = _Borrowing(stream, encoding, newline="")
        line = reader.readline(_LONGEST_LINE).removeprefix("\ufeff")
        while line:
            if len(line) >= _LONGEST_LINE - 1:
                template = N_(
                    "{name} has a line of {limit:,} characters or more. Put each text on its own line."
                )
                raise TokenprismError(template, name=name, limit=_LONGEST_LINE)
            yield line
            line = reader.readline(_LONGEST_LINE)


class _Borrowing(io.TextIOWrapper):
    """Leaves the stream open, for the next pass over it."""

    def close(self) -> None:
        pass


@contextmanager
def _decoding(name: str, encoding: str) -> Iterator[None]:
    try:
        yield
    except LookupError:
        template = N_("{encoding} is not an encoding. Try utf-8, utf-16, gbk, big5, shift-jis or cp1252.")
        raise TokenprismError(template, encoding=encoding) from None
    except UnicodeError:
        template = N_("{name} is not valid {encoding}. Name its encoding, or save it as UTF-8.")
        raise TokenprismError(template, name=name, encoding=encoding) from None
