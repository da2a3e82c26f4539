"""`tokenprism count`."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer

from tokenprism.cli.common import (
    DEFAULT_TOKENIZER,
    AsJson,
    FileEncoding,
    Pattern,
    TokenizerName,
    emit,
    load_named,
    mention,
    mention_notes,
    opened,
    progress_bar,
)
from tokenprism.cli.rows import Column, FileFormat, HeaderRow, Sheet, has_rows, reading_of, spooled, texts_of
from tokenprism.errors import NotFoundError, NotTextError, TokenprismError
from tokenprism.files.guesses import encoding_notes
from tokenprism.files.reading import Format, Reading, format_of
from tokenprism.files.shards import every_file, expanded
from tokenprism.files.text import open_text
from tokenprism.text.amounts import percent
from tokenprism.text.escaping import escaped
from tokenprism.tokenizers.counting import Total, add_up, count_whole
from tokenprism.tokenizers.tokenizer import Tokenizer


def count(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Files and folders. Default: standard input."),
    ] = None,
    tokenizer: TokenizerName = DEFAULT_TOKENIZER,
    files: Annotated[
        list[Path] | None, typer.Option("--file", "-f", metavar="<path>", help="The same. Repeatable.")
    ] = None,
    column: Column = None,
    encoding: FileEncoding = None,
    file_format: FileFormat = None,
    header_row: HeaderRow = None,
    sheet: Sheet = None,
    whole: Annotated[bool, typer.Option("--whole", help="Take CSV and JSON files as one text too.")] = False,
    special_tokens: Annotated[bool, typer.Option(help="Count those that the tokenizer adds.")] = False,
    pattern: Pattern = None,
    as_json: AsJson = False,
) -> None:
    """Count the tokens in files of any size.

    A plain file is one text; with --format text, each of its lines is. A table has a text in each row.
    """
    reading = reading_of(file_format, encoding, column, header_row, sheet)
    if whole and has_rows(None, reading):
        raise typer.BadParameter("--whole takes each file as one text, so it goes with no option for rows.")
    named = expanded([*(files or ()), *(paths or ())])
    found = list({file.resolve(): file for path in named for file in every_file(path)}.values())
    loaded = load_named(tokenizer, pattern)
    totals: dict[str, Total] = {}
    skipped: list[str] = []
    for file in found if named else [None]:
        try:
            if file and file not in named and (file.name.startswith(".") or not file.is_file()):
                skipped.append(str(file))
            elif has_rows(file, reading) and not whole:
                totals[str(file or "-")] = _count_rows(loaded, file, reading, special_tokens)
            else:
                totals[str(file or "-")] = _count_text(loaded, file, encoding, special_tokens)
        except NotTextError:
            if file is None or len(found) == 1:
                raise
            skipped.append(str(file))
    for name in skipped:
        mention(f"Skipped {escaped(name)}: it is binary or hidden.")
    if not totals:
        raise TokenprismError("Found no text file in {name}. Check the path.", name=str(named[0]))
    total = sum(totals.values(), Total())
    if as_json:
        each = [{"file": name, **part.as_dict()} for name, part in totals.items()]
        result = {"tokenizer": loaded.name, **total.as_dict(), "files": each, "skipped": skipped}
        emit(json.dumps(result, ensure_ascii=False))
        return
    for name, part in totals.items() if len(found) > 1 else ():
        emit(f"{part.tokens:>{len(f'{total.tokens:,}')},}  {escaped(name)}")
    if not whole and (has_rows(None, reading) or any(has_rows(file, reading) for file in found)):
        unit = f"rows: {total.rows:,} · "
    else:
        unit = f"files: {len(totals):,} · " if len(found) > 1 else ""
    figures = f"tokens: {total.tokens:,} · characters: {total.characters:,}"
    emit(f"{unit}{figures} · unknown: {percent(total.unknown_share)}")


def _count_rows(tokenizer: Tokenizer, file: Path | None, reading: Reading, special_tokens: bool) -> Total:
    try:
        with texts_of([file] if file else None, reading, measuring=True) as texts:
            return add_up(tokenizer, texts(), special_tokens=special_tokens)
    except NotFoundError as error:
        is_binary = file and format_of(file.name) in (Format.XLSX, Format.PARQUET, Format.ARROW)
        advice = "" if reading.column or is_binary else " To count the file as one text, pass --whole."
        raise TokenprismError(error.template + advice, **error.values) from error


def _count_text(tokenizer: Tokenizer, file: Path | None, encoding: str | None, special_tokens: bool) -> Total:
    with opened([file] if file else None) as (stream, name), ExitStack() as stack:
        if not stream.seekable():
            stream = stack.enter_context(spooled(stream, name))
        size, text = stream.seek(0, 2), open_text(stream, name, encoding)
        if not encoding:
            mention_notes(encoding_notes(text.encoding), name)
        bar = stack.enter_context(progress_bar())
        task = bar.add_task(name, total=size)

        def chunks() -> Iterator[str]:
            for chunk in text.exact_chunks():
                bar.update(task, completed=stream.tell())
                yield chunk

        return count_whole(tokenizer, chunks(), special_tokens=special_tokens)
