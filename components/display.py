"""Show users' text as text: through templates, or quoted inside Markdown."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from markupsafe import Markup, escape

from tokenprism.errors import TokenprismError
from tokenprism.readable import escaped
from tokenprism.view.render import environment

FRONTEND = Path(__file__).parent / "frontend"
_TEMPLATES = environment(FRONTEND)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


@cache
def script(*names: str) -> str:
    """A component is one module, so its files are joined."""
    return "\n".join((FRONTEND / name).read_text(encoding="utf-8") for name in names)


def literal(text: str) -> str:
    """A code span, the one place where Streamlit's Markdown rewrites nothing.

    >>> literal("*a* `b`")
    '`` *a* `b` ``'
    """
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {escaped(text)} {fence}"


def say(message: str, **values: object) -> None:
    """A sentence of ours, with `**` for bold, around values that may come from anyone."""
    marked_up = Markup(re.sub(r"\*\*(.+?)\*\*", r"<b>\1</b>", str(escape(message))))
    st.html(Markup('<p class="tp-say">{}</p>').format(marked_up.format(**values)))


def show_error(error: TokenprismError) -> None:
    st.error(error.message(literal), icon=":material/error:")
