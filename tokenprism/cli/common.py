"""Options and input that the commands share."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

from tokenprism.errors import TokenprismError
from tokenprism.files import decode_text
from tokenprism.i18n import N_
from tokenprism.loading import load
from tokenprism.tokenizer import MAX_CHARACTERS, Tokenizer

TokenizerName = Annotated[
    str, typer.Option("--tokenizer", "-t", help="Catalogue name, Hub ID, folder or tokenizer.json.")
]
File = Annotated[Path | None, typer.Option("--file", "-f", help="Read this file instead.")]
FileEncoding = Annotated[
    str | None, typer.Option("--encoding", help="The file's encoding. Default: detect it.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]

# No encoding takes more than four bytes a character, or for its mark.
_MOST_BYTES = 4 * (MAX_CHARACTERS + 1)


def progress_bar() -> Progress:
    """A bar of bytes on standard error, which leaves nothing behind."""
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn())
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)


def load_with_progress(name: str) -> Tokenizer:
    with progress_bar() as bar:
        task = bar.add_task("", visible=False)

        def show(filename: str, done: int, total: int | None) -> None:
            bar.update(task, description=filename, completed=done, total=total, visible=True)

        return load(name, progress=show)


def read_input(argument: str | None, file: Path | None, encoding: str | None) -> str:
    """The argument, else the file, else standard input."""
    if argument is not None and file is not None:
        raise typer.BadParameter("Give an argument or --file, not both.")
    if argument is not None:
        return argument
    if file is None and sys.stdin.isatty():
        raise typer.BadParameter("Give an argument, --file, or something on standard input.")
    name = str(file or "standard input")
    try:
        with file.open("rb") if file else sys.stdin.buffer as stream:
            data = stream.read(_MOST_BYTES + 1)
    except OSError as error:
        template = N_("Could not open {name} ({reason}). Check the path.")
        raise TokenprismError(template, name=name, reason=error.strerror or "") from error
    if len(data) > _MOST_BYTES:
        template = N_("{name} has more than {limit:,} characters, which is the limit. Split it up.")
        raise TokenprismError(template, name=name, limit=MAX_CHARACTERS)
    text, used = decode_text(data, name, encoding)
    if not encoding and not used.lower().startswith(("utf", "ascii")):
        typer.echo(f"Read {name} as {used}. If that is wrong, pass --encoding.", err=True)
    return text
