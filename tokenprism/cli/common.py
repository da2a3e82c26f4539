"""Options and input that the commands share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, BinaryIO

import typer
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

from tokenprism import settings
from tokenprism.errors import TokenprismError
from tokenprism.files.text import exact_text
from tokenprism.i18n import N_
from tokenprism.loading import load
from tokenprism.readable import printable
from tokenprism.tokenizer import Tokenizer

TokenizerName = Annotated[
    str, typer.Option("--tokenizer", "-t", help="Catalogue name, Hub ID, folder, zip or tokenizer file.")
]
File = Annotated[Path | None, typer.Option("--file", "-f", help="Read this file instead.")]
FileEncoding = Annotated[
    str | None, typer.Option("--encoding", help="The file's encoding. Default: detect it.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def progress_bar() -> Progress:
    """A bar of bytes on standard error, which leaves nothing behind."""
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn())
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


@contextmanager
def download_bar() -> Iterator[Callable[[str, int, int | None], None]]:
    with progress_bar() as bar:
        task = bar.add_task("", visible=False)
        yield lambda filename, done, total: bar.update(
            task, description=filename, completed=done, total=total, visible=True
        )


def load_with_progress(name: str, pattern: str | None = None) -> Tokenizer:
    with download_bar() as show:
        return load(name, pattern=pattern, trust_remote_code=settings.trusts(name), progress=show)


@contextmanager
def opened(file: Path | None) -> Iterator[tuple[BinaryIO, str]]:
    """The file or else standard input, and what to call it."""
    if file is None and sys.stdin.isatty():
        raise typer.BadParameter("Give --file, or something on standard input.")
    name = str(file or "standard input")
    try:
        stream = file.open("rb") if file else sys.stdin.buffer
    except OSError as error:
        template = N_("Could not open {name} ({reason}). Check the path.")
        raise TokenprismError(template, name=name, reason=error.strerror or "") from error
    with stream:
        yield stream, name


def read_input(argument: str | None, file: Path | None, encoding: str | None) -> str:
    """The argument, else the file, else standard input."""
    if argument is not None and file is not None:
        raise typer.BadParameter("Give an argument or --file, not both.")
    if argument is not None:
        return argument
    with opened(file) as (stream, name):
        text, used = exact_text(stream, name, encoding)
    if not encoding:
        mention_encoding(name, used)
    return text


def mention_encoding(name: str, encoding: str) -> None:
    if not encoding.lower().startswith(("utf", "ascii")):
        mention(f"Read {name} as {encoding}. If that is wrong, pass --encoding.")


def mention(message: str) -> None:
    typer.echo(printable(message), err=True)
