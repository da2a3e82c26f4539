"""Cut a piece of text into what prints as itself and what needs a stand-in."""

from typing import Literal, NamedTuple

import regex

from tokenprism.text.escaping import INVISIBLE, as_hex, is_partial
from tokenprism.tokenizers.tokenizer import Tokenizer

WHITESPACE = {" ": "·", "\t": "→", "\n": "↵", "\r": "␍"}
_LONGEST = 200

# A joiner or variation selector that follows a visible character shapes it, so it stays.
_JOINER = r"[\p{GCB=Extend}\p{GCB=ZWJ}]"
_NEEDS_MARK = regex.compile(
    rf"([ \t\n\r]+|(?!(?<=[^\p{{C}}\p{{Z}}]{_JOINER}*){_JOINER}){INVISIBLE})", regex.V1
)


class Run(NamedTuple):
    role: Literal["plain", "space", "code"]
    text: str


def marked(text: str, *, whitespace: bool = True) -> list[Run]:
    r"""One line's worth of runs; a very long text loses its middle.

    >>> [run.text for run in marked(" a\u200b")]
    ['·', 'a', 'U+200B']
    """
    if text.isalpha() and text.isascii() and len(text) <= _LONGEST:
        return [Run("plain", text)]
    if len(text) > _LONGEST:
        kept = _LONGEST // 2 - 20
        gap = Run("code", f"… {len(text) - 2 * kept:,} …")
        return [
            *marked(text[:kept], whitespace=whitespace),
            gap,
            *marked(text[-kept:], whitespace=whitespace),
        ]
    runs = []
    for i, part in enumerate(_NEEDS_MARK.split(text)):
        if not part:
            continue
        if i % 2 == 0:
            runs.append(Run("plain", part))
        elif part[0] not in WHITESPACE:
            runs.append(Run("code", f"U+{ord(part):04X}"))
        elif whitespace:
            runs.append(Run("space", "".join(map(WHITESPACE.__getitem__, part))))
        else:
            runs.append(Run("plain", part.replace("\r", "").replace("\n", "").replace("\t", "    ")))
    return runs


def token_text(tokenizer: Tokenizer, token_id: int) -> str:
    """A token that stands alone, spelt as the token view spells a text: ·time, and not Ġtime."""
    if (label := tokenizer.label(token_id)) == "?" or not (data := tokenizer.token_bytes(token_id)):
        return label
    return as_hex(data) if is_partial(data) else "".join(run.text for run in marked(data.decode()))
