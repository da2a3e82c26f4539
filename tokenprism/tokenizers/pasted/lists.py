"""Find the bracketed lists of numbers in a program's output, each with the key that it stands under."""

import re
from dataclasses import dataclass

import regex

from tokenprism.tokenizers.pasted.keys import Rank, rank_of

# With what languages write after a whole number: 7.0, 7n, 7L, 7u32.
INTEGER = r"(?<![\w.])[-+]?\d{1,30}+(?:\.0?+|_?[iu](?:16|32|64|size)|[nLlUu])?+(?![\w.:-])"
# Before Python 3.11.5, `re` misreads a possessive group, so these are compiled by `regex`.
NAME = r"[^\W\d][\w.]*+(?: [^\W\d][\w.]*+)*+"
_LEXEME = regex.compile(
    rf"(?<=\w)[(\[]\d*+[)\]]|\[(?P<tag>[^\W\d]\w*+)\]"  # a length or a subscript; a log's tag
    rf"""|(?P<name>{NAME}|(?<=['"])[^'"\s]{{1,80}}+(?=['"]:))(?P<colon>\\?["']?[ \t]*+(?:=>|:=|[:=])\s*+)?"""
    r"|(?P<open>[\[({])|(?P<close>[\])}])|(?P<gap>\.\.\.)|(?P<end>[,;\n]|\d++)"
)
_ITEMS = regex.compile(rf"(?:[ \t\r,]++|{INTEGER})*+")
_PREFIX_PART = regex.compile(r"[ \t]*+(\d++(?:[:./-]\d++)++(?:,\d++)?|\[[^\[\]\n]{1,60}+\]|-?\d++|\w++|\S)")
_WORDS_FOLLOW = regex.compile(r"""['"]?[ \t]*+[:\w]""")
_TAG_FOLLOWS = regex.compile(r"\] \[(?!\s*+-?\d)")
_LONGEST_PREFIX = 200
_MOST_DIMENSIONS = 4


@dataclass(slots=True)
class Numbers:
    ids: list[int]
    key: str | None = None
    rank: Rank = Rank.UNKNOWN
    flaw: str | None = None
    """What stands where the list breaks off: empty at the paste's end."""
    in_prose: bool = False


def values_of(items: str) -> list[int]:
    return [int(number[1]) for number in re.finditer(r"(?<![\w.])([-+]?\d+)", items)]


def find_lists(text: str) -> list[Numbers]:
    """
    >>> [(found.key, found.ids) for found in find_lists("f(n=1, ids=tensor([[5, 6], [7]]))")]
    [('ids', [5, 6]), ('ids', [7])]
    """
    lists: list[Numbers] = []
    brackets: list[tuple[str, str | None, int]] = []  # each that is open, its key, and the lists before it
    key, at = None, 0
    while lexeme := _LEXEME.search(text, at):
        at, name = lexeme.end(), lexeme["name"] or lexeme["tag"]
        opener, outer, before = brackets[-1] if brackets else ("", None, 0)
        if name and (lexeme["colon"] or rank_of(name) is not Rank.UNKNOWN):
            key = name
        elif lexeme["open"]:
            if rank_of(key) is Rank.UNKNOWN and (opener == "[" or rank_of(outer) is not Rank.UNKNOWN):
                key = outer
            if found := _read(text, at, key):
                lists.append(found[0])
                at = found[1]
            if not found or text[at - 1] not in "])}":
                brackets.append((lexeme["open"], key, len(lists)))
            key = None
        elif lexeme["gap"] and opener == "[" and len(lists) > before:
            lists[-1].flaw = lexeme["gap"]
        elif lexeme["close"] == "]" and not brackets and text[max(at - 2, 0) : at - 1].isdigit():
            lists.append(Numbers([], flaw=text[max(at - 12, 0) : at]))  # the end of a list with no start
        elif lexeme["close"] or lexeme["end"]:
            key = None
            if lexeme["close"] and brackets:
                brackets.pop()
    # A batch that was cut off between two rows.
    if any(opener == "[" and len(lists) > before for opener, _key, before in brackets):
        lists[-1].flaw = lists[-1].flaw or ""
    return lists


def _read(text: str, start: int, key: str | None) -> tuple[Numbers, int] | None:
    """The list whose items begin at `start`, and where it ends; or None if the bracket holds other things."""
    lead = text[max(start - _LONGEST_PREFIX, 0) : start - 1].rpartition("\n")[2]
    parts, at = [], start
    while True:
        items = _ITEMS.match(text, at)
        assert items
        parts.append(items[0])
        at = items.end()
        if text[at : at + 1] != "\n" or (resumed := _after_prefix(text, at + 1, lead)) is None:
            break
        at = resumed
    body = "\n".join(parts)
    ids, closed = values_of(body), text[at : at + 1] in ("]", ")", "}")
    if not ids or not (closed or len(ids) > 1 or "," in body or "\n" in body or text[at : at + 1] in "\n"):
        return None
    found = Numbers(ids, key, rank_of(key))
    # A comma that is missing, or a line that ends inside a number, shows that the list was mangled.
    if mangled := re.search(r"\w\s++[-+\d]|,\s*+," if "," in body else r"\w\r?\n\d", body):
        found.flaw = body[max(mangled.start() - 6, 0) : mangled.end() + 6]
    elif not closed:
        found.flaw = re.split(r"(?<=.)[\s,\])}]", text[at : at + 40].strip())[0]
    if text[start - 1] == "(" and len(ids) <= _MOST_DIMENSIONS and not lead.endswith("ids="):
        found.rank = Rank.NOT_IDS  # it may be a shape
    found.in_prose = closed and bool(_WORDS_FOLLOW.match(text, at + 1))
    if len(ids) == 1 and found.rank is Rank.UNKNOWN and (found.in_prose or _TAG_FOLLOWS.match(text, at)):
        found.rank = Rank.NOT_IDS  # such as a log's process ID
    return found, at + closed


def _after_prefix(text: str, at: int, lead: str) -> int | None:
    """Where a line goes on after what it shares with `lead`, digits aside. None if that may hold an ID."""
    at_lead, ends_in_number = 0, False
    while (ours := _PREFIX_PART.match(lead, at_lead)) and (theirs := _PREFIX_PART.match(text, at)):
        is_number = ours[1].lstrip("-").isdigit()
        is_earlier_row = (is_number and lead.startswith((",", "]"), ours.end())) or ours[1] == ","
        if is_earlier_row or re.sub(r"\d+", "0", ours[1]) != re.sub(r"\d+", "0", theirs[1]):
            break
        at, at_lead, ends_in_number = theirs.end(), ours.end(), is_number
    if ends_in_number:
        return None
    indent = min(len(rest) - len(rest.lstrip(" \t")) for rest in (lead[at_lead:], text[at : at + len(lead)]))
    return at + indent
