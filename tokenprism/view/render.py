"""From results to HTML. Every user's string reaches a page through these autoescaped templates."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from tokenprism.encoding import Encoding, Kind
from tokenprism.findings import Findings
from tokenprism.i18n import N_, _, ngettext
from tokenprism.readable import as_hex, escaped, printable
from tokenprism.view.aligned import lay_out_columns
from tokenprism.view.layout import TEMPLATE, Line, Mark, Show, lay_out, window_at
from tokenprism.view.marks import marked

WINDOW = 400
NOTEBOOK_WINDOW = 2_000
FOLDER = Path(__file__).parent

KIND_NAMES = {
    Kind.TEXT: N_("text"),
    Kind.PARTIAL: N_("part of a character"),
    Kind.REWRITTEN: N_("rewritten"),
    Kind.UNKNOWN: N_("unknown"),
    Kind.CONTROL: N_("typed special token"),
    Kind.ADDED: N_("added by the tokenizer"),
    Kind.DROPPED: N_("dropped"),
    Kind.SPACE: N_("whitespace in no token"),
}


def environment(*folders: Path) -> jinja2.Environment:
    """Templates from `folders`, which can use the view's own."""
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader([*folders, FOLDER / "templates"]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals.update(_=_, ngettext=ngettext, KIND_NAMES=KIND_NAMES)
    made.filters.update(
        marked=marked, hex=as_hex, escaped=escaped, printable=printable, number="{:,}".format, percent=percent
    )
    return made


def figure(value: object, form: Callable[[Any], str] = "{:,}".format) -> str:
    """A figure, or a dash where there is none.

    >>> figure(1234), figure(0, percent), figure(None)
    ('1,234', '0%', '–')
    """
    return "–" if value is None else form(value)


def percent(share: float) -> str:
    """A share that never rounds to nothing or to everything.

    >>> [percent(share) for share in (0, 0.0001, 0.571, 0.9999, 1)]
    ['0%', '<0.1%', '57.1%', '>99.9%', '100%']
    """
    if share in (0, 1):
        return f"{share:.0%}"
    return "<0.1%" if share < 0.001 else ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"


_TEMPLATES = environment()


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


@cache
def stylesheet() -> str:
    return "\n".join(file.read_text(encoding="utf-8") for file in sorted(FOLDER.glob("*.css")))


def token_view(
    encoding: Encoding,
    window: range,
    *,
    show: Show = Show.TEXT,
    whitespace: bool = True,
    live: bool = False,
    marks: Mapping[int, Mark] | None = None,
) -> str:
    """The tokens of `window` and their legend. With `live`, a script shows details instead of tooltips."""
    return _draw(lay_out(encoding, window), show, whitespace, live, marks or {})


def token_views(windows: Sequence[tuple[Encoding, range]]) -> str:
    """Several texts, each from a new line, under one legend."""
    return _draw([line for window in windows for line in lay_out(*window)], Show.TEXT, True, False, {})


def _draw(lines: list[Line], show: Show, whitespace: bool, live: bool, marks: Mapping[int, Mark]) -> str:
    # A template's control tokens were not typed, whatever the tokenizer makes of them.
    chips = [
        c for line in lines for c in line.chips if not c.tokens or marks.get(c.tokens[0].position) != TEMPLATE
    ]
    kinds = _for_legend(
        {chip.kind for chip in chips} | {token.kind for chip in chips for token in chip.tokens}
    )
    return render(
        "token_view.html", lines=lines, kinds=kinds, show=show, whitespace=whitespace, live=live, marks=marks
    )


def aligned_view(encodings: Sequence[Encoding], labels: Sequence[str], window: range) -> str:
    """The characters of `window`, with a row for each encoding."""
    lines = lay_out_columns(encodings, window)
    words = [word for line in lines for word in line.words]
    cells = [cell for word in words for column in word for cell in column.cells]
    return render(
        "aligned_view.html",
        lines=lines,
        labels=labels,
        most_lines=len(words),
        kinds=_for_legend({cell.kind for cell in cells}),
        several=any(cell.tokens > 1 for cell in cells),
    )


def _for_legend(on_screen: set[Kind]) -> list[Kind]:
    return [kind for kind in KIND_NAMES if kind in on_screen - {Kind.TEXT, Kind.SPACE}]


def counts(encoding: Encoding, words: int | None = None) -> str:
    return render("counts.html", encoding=encoding, size=len(encoding.text.encode()), words=words)


def findings_view(encoding: Encoding, findings: Findings) -> str:
    return render("findings.html", text=encoding.text, findings=findings, Kind=Kind)


def standalone(encoding: Encoding) -> str:
    """The view with its own styles, as a notebook needs it."""
    window = window_at(len(encoding.ids), 0, NOTEBOOK_WINDOW)
    return render(
        "standalone.html",
        css=stylesheet(),
        counts=counts(encoding),
        view=token_view(encoding, window),
        shown=len(window),
        total=len(encoding.ids),
    )
