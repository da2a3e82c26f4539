"""Read users' files."""

import chardet

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "gb18030", "big5", "cp932", "cp1252")


def decode_text(data: bytes, name: str, encoding: str | None = None) -> tuple[str, str]:
    """A file's exact text, line ends included, and the encoding that was used."""
    encoding = (
        encoding or chardet.detect(data, max_bytes=len(data) or 1, include_encodings=ENCODINGS)["encoding"]
    )
    if encoding is None:
        raise TokenprismError(N_("{name} is not a text file. Save it as plain text in UTF-8."), name=name)
    try:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    except LookupError:
        template = N_("{encoding} is not an encoding. Try utf-8, utf-16, gbk, big5, shift-jis or cp1252.")
        raise TokenprismError(template, encoding=encoding) from None
    except UnicodeError:
        template = N_("{name} is not valid {encoding}. Name its encoding, or save it as UTF-8.")
        raise TokenprismError(template, name=name, encoding=encoding) from None
