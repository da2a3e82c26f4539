"""`tokenprism count`."""

import json
from typing import Annotated

import typer

from tokenprism.cli.common import AsJson, File, FileEncoding, TokenizerName, load_with_progress
from tokenprism.cli.rows import Column, FileFormat, HeaderRow, Sheet, texts_of
from tokenprism.counting import add_up
from tokenprism.files.table import Reading
from tokenprism.view.render import percent


def count(
    tokenizer: TokenizerName = "gpt2",
    file: File = None,
    column: Column = None,
    encoding: FileEncoding = None,
    file_format: FileFormat = None,
    header_row: HeaderRow = None,
    sheet: Sheet = None,
    special_tokens: Annotated[bool, typer.Option(help="Count those that the tokenizer adds.")] = False,
    as_json: AsJson = False,
) -> None:
    """Count the tokens in a file of any size, with a text on each line or row. Blank ones are skipped."""
    with texts_of(file, Reading(file_format, encoding, column, header_row, sheet)) as texts:
        loaded = load_with_progress(tokenizer)
        total = add_up(loaded, texts(), special_tokens=special_tokens)
    if as_json:
        typer.echo(json.dumps({"tokenizer": loaded.name, **total.as_dict()}, ensure_ascii=False))
    else:
        typer.echo(
            f"rows: {total.rows:,} · tokens: {total.tokens:,} · characters: {total.characters:,}"
            f" · unknown: {percent(total.unknown_share)}"
        )
