"""From bytes to text."""

import codecs
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

import chardet

from tokenprism.errors import TokenprismError
from tokenprism.files import packing
from tokenprism.i18n import N_
from tokenprism.text.limits import MAX_CHARACTERS

_USUAL = ("utf-8", "gb18030", "cp950", "cp932", "cp1252", "utf-16")
# The others are here so that a Korean or Russian file is not taken for the nearest of the usual ones.
_DETECTED = (
    *_USUAL,
    *("ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32", "cp949", "euc-jp"),
    *("cp874", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
)
# A file that starts as ASCII may go on as UTF-8, and Windows writes Big5 as code page 950.
_READ_AS = {"ascii": "utf-8", "big5hkscs": "cp950"}
# A few words score low in any encoding, so a usual one need only be far ahead of the next.
_LEAST_CONFIDENCE, _LEAST_LEAD = 0.04, 2
# No encoding takes more than four bytes a character, or for its mark.
MOST_BYTES = 4 * (MAX_CHARACTERS + 1)
LONGEST_LINE = 16 * MAX_CHARACTERS
UNDECODED = "\udcff"
"""Half of a surrogate pair, which no valid bytes decode to."""
_CHUNK = 1 << 18
_LINES_FOR_EACH_DAMAGED = 3
_TOO_LONG = N_("{name} has more than {limit:,} characters, which is the limit. Split it up.")


class UnsureEncodingError(TokenprismError):
    """The user has to say which encoding a file is in."""

    def __init__(self, template: str, candidates: Iterable[str] = (), /, **values: str | int) -> None:
        super().__init__(template, **values)
        self.candidates = list(dict.fromkeys(candidates))
        """Python's names of the encodings to offer."""


def detect(head: bytes, name: str) -> str:
    guesses = chardet.detect_all(
        head.replace(b"\x1b[", b" ["),  # chardet takes a terminal's colour codes for binary data
        ignore_threshold=True,
        max_bytes=MOST_BYTES,
        compat_names=False,
        include_encodings=_DETECTED,
        no_match_encoding="utf-8",
    )
    if guesses[0]["encoding"] is None:
        if guesses[0]["mime_type"] != "application/octet-stream":
            raise TokenprismError(N_("{name} is not a text file. Save it as plain text in UTF-8."), name=name)
        template = N_(
            "{name} is not a text file, or is full of control codes. To read it, name its encoding."
        )
        raise UnsureEncodingError(template, _USUAL, name=name)
    names = [_READ_AS.get(str(guess["encoding"]), str(guess["encoding"])) for guess in guesses]
    # chardet lists UTF-8 only for bytes that are valid in it, which other encodings' bytes hardly ever are.
    if "utf-8" in names:
        return "utf-8"
    first, second, *_rest = [*(guess["confidence"] for guess in guesses), 0.0]
    leads = names[0] in _USUAL and first >= max(_LEAST_CONFIDENCE, _LEAST_LEAD * second)
    if first >= chardet.MINIMUM_THRESHOLD or leads:
        return names[0]
    template = N_("Could not tell which encoding {name} is in. Name its encoding, or save it as UTF-8.")
    raise UnsureEncodingError(template, [*_USUAL[1:-1], *names[:3]], name=name)


def exact_text(stream: BinaryIO, name: str, encoding: str | None = None) -> tuple[str, str]:
    """A file's whole text, line ends included, and the encoding that was used."""
    data = stream.read(MOST_BYTES + 1)
    if len(data) <= MOST_BYTES:
        data = packing.unpacked(io.BytesIO(data), name).read(MOST_BYTES + 1)
    packing.refuse_other_packing(data, name)
    if len(data) > MOST_BYTES:
        raise TokenprismError(_TOO_LONG, name=name, limit=MAX_CHARACTERS)
    encoding = encoding or detect(data, name)
    with _decoding(name, encoding) as errors:
        text = data.decode(encoding, errors).removeprefix("\ufeff")
    if len(text) > MAX_CHARACTERS:
        raise TokenprismError(_TOO_LONG, name=name, limit=MAX_CHARACTERS)
    return text, encoding


def detect_for_rows(head: bytes, name: str) -> str:
    """As `detect`, but a few damaged lines in UTF-8 do not put the other rows in doubt."""
    rows = head.decode(errors="strict-marked").split("\n")
    damaged = sum(UNDECODED in row for row in rows)
    if 0 < damaged < sum(not row.isascii() for row in rows) - damaged:
        return "utf-8"
    try:
        return detect(head, name)
    except UnsureEncodingError:
        if 0 < damaged * _LINES_FOR_EACH_DAMAGED <= len(rows) and b"\0" not in head:
            return "utf-8"
        raise


def lines(stream: BinaryIO, name: str, encoding: str) -> Iterator[str]:
    """A file's lines from its start, each with its own line end. A byte that does not fit is an error."""
    text = Text(stream, name, encoding)
    for number, line in enumerate(text.lines(), 1):
        if UNDECODED in line:
            raise text.undecodable(number)
        yield line


@dataclass(frozen=True)
class Text:
    """A file of any size, to be read from its start any number of times.

    Bytes that do not fit the encoding become `UNDECODED`, so that they spoil only their own row.
    """

    stream: BinaryIO
    name: str
    encoding: str

    def lines(self) -> Iterator[str]:
        """Each with its own line end."""
        with _decoding(self.name, self.encoding) as errors:
            self.stream.seek(0)
            reader = _Borrowing(self.stream, self.encoding, f"{errors}-marked", newline="")
            line = reader.readline(LONGEST_LINE).removeprefix("\ufeff")
            while line:
                if len(line) >= LONGEST_LINE - 1:
                    template = N_(
                        "{name} has a line of {limit:,} characters or more, so the rest could not be read. "
                        "Put each text on its own line."
                    )
                    raise TokenprismError(template, name=self.name, limit=LONGEST_LINE)
                yield line
                line = reader.readline(LONGEST_LINE)

    def chunks(self) -> Iterator[str]:
        """The text in parts of any length."""
        with _decoding(self.name, self.encoding) as errors:
            self.stream.seek(0)
            parts = iter(partial(getattr(self.stream, "read1", self.stream.read), _CHUNK), b"")
            chunks = codecs.iterdecode(parts, self.encoding, f"{errors}-marked")
            yield next(chunks, "").removeprefix("\ufeff")
            yield from chunks

    def start(self) -> str:
        """Enough to tell the format by. Empty only if the file is blank."""
        start = ""
        try:
            for chunk in self.chunks():
                start = start + chunk if start else chunk.lstrip()
                if len(start) >= MAX_CHARACTERS:
                    break
        except TokenprismError:
            if not start:
                raise
        return start

    def undecodable(self, row: int) -> UnsureEncodingError:
        template = N_(
            "Row {row:,} of {name} is not valid {encoding}. Name its encoding, or save it as UTF-8."
        )
        others = _other_encodings(self.encoding)
        return UnsureEncodingError(template, others, row=row, name=self.name, encoding=self.encoding)


class _Borrowing(io.TextIOWrapper):
    """Leaves the stream open, for the next pass over it."""

    def close(self) -> None:
        pass


def _gbk_euro(error: UnicodeError) -> tuple[str, int]:
    """Windows writes € in GBK as the byte 0x80, which Python's codec lacks."""
    if isinstance(error, UnicodeDecodeError) and error.object[error.start] == 0x80:
        return "€", error.start + 1
    raise error


def _marked(errors: str, error: UnicodeError) -> tuple[str | bytes, int]:
    assert isinstance(error, UnicodeDecodeError)
    try:
        return codecs.lookup_error(errors)(error)
    except UnicodeDecodeError:
        return UNDECODED, error.end


codecs.register_error("gbk-euro", _gbk_euro)
codecs.register_error("gbk-euro-marked", partial(_marked, "gbk-euro"))
codecs.register_error("strict-marked", partial(_marked, "strict"))


def _other_encodings(encoding: str) -> list[str]:
    return [other for other in (*_USUAL, "big5hkscs") if other != codecs.lookup(encoding).name]


@contextmanager
def _decoding(name: str, encoding: str) -> Iterator[str]:
    """The `errors` argument to decode with. Bytes that do not fit become a question."""
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        template = N_("{encoding} is not an encoding. Try utf-8, utf-16, gbk, big5, shift-jis or cp1252.")
        raise TokenprismError(template, encoding=encoding) from None
    codec = codecs.lookup(encoding).name
    try:
        yield "gbk-euro" if codec in ("gbk", "gb18030") else "strict"
    except UnicodeError:
        template = N_("{name} is not valid {encoding}. Name its encoding, or save it as UTF-8.")
        raise UnsureEncodingError(
            template, _other_encodings(encoding), name=name, encoding=encoding
        ) from None
