"""`tokenprism compare`."""

import json
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Column as Heading
from rich.table import Table

from tokenprism.cli.common import (
    AsJson,
    File,
    FileEncoding,
    Pattern,
    emit,
    load_with_progress,
    mention,
    read_input,
)
from tokenprism.cli.paint import paint
from tokenprism.cli.rows import Column, FileFormat, HeaderRow, Sheet, has_rows, reading_of, texts_of
from tokenprism.errors import TokenprismError
from tokenprism.features.compare import comparison
from tokenprism.text.amounts import percent
from tokenprism.text.limits import check_text
from tokenprism.tokenizers.counting import MOST_UNKNOWN, Total, fewest, measure
from tokenprism.tokenizers.tokenizer import Tokenizer
from tokenprism.view.render import figure

Result = dict[str, Any]

_LONGEST_PAINTED = 300
_CELLS: dict[str, tuple[str, Callable[[Any], str]]] = {
    "rows": ("rows", "{:,}".format),
    "tokens": ("tokens", "{:,}".format),
    "unknown_share": ("unknown", percent),
    "characters_per_token": ("chars/token", "{:.2f}".format),
    "bytes_per_token": ("bytes/token", "{:.2f}".format),
    "split_characters": ("split", "{:,}".format),
    "dropped_characters": ("dropped", "{:,}".format),
    "round_trip": ("round trip", lambda same: "yes" if same else "no"),
    "vocab_size": ("vocabulary", "{:,}".format),
    "agreement": ("cuts shared", percent),
    "longest": ("longest", "{:,}".format),
    "max_length": ("limit", "{:,}".format),
    "cut_share": ("cut", percent),
}


def compare(
    text: Annotated[str | None, typer.Argument(help="Default: standard input.")] = None,
    tokenizers: Annotated[
        list[str] | None,
        typer.Option("--tokenizer", "-t", help="Repeat it for each. Default: one of each kind."),
    ] = None,
    file: File = None,
    column: Column = None,
    encoding: FileEncoding = None,
    file_format: FileFormat = None,
    header_row: HeaderRow = None,
    sheet: Sheet = None,
    max_length: Annotated[
        int | None,
        typer.Option(min=1, help="Give the share of rows that it cuts. Default: each model's own."),
    ] = None,
    pattern: Pattern = None,
    as_json: AsJson = False,
) -> None:
    """Compare tokenizers on one text, or on the rows of a table.

    A plain file is one text; with --format text, each of its lines is. Special tokens are not counted.
    """
    names = list(dict.fromkeys(tokenizers or comparison.USUAL))
    reading = reading_of(file_format, encoding, column, header_row, sheet)
    if max_length or has_rows(file[0] if file else None, reading):
        if text is not None:
            raise typer.BadParameter("Options for rows need --file or standard input, not an argument.")
        with texts_of(file, reading, measuring=True) as texts:
            loaded, results = _load(names, pattern)
            totals = _on_rows(loaded, texts, max_length, results)
    else:
        check_text(source := read_input(text, file, encoding))
        loaded, results = _load(names, pattern)
        totals = _on_text(loaded, source, results, show=not as_json)
    for name, total in totals.items():
        results[name] |= {"loses_text": total.loses_text, "fewest": name in fewest(totals)}
    if as_json:
        emit(json.dumps({"tokenizers": list(results.values())}, ensure_ascii=False))
    elif totals:
        _print_table([results[name] for name in totals])
    if len(totals) < len(names):
        raise typer.Exit(1)


def _load(names: list[str], pattern: str | None) -> tuple[dict[str, Tokenizer], dict[str, Result]]:
    """Those that load, and a result for each, which holds the reason where one does not."""
    loaded, results = {}, {name: {"tokenizer": name} for name in names}
    for name in names:
        try:
            loaded[name] = load_with_progress(name, pattern)
        except TokenprismError as error:
            results[name]["error"] = str(error)
            mention(f"Error: {error}")
    return loaded, results


def _on_text(
    loaded: dict[str, Tokenizer], text: str, results: dict[str, Result], *, show: bool
) -> dict[str, Total]:
    encodings = {name: tokenizer.encode(text, special_tokens=False) for name, tokenizer in loaded.items()}
    console = Console()
    for (name, encoding), shares in zip(
        encodings.items(), comparison.agreement([*encodings.values()]), strict=True
    ):
        results[name] |= {
            **asdict(comparison.score(encoding)),
            "agreement": dict(zip(encodings, shares, strict=True)),
        }
        if show and len(text) <= _LONGEST_PAINTED:
            painted = paint(encoding, colour=console.is_terminal and not console.no_color)
            emit(f"{name}\n{painted}\n")
    return {name: comparison.total(encoding) for name, encoding in encodings.items()}


def _on_rows(
    loaded: dict[str, Tokenizer],
    texts: Callable[[], Iterator[str]],
    max_length: int | None,
    results: dict[str, Result],
) -> dict[str, Total]:
    totals = {}
    for name, tokenizer in loaded.items():
        lengths = measure(tokenizer, texts())
        totals[name] = lengths.total
        results[name] |= {**lengths.total.as_dict(), "longest": lengths.longest}
        limit = results[name]["max_length"] = max_length or tokenizer.max_length
        results[name]["cut_share"] = lengths.cut_by(limit) / lengths.total.rows if limit else None
    return totals


def _print_table(results: list[Result]) -> None:
    shown = {key: cell for key, cell in _CELLS.items() if key in results[0]}
    table = Table(
        "tokenizer", *(Heading(title, justify="right") for title, _form in shown.values()), box=None
    )
    for result in results:
        mark = " !" if result["loses_text"] else " *" if result["fewest"] else ""
        figures = result | {"agreement": result.get("agreement", {}).get(results[0]["tokenizer"])}
        cells = (figure(figures[key], form) for key, (_title, form) in shown.items())
        table.add_row(result["tokenizer"] + mark, *cells)
    # Wide enough that no figure is ever shortened.
    console = Console(width=1_000, markup=False, emoji=False)
    with console.capture() as drawn:
        console.print(table)
    emit(f"{drawn.get()}* fewest tokens    ! over {MOST_UNKNOWN:.0%} unknown, so not ranked")
