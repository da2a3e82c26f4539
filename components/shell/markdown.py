"""Users' text inside Streamlit's Markdown."""

import re

from tokenprism.text.escaping import escaped


def literal(text: str) -> str:
    """A code span, the one place where Streamlit's Markdown rewrites nothing.

    >>> literal("*a* `b`")
    '`` *a* `b` ``'
    """
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {escaped(text)} {fence}"
