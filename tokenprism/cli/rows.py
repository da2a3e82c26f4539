"""A file of many texts, for the commands that count."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated

import typer

from tokenprism.cli.common import mention, mention_encoding, opened, progress_bar
from tokenprism.files.header import USUAL_COLUMN, plain
from tokenprism.files.table import Format, Reading, empty, open_table

Column = Annotated[
    str | None, typer.Option("--column", "-c", help="The column of texts. Default: the only one, or 'text'.")
]
FileFormat = Annotated[Format | None, typer.Option("--format", help="Default: by the file's suffix.")]
HeaderRow = Annotated[int | None, typer.Option(min=0, help="The header's row; 0 for none. Default: find it.")]
Sheet = Annotated[str | None, typer.Option(help="Default: the one that names the column.")]

_ROWS_A_REPORT = 2_000


@contextmanager
def texts_of(file: Path | None, reading: Reading) -> Iterator[Callable[[], Iterator[str]]]:
    """A function that makes one pass over the texts, with a progress bar."""
    with opened(file) as (stream, name), ExitStack() as stack:
        if not stream.seekable():
            spool = stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(stream, spool)
            stream = spool
        size = stream.seek(0, 2)
        table = open_table(stream, name, reading)
        index = table.find(reading.column)
        if table.encoding and not reading.encoding:
            mention_encoding(name, table.encoding)
        if len(table.sheets) > 1 and not reading.sheet:
            mention(f"Read the sheet “{table.sheet}”. For another, pass --sheet.")
        guessed = not reading.column and plain(table.columns[index]) != USUAL_COLUMN
        if table.header_row and reading.header_row is None and guessed:
            mention(
                f"Took row {table.header_row} as the header, and read the column “{table.columns[index]}”. "
                "If that is wrong, pass --column or --header-row."
            )

        def one_pass() -> Iterator[str]:
            done = blank = 0

            def skipped(_row: int) -> None:
                nonlocal blank
                blank += 1

            with progress_bar() as bar:
                task = bar.add_task(name, total=None if table.format is Format.XLSX else size)
                for done, (_row, text) in enumerate(table.texts(index, skipped), 1):
                    if done % _ROWS_A_REPORT == 0:
                        bar.update(task, completed=stream.tell())
                    yield text
            if not done:
                raise empty(name)
            if blank:
                mention(f"Rows skipped for having nothing in “{table.columns[index]}”: {blank:,}.")

        yield one_pass
