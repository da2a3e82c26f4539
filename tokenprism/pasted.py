"""Read IDs or pieces in the forms in which people copy them."""

import ast
import re
import unicodedata
from dataclasses import dataclass

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_
from tokenprism.tokenizer import Tokenizer, check_text

_INTEGER = re.compile(r"[-+]?\d{1,30}(?:\.0*)?")
_QUOTED = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_QUOTED_LIST = re.compile(rf"[\s\[(]*(?:{_QUOTED}[\s,，、\[\]()]*)+")
_IDS_KEY = re.compile(r"""\b(?:input_ids|ids)["']?\s*[:=]""")
_NEXT_KEY = re.compile(r"""["']\w+["']\s*:|\}""")
# What PyTorch, NumPy and TensorFlow print around the numbers.
_WRAPPING = re.compile(
    r"\b(?:shape|size)=\([\d, ]*\)|\b(?:dtype|device)=[\w.:']+|\bnumpy="
    r"|<?\b(?:\w{1,9}\.)?(?:\w{0,9}[Tt]ensor|array)[(:]|(?<=\))>"
)
_SCALAR = re.compile(r"\b(?:np\.u?int\d\d?|tensor)\(([-+]?\d+)\)")
_BRACKETS = re.compile(r"[\[\]()【】]")
_SEPARATORS = re.compile(r"[\s,;、]+")


@dataclass(frozen=True)
class Decoded:
    text: str
    ids: list[int] | None
    """None where pieces were pasted."""


def decode_pasted(tokenizer: Tokenizer, pasted: str) -> list[Decoded]:
    """The text of pasted IDs or pieces; a batch gives one item a row."""
    check_text(pasted)
    if (rows := read_ids(pasted)) is not None:
        return [Decoded(tokenizer.decode(ids), ids) for ids in rows]
    return [Decoded(tokenizer.decode_pieces(read_pieces(pasted)), None)]


def read_ids(pasted: str) -> list[list[int]] | None:
    """The rows of IDs in a paste, or None if it holds pieces.

    >>> read_ids("tensor([[101, 2057], [101, 102]], device='cuda:0')")
    [[101, 2057], [101, 102]]
    >>> read_ids("１０１，2057")
    [[101, 2057]]
    """
    if _QUOTED_LIST.fullmatch(pasted):
        return None
    text = unicodedata.normalize("NFKC", pasted)
    if key := _IDS_KEY.search(text):
        text = _NEXT_KEY.split(text[key.end() :], maxsplit=1)[0]
    parts = _BRACKETS.split(_WRAPPING.sub("(", _SCALAR.sub(r"\1", text)))
    rows = [row for part in parts if (row := [item for item in _SEPARATORS.split(part) if item])]
    items = [item for row in rows for item in row]
    others = [item for item in items if not _INTEGER.fullmatch(item)]
    if len(others) * 2 > len(items) or (not items and pasted.strip(" \n[]")):
        return None
    if "..." in others:
        raise TokenprismError(
            N_("The IDs were printed with ... in place of the middle. Print them whole with .tolist().")
        )
    if others:
        raise TokenprismError(
            N_("{item} is not a whole number. Correct it; or, if these are pieces, put each in quotes."),
            item=others[0],
        )
    return [[int(item.partition(".")[0]) for item in row] for row in rows]


def read_pieces(pasted: str) -> list[str]:
    """Pieces from a Python or JSON list, or from between spaces.

    >>> read_pieces("['token', '##ization']") == read_pieces("token ##ization")
    True
    """
    if not _QUOTED_LIST.fullmatch(pasted):
        return pasted.split()
    return [_unquote(quoted) for quoted in re.findall(_QUOTED, pasted)]


def _unquote(quoted: str) -> str:
    try:
        # JSON writes a character past U+FFFF as two escapes, which UTF-16 joins again.
        return str(ast.literal_eval(quoted).encode("utf-16", "surrogatepass").decode("utf-16"))
    except (SyntaxError, ValueError):
        raise TokenprismError(
            N_("{item} has a broken escape. Write a backslash twice, or leave out the quotes."), item=quoted
        ) from None
