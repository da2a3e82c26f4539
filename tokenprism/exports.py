"""An encoding as rows, CSV, JSON and the Python that repeats it."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from types import SimpleNamespace
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from tokenprism.counting import MOST_UNKNOWN, Lengths
from tokenprism.encoding import Encoding
from tokenprism.readable import as_hex, escaped
from tokenprism.segments import utf8_offsets, utf16_offsets

JSON_FORMAT = 1
_ITEMS_AT_ONCE = 10_000
COLUMNS = ("position", "piece", "text", "id", "start", "end", "word", "bytes", "kind")
UNIT_COLUMNS = ("utf8_start", "utf8_end", "utf16_start", "utf16_end")
LONGEST_LITERAL = 2_000

# What a spreadsheet would run as a formula, or turn into another number, a date or a truth value.
_NOT_KEPT_AS_TEXT = re.compile(
    r"\s*[=+\-@＝＋－＠].*|\s*(?:true|false)\s*|(?!(?:0|[1-9]\d{0,10})\Z)\s*[$.]?\d[\d.,:/%e+-]*\s*",
    re.IGNORECASE | re.DOTALL,
)


def token_rows(encoding: Encoding, first: int, last: int, *, units: bool = False) -> Iterator[dict[str, Any]]:
    """A row for each of tokens `first:last`; `units` adds offsets in UTF-8 and UTF-16."""
    scales = (utf8_offsets(encoding.text), utf16_offsets(encoding.text)) if units else ()
    for token in encoding.tokens(first, last):
        word = encoding.lazy_word_ids[token.position]
        values = (token.position, token.piece, token.text, token.id, token.start, token.end, word)
        row = dict(zip(COLUMNS, (*values, as_hex(token.data), token.kind.value), strict=True))
        in_units = (offset and int(scale[offset]) for scale in scales for offset in (token.start, token.end))
        yield row | dict(zip(UNIT_COLUMNS, in_units, strict=False))


def encoding_csv(encoding: Encoding, *, units: bool = False) -> Iterator[str]:
    columns = COLUMNS + UNIT_COLUMNS if units else COLUMNS
    return _csv_parts(columns, token_rows(encoding, 0, len(encoding.ids), units=units))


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


def counts_csv(
    rows: Sequence[tuple[int, str]],
    lengths: Mapping[str, Lengths],
    max_length: int,
    failures: Mapping[str, str],
) -> bytes:
    """Each text with its row in the user's file and its count under each tokenizer; then the totals.

    `failures` says why each of the other tokenizers has no counts.
    """
    columns = ["row", "text", *(f"{name} tokens" for name in (*lengths, *failures))]
    series, blanks = lengths.values(), [""] * len(failures)
    counts = [each.counts.tolist() for each in series]
    lost = f"over {MOST_UNKNOWN:.0%} of the text is unknown, so the counts are too low"
    summary: dict[str, list[object]] = {
        "total": [*(each.total.tokens for each in series), *blanks],
        "unknown share": [*(round(each.total.unknown_share, 4) for each in series), *blanks],
        f"rows over {max_length} with special tokens": [
            *(each.cut_by(max_length) for each in series),
            *blanks,
        ],
        "warning": [*(lost * each.total.loses_text for each in series), *failures.values()],
    }
    cells: Iterable[Sequence[object]] = chain(
        ((*row, *(each[at] for each in counts), *blanks) for at, row in enumerate(rows)),
        ((title, "", *values) for title, values in summary.items()),
    )
    return to_csv(columns, (dict(zip(columns, row, strict=True)) for row in cells))


def to_csv(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> bytes:
    return as_file(".csv", _csv_parts(columns, rows))


def _csv_parts(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """CSV for a spreadsheet. The byte order mark is what makes Excel read UTF-8."""
    line_of = csv.writer(SimpleNamespace(write=str)).writerow  # it returns what `write` does
    yield "\ufeff" + line_of(map(_inert, columns))
    yield from (line_of([_inert(row[column]) for column in columns]) for row in rows)


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    text = escaped(cell)
    return "'" + text if _NOT_KEPT_AS_TEXT.fullmatch(text) else text


def encoding_json(encoding: Encoding, *, units: bool = False) -> Iterator[str]:
    head = {
        "format": JSON_FORMAT,
        "tokenizer": encoding.tokenizer.name,
        "text": encoding.text,
        "count": len(encoding.ids),
        "unknown_share": encoding.unknown_share,
    }
    lists: dict[str, Iterator[object]] = {
        "ids": iter(encoding.ids),
        "pieces": map(encoding.tokenizer.piece, encoding.ids),
        "offsets": iter(encoding.lazy_offsets),
    }
    # A little at a time: millions of objects at once would take many times the size of their JSON.
    dump = json.JSONEncoder(ensure_ascii=False).encode
    yield dump(head)[:-1]
    for name, items in lists.items():
        yield f', "{name}": ['
        for start in range(0, len(encoding.ids), _ITEMS_AT_ONCE):
            yield ", " * (start > 0) + dump(list(islice(items, _ITEMS_AT_ONCE)))[1:-1]
        yield "]"
    yield ', "tokens": [\n'
    for row in token_rows(encoding, 0, len(encoding.ids), units=units):
        yield ",\n" * (row["position"] > 0) + dump(row)
    yield "\n]}"


def python_snippet(encoding: Encoding, *, special_tokens: bool, split_special_tokens: bool) -> str:
    """A program that prints the same IDs. It reads a long text from `text.txt`."""
    setup, encode = encoding.tokenizer.python_lines(special_tokens, split_special_tokens)
    return f"{setup}\n\ntext = {python_text(encoding.text)}\n{encode}\nprint(ids)".lstrip()


def python_text(text: str) -> str:
    """A literal; or, for a long text, what reads it from `text.txt`."""
    if len(text) <= LONGEST_LITERAL:
        return repr(text)
    return 'open("text.txt", encoding="utf-8", newline="").read()'
