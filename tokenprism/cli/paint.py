"""An encoding for a terminal."""

from itertools import cycle

from rich.style import Style

from tokenprism.text.amounts import percent
from tokenprism.text.escaping import printable
from tokenprism.tokenizers.encoding import Encoding, Kind
from tokenprism.tokenizers.mismatch import Excerpt
from tokenprism.view.marks import WHITESPACE

_TINTS = [Style(color="black", bgcolor=f"color({number})") for number in (147, 229, 116, 225, 111, 193)]
_STYLES = {
    Kind.ADDED: Style(reverse=True),
    Kind.CONTROL: Style(reverse=True, bold=True),
    Kind.UNKNOWN: Style(color="bright_white", bgcolor="red"),
    Kind.DROPPED: Style(strike=True, dim=True),
    Kind.SPACE: Style(dim=True),
}
_MARKS = str.maketrans(WHITESPACE)
_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def paint(encoding: Encoding, *, colour: bool) -> str:
    """The text in coloured spans, or between bars. A raised number counts a span's tokens.

    >>> from tokenprism import load
    >>> paint(load("byte").encode("a 爱"), colour=False)
    'a|·|爱³'

    An arrow says what became of text that the model does not get.

    >>> paint(load("bert-base-uncased").encode("a 😀 \\x07", special_tokens=False), colour=False)
    'a|·|😀⇒[UNK]|·\\\\x07⇒∅'
    """
    parts, tints = [], cycle(_TINTS)
    for span in encoding.spans:
        kind = encoding.span_kind(span)
        text = printable((span.text or encoding.pieces[span.tokens[0]]).translate(_MARKS))
        if len(span.tokens) > 1:
            text += str(len(span.tokens)).translate(_SUPERSCRIPT)
        if kind is Kind.UNKNOWN:
            text += f"⇒{printable(encoding.tokenizer.piece(encoding.tokenizer.unknown_id or 0))}"
        elif kind is Kind.DROPPED:
            text += "⇒∅"
        if colour:
            text = (_STYLES.get(kind) or next(tints)).render(text)
        parts.append(text + "\n" * span.text.count("\n"))
    return ("" if colour else "|").join(parts).rstrip("\n")


def summary(encoding: Encoding) -> str:
    text = encoding.text
    return (
        f"tokens: {len(encoding.ids):,} · characters: {len(text):,} · bytes: {len(text.encode()):,}"
        f" · unknown: {percent(encoding.unknown_share)}"
    )


def excerpt_line(excerpt: Excerpt) -> str:
    return " ".join(f"{label}({token_id})" for label, token_id in excerpt.tokens)
