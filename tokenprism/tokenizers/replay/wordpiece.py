"""WordPiece: take the longest piece that the vocabulary has, and go on from its end."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Search:
    """The attempts from one place in the word, longest first."""

    misses: list[str]
    found: str | None


@dataclass(frozen=True)
class MatchTrace:
    searches: list[Search]
    """Empty where the word was too long to be tried."""
    pieces: list[str]
    longest_word: int


@dataclass(frozen=True)
class WordPiece:
    vocabulary: Mapping[str, int] = field(repr=False)
    unknown: str = "[UNK]"
    prefix: str = "##"
    longest_word: int = 100

    def trace(self, word: str) -> MatchTrace:
        """One place with no match makes the whole word unknown.

        >>> model = WordPiece({"tea": 0, "##s": 1})
        >>> model.trace("teas").pieces, model.trace("teak").pieces
        (['tea', '##s'], ['[UNK]'])
        """
        if len(word) > self.longest_word:
            return MatchTrace([], [self.unknown], self.longest_word)
        searches: list[Search] = []
        pieces, start = [], 0
        while start < len(word):
            misses = []
            for stop in range(len(word), start, -1):
                if (piece := self.prefix * (start > 0) + word[start:stop]) in self.vocabulary:
                    break
                misses.append(piece)
            else:
                return MatchTrace([*searches, Search(misses, None)], [self.unknown], self.longest_word)
            searches.append(Search(misses, piece))
            pieces.append(piece)
            start = stop
        return MatchTrace(searches, pieces, self.longest_word)
