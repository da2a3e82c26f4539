"""From results to HTML. Every user's string reaches a page through these autoescaped templates."""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from tokenprism.encoding import Kind
from tokenprism.i18n import N_, _, joined, ngettext
from tokenprism.readable import as_hex, escaped, printable
from tokenprism.view.marks import marked, token_text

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
        loader=jinja2.FileSystemLoader([*folders, FOLDER]),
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
    """Every view's styles, with those of `base` first."""
    return "\n".join(file.read_text(encoding="utf-8") for file in sorted(FOLDER.glob("*/*.css")))


def for_legend(on_screen: set[Kind]) -> list[Kind]:
    return [kind for kind in KIND_NAMES if kind in on_screen - {Kind.TEXT, Kind.SPACE}]


def money(amount: float) -> str:
    """An amount that keeps its digits when it is far below one cent.

    >>> money(0.0000525), money(0.5), money(1234.5)
    ('0.0000525', '0.50', '1,234.50')
    """
    if not 0 < amount < 1:
        return f"{amount:,.2f}"
    return f"{amount:.{3 - math.floor(math.log10(amount))}f}".rstrip("0").ljust(4, "0")
