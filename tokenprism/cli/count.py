"""`tokenprism count`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from tokenprism.cli.common import (
    DEFAULT_TOKENIZER,
    AsJson,
    File,
    FileEncoding,
    Pattern,
    TokenizerName,
    emit,
    load_named,
)
from tokenprism.cli.rows import Column, FileFormat, HeaderRow, Sheet, reading_of, texts_of
from tokenprism.text.amounts import percent
from tokenprism.tokenizers.counting import add_up


def count(
    path: Annotated[Path | None, typer.Argument(help="The file. Default: standard input.")] = None,
    tokenizer: TokenizerName = DEFAULT_TOKENIZER,
    file: File = None,
    column: Column = None,
    encoding: FileEncoding = None,
    file_format: FileFormat = None,
    header_row: HeaderRow = None,
    sheet: Sheet = None,
    special_tokens: Annotated[bool, typer.Option(help="Count those that the tokenizer adds.")] = False,
    pattern: Pattern = None,
    as_json: AsJson = False,
) -> None:
    """Count the tokens in a file of any size, with a text on each line or row. Blank ones are skipped."""
    reading = reading_of(file_format, encoding, column, header_row, sheet)
    with texts_of([path, *(file or ())] if path else file, reading, measuring=True) as texts:
        loaded = load_named(tokenizer, pattern)
        total = add_up(loaded, texts(), special_tokens=special_tokens)
    if as_json:
        emit(json.dumps({"tokenizer": loaded.name, **total.as_dict()}, ensure_ascii=False))
    else:
        emit(
            f"rows: {total.rows:,} · tokens: {total.tokens:,} · characters: {total.characters:,}"
            f" · unknown: {percent(total.unknown_share)}"
        )
