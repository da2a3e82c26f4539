"""From results to HTML. Every user's string reaches a page through these autoescaped templates."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from tokenprism.i18n import N_, _, joined, ngettext
from tokenprism.text.amounts import percent
from tokenprism.text.escaping import as_hex, escaped, printable
from tokenprism.tokenizers.encoding import Kind
from tokenprism.view.marks import marked, token_text

FOLDER = Path(__file__).parent
_OTHER_VIEWS = {
    folder.parent.name: folder
    for pattern in ("*/*/view", "*/view")
    for folder in sorted(FOLDER.parent.glob(pattern))
}
"""By its owner's name: `batch/grid.html` lies in `features/batch/view`."""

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
    others = {name: jinja2.FileSystemLoader(folder) for name, folder in _OTHER_VIEWS.items()}
    made = jinja2.Environment(
        loader=jinja2.ChoiceLoader(
            [jinja2.FileSystemLoader([*folders, FOLDER]), jinja2.PrefixLoader(others)]
        ),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    made.globals.update(_=_, ngettext=ngettext, joined=joined, KIND_NAMES=KIND_NAMES, token_text=token_text)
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


_TEMPLATES = environment()


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


@cache
def stylesheet() -> str:
    """Every view's styles, with those of `base` first."""
    others = (file for folder in _OTHER_VIEWS.values() for file in sorted(folder.glob("*.css")))
    return "\n".join(file.read_text(encoding="utf-8") for file in (*sorted(FOLDER.glob("*/*.css")), *others))


def for_legend(on_screen: set[Kind]) -> list[Kind]:
    return [kind for kind in KIND_NAMES if kind in on_screen - {Kind.TEXT, Kind.SPACE}]
