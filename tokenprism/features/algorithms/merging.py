"""The bookkeeping that BPE and WordPiece share: words as symbols, and how often each pair occurs."""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, TypeVar

Key = TypeVar("Key")
Pair = tuple[str, str]
Symbols = tuple[str, ...]


class Candidate(NamedTuple):
    pair: Pair
    score: float
    together: int
    """How often the pair occurs."""
    apart: tuple[int, int]
    """How often each of its symbols occurs."""


@dataclass(frozen=True)
class Step:
    """The corpus after one merge. The first step of a run has no merge yet."""

    words: list[Symbols]
    in_use: int
    """How many different symbols the corpus now holds."""
    candidates: list[Candidate]
    """The best pairs before the merge, the winner first."""
    piece: str = ""
    commonest: Candidate | None = None
    """From WordPiece: the pair that BPE would have taken."""


class Corpus:
    def __init__(self, words: Mapping[Symbols, int]) -> None:
        self.words, self._counts = list(words), list(words.values())
        self.pairs: Counter[Pair] = Counter()
        self.symbols: Counter[str] = Counter()
        for word, count in words.items():
            self._tally(word, count)

    def best(self, scores: Mapping[Pair, float], most: int = 6) -> list[Candidate]:
        """The pairs with the highest scores. A tie goes to the pair that is met first in the corpus."""
        places = heapq.nlargest(most, scores.values())
        winners: dict[Pair, float] = {}
        for pair in (pair for word in self.words for pair in pairwise(word)):
            if scores[pair] in places and pair not in winners:
                winners[pair] = scores[pair]
                places.remove(scores[pair])
                if not places:
                    break
        return [
            Candidate(pair, scores[pair], self.pairs[pair], (self.symbols[pair[0]], self.symbols[pair[1]]))
            for pair in sorted(winners, key=lambda pair: -scores[pair])
        ]

    def merge(self, pair: Pair, piece: str) -> None:
        """Write `piece` for `pair` everywhere. Only the neighbourhood of a change is counted again."""
        for index, word in enumerate(self.words):
            if (
                pair[0] in word
                and pair[1] in word
                and (places := [i for i, p in enumerate(pairwise(word)) if p == pair])
            ):
                start, stop = max(places[0] - 1, 0), places[-1] + 3
                changed = merged(word[start:stop], pair, piece)
                self._tally(word[start:stop], -self._counts[index])
                self._tally(changed, self._counts[index])
                self.words[index] = word[:start] + changed + word[stop:]

    def step(self, candidates: list[Candidate], piece: str = "", commonest: Candidate | None = None) -> Step:
        return Step(list(self.words), len(self.symbols), candidates, piece, commonest)

    def _tally(self, word: Symbols, count: int) -> None:
        _add(self.pairs, pairwise(word), count)
        _add(self.symbols, word, count)


def merged(word: Symbols, pair: Pair, piece: str) -> Symbols:
    """From the left, so that `a a a` becomes `aa a`.

    >>> merged(("a", "a", "a"), ("a", "a"), "aa")
    ('aa', 'a')
    """
    symbols: list[str] = []
    for symbol in word:
        if symbols and (symbols[-1], symbol) == pair:
            symbols[-1] = piece
        else:
            symbols.append(symbol)
    return tuple(symbols)


def vocabulary(steps: list[Step]) -> list[str]:
    """The first symbols, and then each merge's piece. A symbol stays even when no word uses it any more."""
    alphabet = sorted({symbol for word in steps[0].words for symbol in word})
    return list(dict.fromkeys([*alphabet, *(step.piece for step in steps[1:])]))


def _add(counts: Counter[Key], keys: Iterable[Key], amount: int) -> None:
    for key in keys:
        if total := counts.get(key, 0) + amount:
            counts[key] = total
        else:
            del counts[key]
