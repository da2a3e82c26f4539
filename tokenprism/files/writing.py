"""Files that a visitor downloads: CSV that a spreadsheet reads as text, and zips."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from tokenprism.text.escaping import escaped

# What a spreadsheet would run as a formula, or turn into another number, a date or a truth value.
_NOT_KEPT_AS_TEXT = re.compile(
    r"\s*[=+\-@＝＋－＠].*|\s*(?:true|false)\s*|(?!(?:0|[1-9]\d{0,10})\Z)\s*[$.]?\d[\d.,:/%e+-]*\s*",
    re.IGNORECASE | re.DOTALL,
)


def as_file(name: str, parts: Iterable[str]) -> bytes:
    """Under a name such as `tokens.json.zip` the text is packed as it comes, and never held whole."""
    if not name.endswith(".zip"):
        return b"".join(map(str.encode, parts))
    out = io.BytesIO()
    with (
        ZipFile(out, "w", ZIP_DEFLATED, compresslevel=3) as archive,
        io.TextIOWrapper(archive.open(name.removesuffix(".zip"), "w"), "utf-8", newline="") as file,
    ):
        file.writelines(parts)
    return out.getvalue()


def to_csv(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> bytes:
    return as_file(".csv", csv_parts(columns, rows))


def csv_parts(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """CSV for a spreadsheet. The byte order mark is what makes Excel read UTF-8."""
    line_of = csv.writer(SimpleNamespace(write=str)).writerow  # it returns what `write` does
    yield "\ufeff" + line_of(map(_inert, columns))
    yield from (line_of([_inert(row[column]) for column in columns]) for row in rows)


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = escaped(cell)
    return "'" + text if _NOT_KEPT_AS_TEXT.fullmatch(text) else text
