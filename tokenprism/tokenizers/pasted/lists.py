"""Find the lists of numbers in any program's output, each with the key that it stands under."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache

from tokenprism.tokenizers.pasted.keys import Rank, rank_of

# With what languages write after a whole number: 7.0, 7n, 7L, 7u32.
INTEGER = re.compile(r"([-+]?\d{1,30})(?:\.0*|[nLlUu]|_?[iu](?:16|32|64|size))?")
STRING = r"""(?<![\w\\])b?(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
_WORD = (
    r"\d++(?::\d++)++(?:[.,]\d++)?"  # a time of day, whose colons mark no key
    r"|(?i:(?:type|position|word|segment|input|token) ids\b)"
    r"""|[^\s,;、:=\[\](){}【】<>'"\\|`]++"""
)
_LEXEME = re.compile(
    r"(?P<open>[\[({【]|<(?=\w++\.\w))|(?P<close>[\])}】])|(?P<angle>(?<=\))>)|(?P<comma>[,;、])|(?P<line>\n)"
    rf"""|(?:(?P<string>{STRING})|(?P<word>{_WORD}))(?P<colon>["']?[ \t]*+(?:=>|:=|[:=]))?"""
)
_LINE_END = re.compile(r"[ \t\r]*+\n")
_VALUE_END = re.compile(r"[ \t\r]*+(?:[,)}\n]|$)")
_NUMBERS_LINE = re.compile(r"[ \t-]*+\d[\d, \t\r]*+(?:\n|$)")
_SUBSCRIPT = re.compile(r"(?<=[A-Za-z])\[")
# Room for a type between a key and its list, as in `ids = new long[] {`.
_MOST_WORDS_AFTER_KEY = 2


@dataclass(slots=True)
class Numbers:
    ids: list[int]
    key: str | None = None
    rank: Rank = Rank.UNKNOWN
    flaw: str | None = None
    """The first item that is not a whole number."""


@dataclass(slots=True)
class _Bracket:
    """An open bracket, and what has stood directly in it so far."""

    key: str | None = None
    in_list: bool = False
    is_subscript: bool = False
    numbers: list[int] = field(default_factory=list)
    others: list[str] = field(default_factory=list)
    starts_with_number: bool = False
    has_brackets: bool = False


def find_lists(text: str) -> tuple[list[Numbers], list[Numbers]]:
    """The lists, and the single numbers that have a key.

    >>> [[(found.key, found.ids) for found in kind] for kind in find_lists("f(n=1, ids=tensor([5, 6]))")]
    [[('ids', [5, 6])], [('n', [1])]]
    """
    scanner = _Scanner()
    scanner.scan(text)
    return scanner.lists, scanner.singles


class _Scanner:
    def __init__(self) -> None:
        self.lists: list[Numbers] = []
        self.singles: list[Numbers] = []
        self._rank: Callable[[str | None], Rank] = cache(rank_of)
        self._open = [_Bracket()]
        self._key: str | None = None
        """The key that still waits for its value."""
        self._run: list[int] = []
        """The numbers after that key, where it has no bracket."""
        self._words_after_key = 0
        self._key_ends_line = False

    def scan(self, text: str) -> None:
        for lexeme in _LEXEME.finditer(text):
            kind, word = lexeme.lastgroup, lexeme["word"]
            if kind == "word" and (number := INTEGER.fullmatch(word)):
                self._number(int(number[1]))
            elif kind == "colon":
                self._name(word or lexeme["string"].strip("'\""))
                self._key_ends_line = bool(_LINE_END.match(text, lexeme.end()))
            elif kind in ("word", "string"):
                self._other(lexeme[0], is_word=kind == "word")
            elif kind == "open":
                self._enter(is_subscript=bool(_SUBSCRIPT.match(text, lexeme.start())))
            elif kind in ("close", "angle"):
                self._leave(ends_value=bool(_VALUE_END.match(text, lexeme.end())))
            elif kind == "comma" and not self._run:
                self._key = None
            elif kind == "line" and not self._goes_on(text, lexeme.end()):
                self._end_value()
        self._end_value()
        while len(self._open) > 1:
            self._leave(ends_value=True)

    def _goes_on(self, text: str, line_start: int) -> bool:
        """Whether the next line belongs to the waiting key, as in YAML or wrapped output."""
        if not self._run:
            return self._key_ends_line and not self._words_after_key
        return (self._key_ends_line or len(self._run) > 1) and bool(_NUMBERS_LINE.match(text, line_start))

    def _number(self, number: int) -> None:
        bracket = self._open[-1]
        if self._key:
            self._run.append(number)
            return
        bracket.starts_with_number |= not bracket.others
        bracket.numbers.append(number)

    def _name(self, name: str) -> None:
        if self._run:
            self._end_value()
        # In `input_ids: Tensor: [...]` the first name says more.
        if any(map(str.isalpha, name)) and not (self._key and name.endswith("Tensor")):
            self._key, self._words_after_key = name, 0

    def _other(self, item: str, *, is_word: bool) -> None:
        if item == "-" and self._key:  # YAML's mark of an item
            return
        if self._run and item.startswith(".."):
            self.lists.append(Numbers(self._run, self._key, self._rank(self._key), item))
            self._run = []
        self._words_after_key += 1
        if self._run or not is_word or self._words_after_key > _MOST_WORDS_AFTER_KEY:
            self._end_value()
        if not self._key:
            self._open[-1].others.append(item)
        # A table's row, or a call such as Size([1, 2]), has a name but no colon.
        if is_word and not self._open[-1].starts_with_number and self._rank(item) is not Rank.UNKNOWN:
            self._key, self._words_after_key, self._key_ends_line = item, 0, False

    def _end_value(self) -> None:
        key, rank = self._key, self._rank(self._key)
        if len(self._run) > 1 or (self._run and key and rank is Rank.IDS and key.lower().endswith("ids")):
            self.lists.append(Numbers(self._run, key, rank))
        elif self._run:
            self.singles.append(Numbers(self._run, key, rank))
        self._key, self._run = None, []

    def _enter(self, *, is_subscript: bool) -> None:
        if self._run:
            self._end_value()
        outer = self._open[-1]
        # In `input_ids: {data: [...]}` the outer name says more.
        outer_says_more = self._rank(self._key) is Rank.UNKNOWN and self._rank(outer.key) is not Rank.UNKNOWN
        key = outer.key if outer_says_more else self._key or outer.key
        in_list = len(self._open) > 1 and not self._key and not outer.others
        outer.has_brackets = True
        self._open.append(_Bracket(key, in_list, is_subscript or outer.is_subscript))
        self._key = None

    def _leave(self, *, ends_value: bool) -> None:
        self._end_value()
        if len(self._open) == 1:
            return
        bracket = self._open.pop()
        numbers, others, rank = bracket.numbers, bracket.others, self._rank(bracket.key)
        cut = next((item for item in others if item.startswith("..")), None)
        if bracket.has_brackets:
            if cut and others[0] == cut and self.lists and self.lists[-1].key == bracket.key:
                self.lists[-1].flaw = cut
        elif numbers and not others:
            stray = bracket.is_subscript or (len(numbers) == 1 and not (bracket.in_list or ends_value))
            self.lists.append(
                Numbers(numbers, bracket.key, Rank.STRAY if stray and rank is Rank.UNKNOWN else rank)
            )
        elif bracket.starts_with_number and (cut or len(numbers) > len(others) or rank is Rank.IDS):
            self.lists.append(Numbers(numbers, bracket.key, rank, cut or others[0]))
