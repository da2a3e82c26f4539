"""An encoding as rows, CSV, JSON and the Python that repeats it."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from tokenprism.files.writing import csv_parts
from tokenprism.text.escaping import as_hex
from tokenprism.text.segments import utf8_offsets, utf16_offsets
from tokenprism.tokenizers.encoding import Encoding

JSON_FORMAT = 1
_ITEMS_AT_ONCE = 10_000
COLUMNS = ("position", "piece", "text", "id", "start", "end", "word", "bytes", "kind")
UNIT_COLUMNS = ("utf8_start", "utf8_end", "utf16_start", "utf16_end")
LONGEST_LITERAL = 2_000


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
    return csv_parts(columns, token_rows(encoding, 0, len(encoding.ids), units=units))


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
            yield (", " if start > 0 else "") + dump(list(islice(items, _ITEMS_AT_ONCE)))[1:-1]
        yield "]"
    yield ', "tokens": [\n'
    rows = _json_rows(encoding, units)
    for start in range(0, len(encoding.ids), _ITEMS_AT_ONCE):
        yield (",\n" if start > 0 else "") + ",\n".join(islice(rows, _ITEMS_AT_ONCE))
    yield "\n]}"


def _json_rows(encoding: Encoding, units: bool) -> Iterator[str]:
    """`token_rows` as JSON, in a fifth of the time: what tokens with one ID share is written once."""
    dump, shared = json.JSONEncoder(ensure_ascii=False).encode, {}
    if units or not encoding.tokenizer.has_offsets:
        yield from map(dump, token_rows(encoding, 0, len(encoding.ids), units=units))
        return
    places, words = iter(encoding.lazy_offsets), iter(encoding.lazy_word_ids)
    for span in encoding.spans_around(0, len(encoding.ids)):
        kind = encoding.span_kind(span)
        for position in span.tokens:
            key = encoding.ids[position], kind
            if key not in shared or key[0] == encoding.tokenizer.unknown_id:
                token = encoding.token(position, kind)
                before = dump({"piece": token.piece, "text": token.text, "id": token.id})[1:-1]
                shared[key] = before, dump({"bytes": as_hex(token.data), "kind": token.kind.value})[1:]
            (before, after), (start, end), word = shared[key], next(places) or ("null", "null"), next(words)
            place = f'"start": {start}, "end": {end}, "word": {"null" if word is None else word}'
            yield f'{{"position": {position}, {before}, {place}, {after}'


def python_snippet(encoding: Encoding, *, special_tokens: bool, split_special_tokens: bool) -> str:
    """A program that prints the same IDs. It reads a long text from `text.txt`."""
    setup, encode = encoding.tokenizer.python_lines(special_tokens, split_special_tokens)
    return f"{setup}\n\ntext = {python_text(encoding.text)}\n{encode}\nprint(ids)".lstrip()


def python_text(text: str) -> str:
    """A literal; or, for a long text, what reads it from `text.txt`."""
    if len(text) <= LONGEST_LITERAL:
        return repr(text)
    return 'open("text.txt", encoding="utf-8", newline="").read()'
