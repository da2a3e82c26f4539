"""Choose which of a paste's numbers are the IDs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_
from tokenprism.tokenizers.pasted import listings
from tokenprism.tokenizers.pasted.keys import Rank
from tokenprism.tokenizers.pasted.lists import INTEGER, STRING, Numbers, find_lists

_COLOUR_CODE = re.compile(r"\x1b\[[\d;]*+m")
# A length or a position, not a list: `Int32Array(2) [`, `(2) [`, `ids[0] =`, `[2]int{`, and R's `[1] 5 6`.
_SIZE = re.compile(
    r"(?:(?<=\w)\[\d++\]|\(\d++\))(?=[ \t]*+[\[{:=])|\[\d*+\](?=\w++\{)|^ *+\[\d++\](?= ++\d++(?:\s|$))",
    re.MULTILINE,
)
# One number in its type, as in `np.int64(5)` or `tensor(5, device='cuda:0')`.
_TYPED_NUMBER = re.compile(r"(?<![\w.])[^\W\d][\w.]*+\(([-+]?\d++)(?:, *+(?:device|dtype)=[\w.:']++)*+\)")
_BRACKETS = re.compile(r"[\[\]()【】]")
_SEPARATORS = re.compile(r"[\s,;、]+")
_SHORTEST_RUN = 3
_MOST_NAMED = 8
_LONGEST_NAME = 40


@dataclass(frozen=True)
class Found:
    rows: list[Numbers]
    passed_over: tuple[str, ...] = ()
    by_token: bool = False


def find_ids(pasted: str) -> Found | None:
    """The rows of IDs, whatever surrounds them; or None if there are none."""
    text = _TYPED_NUMBER.sub(r"\1", _SIZE.sub("", _COLOUR_CODE.sub("", _plain_characters(pasted))))
    rows = [row for part in _BRACKETS.split(text) if (row := list(filter(None, _SEPARATORS.split(part))))]
    items = [item for row in rows for item in row]
    others = [item for item in items if not INTEGER.fullmatch(item)]
    if not items:
        return None if pasted.strip(" \n[]") else Found([])
    if not others:
        return Found([Numbers([_value(item) for item in row]) for row in rows])
    found = _among_words(text)
    if found is None and len(others) * 2 <= len(items) and not text.lstrip()[0].isalpha():
        raise _flawed(others[0])
    for numbers in found.rows if found else ():
        if numbers.flaw:
            raise _flawed(numbers.flaw)
    return found


def _among_words(text: str) -> Found | None:
    lists, singles = find_lists(text)
    best = _best(lists)
    if best < Rank.LABELS and re.search("['\"]", text):
        # A log's message, or a CSV cell, may hold the whole list inside a string.
        inside, _singles = find_lists(re.sub(STRING, _opened_if_list, text))
        if _best(inside) > max(best, Rank.STRAY):
            lists, best = inside, _best(inside)
    if best <= Rank.STRAY and (found := _by_token(text, singles)):
        return found
    if best <= Rank.STRAY and (runs := list(filter(None, map(_closing_run, text.split("\n"))))):
        return Found(runs, _names(map(_name, lists)))
    if not lists:
        return None
    if best is Rank.NOT_IDS:
        template = N_("The only numbers here are under {keys}, and are not token IDs. Paste the IDs' list.")
        raise TokenprismError(template, keys=", ".join(_names(map(_name, lists))))
    rows = [numbers for numbers in lists if numbers.rank is best]
    return Found(rows, _names(_name(numbers) for numbers in lists if numbers.rank is not best))


def _closing_run(line: str) -> Numbers | None:
    """The bare numbers that end a line, if they are more than a date or a sentence would have."""
    items = list(filter(None, _SEPARATORS.split(line)))
    run = list(takewhile(INTEGER.fullmatch, reversed(items)))[::-1]
    if len(run) < _SHORTEST_RUN:
        return None
    if len(run) < len(items) and any(map(INTEGER.fullmatch, items[-len(run) - 2 : -len(run)])):
        return Numbers([], flaw=items[-len(run) - 1])
    return Numbers(list(map(_value, run)))


def _opened_if_list(string: re.Match[str]) -> str:
    holds_list = re.search(r"\[\d|\d[, ]++\d", string[0])
    return re.sub(r"""\\n|\\?['"]""", " ", string[0]) if holds_list else string[0]


def _by_token(text: str, singles: list[Numbers]) -> Found | None:
    """IDs that were printed with a record, a line or a pair for each token."""
    keys = Counter(
        single.key for single in singles if single.rank is Rank.IDS and str(single.key)[-1] not in "sS"
    )
    # A record may have an `id` of its own beside its `token_id`.
    key = max(keys, key=lambda key: (keys[key], "tok" in str(key).lower()), default=None)
    if key and (keys[key] > 1 or "tok" in key.lower()):
        ids = [single.ids[0] for single in singles if single.key == key]
        return Found([Numbers(ids, key)], _names(str(other) for other in keys if other != key), by_token=True)
    if column := listings.in_column(text):
        return Found([column[0]], _names(column[1]), by_token=True)
    if pairs := listings.in_pairs(text):
        return Found([pairs], by_token=True)
    return None


def _plain_characters(text: str) -> str:
    """Full-width digits and marks as ASCII. NFKC of the whole text is quadratic in a run of accents."""
    plain = {ord(character): unicodedata.normalize("NFKC", character) for character in set(text)}
    # In a byte-level piece, ² and ½ are letters.
    return text.translate({code: form for code, form in plain.items() if code > 0xFF and len(form) <= 3})


def _value(item: str) -> int:
    return int(INTEGER.sub(r"\1", item, count=1))


def _best(lists: list[Numbers]) -> Rank:
    return max((numbers.rank for numbers in lists), default=Rank.NOT_IDS)


def _name(numbers: Numbers) -> str:
    return numbers.key or str(numbers.ids[:_LONGEST_NAME])


def _names(names: Iterable[str]) -> tuple[str, ...]:
    short = [name if len(name) <= _LONGEST_NAME else name[:_LONGEST_NAME] + "…" for name in names]
    distinct = tuple(dict.fromkeys(short))
    return distinct if len(distinct) <= _MOST_NAMED else (*distinct[:_MOST_NAMED], "…")


def _flawed(item: str) -> TokenprismError:
    if item.startswith(".."):
        return TokenprismError(
            N_("The IDs were printed with ... in place of the middle. Print them whole with .tolist().")
        )
    return TokenprismError(
        N_("{item} is not a whole number. Correct it; or, if these are pieces, put each in quotes."),
        item=item,
    )
