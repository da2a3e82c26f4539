"""Unigram: of all the ways to spell a word, take the one whose log-probabilities have the highest sum."""

import heapq
import math
import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from tokenprism.tokenizers.replay.bpe import fallback_bytes

# What an unknown character costs beyond the rarest piece, in sentencepiece and in tokenizers.
_UNKNOWN_PENALTY = 10.0


class Edge(NamedTuple):
    start: int
    stop: int
    piece: str
    score: float
    known: bool = True


class Path(NamedTuple):
    score: float
    edges: tuple[Edge, ...]


@dataclass(frozen=True)
class Lattice:
    """Every piece that occurs in a word, in order of where it starts."""

    word: str
    edges: list[Edge]

    def best(self) -> Path:
        """Viterbi's search. Of equal paths the first found stays, as in the libraries."""
        scores, last = [0.0] + [-math.inf] * len(self.word), {}
        for edge in self.edges:
            if (score := scores[edge.start] + edge.score) > scores[edge.stop]:
                scores[edge.stop], last[edge.stop] = score, edge
        path, at = [], len(self.word)
        while at:
            path.append(last[at])
            at = last[at].start
        return Path(scores[-1], tuple(reversed(path)))

    def ranked(self, count: int) -> list[Path]:
        """The best path and the runners-up."""
        paths: list[list[Path]] = [[Path(0.0, ())], *([] for _character in self.word)]
        for edge in self.edges:
            longer = [Path(path.score + edge.score, (*path.edges, edge)) for path in paths[edge.start]]
            paths[edge.stop] = heapq.nlargest(count, paths[edge.stop] + longer, key=lambda path: path.score)
        return paths[-1]

    def totals(self, sharpness: float = 1.0) -> list[float]:
        """For each place, the log of the summed probability of all paths that end there."""
        totals = [0.0] + [-math.inf] * len(self.word)
        for edge in self.edges:
            low, high = sorted((totals[edge.stop], totals[edge.start] + sharpness * edge.score))
            totals[edge.stop] = high + math.log1p(math.exp(low - high))
        return totals

    def with_probabilities(self, paths: list[Path], sharpness: float = 1.0) -> list[tuple[Path, float]]:
        """Each path with how often `sample` would draw it."""
        whole = self.totals(sharpness)[-1]
        return [(path, min(math.exp(sharpness * path.score - whole), 1)) for path in paths]

    def sample(self, count: int, *, seed: int, sharpness: float) -> list[Path]:
        """Paths drawn in proportion to their probability to the power `sharpness`: subword regularization."""
        totals, draw, paths = self.totals(sharpness), random.Random(seed), []
        for _path in range(count):
            chosen, at = [], len(self.word)
            while at:
                ending = [edge for edge in self.edges if edge.stop == at]
                weights = [math.exp(totals[e.start] + sharpness * e.score - totals[at]) for e in ending]
                chosen += draw.choices(ending, weights)
                at = chosen[-1].start
            paths.append(Path(sum(edge.score for edge in chosen), tuple(reversed(chosen))))
        return paths

    def part(self, start: int, stop: int) -> "Lattice":
        inside = (edge for edge in self.edges if start <= edge.start and edge.stop <= stop)
        return Lattice(
            self.word[start:stop], [e._replace(start=e.start - start, stop=e.stop - start) for e in inside]
        )


@dataclass(frozen=True)
class LatticeTrace:
    lattice: Lattice
    pieces: list[str]
    places: list[tuple[int, int]]
    """The characters behind each piece."""


@dataclass(frozen=True)
class Unigram:
    vocabulary: Mapping[str, int] = field(repr=False)
    scores: Mapping[str, float] = field(repr=False)
    unknown: str = "<unk>"
    byte_fallback: bool = False

    def lattice(self, word: str) -> Lattice:
        edges = []
        for start, character in enumerate(word):
            for stop in range(start + 1, min(start + self._longest, len(word)) + 1):
                if (piece := word[start:stop]) in self.scores:
                    edges.append(Edge(start, stop, piece, self.scores[piece], piece != self.unknown))
            if character not in self.scores:
                edges.append(Edge(start, start + 1, self.unknown, self._unknown_score, known=False))
        return Lattice(word, edges)

    def trace(self, word: str) -> LatticeTrace:
        """A run of unknown characters becomes one token, or its bytes.

        >>> Unigram({}, {"t": -3, "ea": -2, "te": -2, "a": -4}).trace("tea爱茶").pieces
        ['t', 'ea', '<unk>']
        """
        lattice, tokens = self.lattice(word), []
        for known, run in groupby(lattice.best().edges, lambda edge: edge.known):
            edges = list(run)
            tokens += edges if known else self._stand_ins(word, edges)
        return LatticeTrace(lattice, [edge.piece for edge in tokens], [edge[:2] for edge in tokens])

    def _stand_ins(self, word: str, run: list[Edge]) -> list[Edge]:
        if self.byte_fallback and fallback_bytes(word[run[0].start : run[-1].stop], self.vocabulary):
            spelt = ((edge, fallback_bytes(word[edge.start : edge.stop], self.vocabulary)) for edge in run)
            return [edge._replace(piece=piece) for edge, pieces in spelt for piece in pieces or ()]
        return [run[0]._replace(stop=run[-1].stop)]

    @cached_property
    def _longest(self) -> int:
        return max(map(len, self.scores), default=1)

    @cached_property
    def _unknown_score(self) -> float:
        return min(self.scores.values(), default=0.0) - _UNKNOWN_PENALTY
