"""BPE: again and again, merge the neighbours whose pair was learnt earliest."""

import heapq
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

Rule = Callable[[str, str], tuple[float, str] | None]
"""For two neighbours, their rank and the piece that they make; None if they never merge."""


@dataclass(frozen=True, slots=True)
class Merge:
    """The symbols `start:middle` and `middle:stop` became one."""

    start: int
    middle: int
    stop: int
    left: str
    right: str
    piece: str
    rank: float


@dataclass(frozen=True)
class MergeTrace:
    symbols: list[str]
    merges: list[Merge]
    """In the order in which they fired."""
    pieces: list[str]
    edges: list[int]
    """Piece `i` is made of the symbols `edges[i]:edges[i + 1]`."""
    looked_up: bool = False
    """The whole word is in the vocabulary, and was taken without merging."""

    def part(self, first: int, last: int) -> "MergeTrace":
        """The trace of pieces `first:last`. No merge crosses their edges."""
        start, stop = self.edges[first], self.edges[last]
        merges = [
            Merge(m.start - start, m.middle - start, m.stop - start, m.left, m.right, m.piece, m.rank)
            for m in self.merges
            if start <= m.start < stop
        ]
        edges = [edge - start for edge in self.edges[first : last + 1]]
        return MergeTrace(self.symbols[start:stop], merges, self.pieces[first:last], edges, self.looked_up)


def merge(symbols: Sequence[str], rule: Rule) -> MergeTrace:
    """The lowest rank fires first, and of equal ranks the leftmost.

    >>> ranks = {("e", "a"): (0, "ea"), ("t", "e"): (1, "te")}
    >>> merge("tea", lambda *pair: ranks.get(pair)).pieces
    ['t', 'ea']
    """
    pieces, count = dict(enumerate(symbols)), len(symbols)
    following, preceding = list(range(1, count + 1)), list(range(-1, count))
    waiting: list[tuple[float, int, int, int, str]] = []

    def consider(start: int) -> None:
        if (
            start >= 0
            and (middle := following[start]) < count
            and (found := rule(pieces[start], pieces[middle]))
        ):
            heapq.heappush(waiting, (found[0], start, middle, following[middle], found[1]))

    for start in range(count):
        consider(start)
    merges = []
    while waiting:
        rank, start, middle, stop, piece = heapq.heappop(waiting)
        if start not in pieces or following[start] != middle or following[middle] != stop:
            continue  # one of the two has merged with its other neighbour since
        merges.append(Merge(start, middle, stop, pieces[start], pieces.pop(middle), piece, rank))
        pieces[start], following[start], preceding[stop] = piece, stop, start
        consider(preceding[start])
        consider(start)
    return MergeTrace(list(symbols), merges, list(pieces.values()), [*pieces, count])


@dataclass(frozen=True)
class Bpe:
    vocabulary: Mapping[str, int] = field(repr=False)
    rule: Rule
    unknown: str | None = None
    prefix: str = ""
    suffix: str = ""
    byte_fallback: bool = False
    fuse_unknown: bool = False
    whole_words_first: bool = False

    def trace(self, word: str) -> MergeTrace:
        merged = merge(self._symbols(word), self.rule)
        if self.whole_words_first and word in self.vocabulary and merged.pieces != [word]:
            return MergeTrace([word], [], [word], [0, 1], looked_up=True)
        return merged

    def _symbols(self, word: str) -> list[str]:
        symbols: list[str] = []
        for index, character in enumerate(word):
            symbol = self.prefix * (index > 0) + character + self.suffix * (index == len(word) - 1)
            if symbol in self.vocabulary:
                symbols.append(symbol)
            elif self.byte_fallback and (spelt := fallback_bytes(symbol, self.vocabulary)):
                symbols += spelt
            elif self.unknown and not (self.fuse_unknown and symbols[-1:] == [self.unknown]):
                symbols.append(self.unknown)
        return symbols


def fallback_bytes(text: str, vocabulary: Mapping[str, int]) -> list[str] | None:
    spelt = [f"<0x{byte:02X}>" for byte in text.encode()]
    return spelt if all(piece in vocabulary for piece in spelt) else None
