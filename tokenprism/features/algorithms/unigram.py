"""Unigram: start with too many pieces, and drop those that the corpus misses least.

A split's probability is the product of its pieces'. A word's is the sum over all its splits, and the
loss is minus the log of that, summed over the corpus.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

LONGEST_PIECE = 8
SEED_PIECES = 400
_ESTIMATES_A_ROUND = 2
# Added to every piece's count, so that a character which no word needs today stays usable.
_SMOOTHING = 0.01

Probabilities = dict[str, float]
Occurrence = tuple[int, int, str]


@dataclass(frozen=True)
class Round:
    probabilities: Probabilities
    loss: float
    costs: dict[str, float]
    """How much the loss would rise without each piece. Characters have none: they always stay."""
    dropped: list[str]
    """What this round removes, the cheapest first."""


def seed(words: Mapping[str, int], extra: int) -> Counter[str]:
    """Every character, and the `extra` substrings that cover the most text, with their counts."""
    counts: Counter[str] = Counter()
    for word, count in words.items():
        for start in range(len(word)):
            for stop in range(start + 1, min(start + LONGEST_PIECE, len(word)) + 1):
                counts[word[start:stop]] += count
    # A substring seen once covers nothing that its word does not, so it comes last.
    longer = sorted((p for p in counts if len(p) > 1), key=lambda p: (-(counts[p] - 1) * len(p), len(p)))
    return Counter({piece: counts[piece] for piece in [*(p for p in counts if len(p) == 1), *longer[:extra]]})


def train(words: Mapping[str, int], counts: Mapping[str, float], sizes: Iterable[int]) -> Iterator[Round]:
    """From the seed's `counts`, one round for each of `sizes`, and a last one that drops nothing."""
    probabilities = _normalized(counts)
    places = {word: _occurrences(word, probabilities) for word in words}
    for size in [*sizes, None]:
        for _estimate in range(_ESTIMATES_A_ROUND):
            probabilities = _estimated(words, places, probabilities)
        loss, costs = 0.0, {piece: 0.0 for piece in probabilities if len(piece) > 1}
        for word, count in words.items():
            whole = _forward(word, places[word], probabilities)[-1]
            loss -= count * math.log(whole)
            for piece in costs.keys() & {piece for _start, _stop, piece in places[word]}:
                without = _forward(
                    word, [place for place in places[word] if place[2] != piece], probabilities
                )[-1]
                costs[piece] += count * math.log(whole / without)
        surplus = 0 if size is None else max(len(probabilities) - size, 0)
        dropped = sorted(costs, key=costs.__getitem__)[:surplus]
        yield Round(probabilities, loss, costs, dropped)

        gone = set(dropped)
        probabilities = _normalized({piece: p for piece, p in probabilities.items() if piece not in gone})
        places = {word: [place for place in places[word] if place[2] not in gone] for word in words}


def shrinking(counts: Mapping[str, float]) -> list[int]:
    """Sizes that drop a quarter of the longer pieces at a time, down to the characters alone."""
    characters = sum(len(piece) == 1 for piece in counts)
    sizes, longer = [], len(counts) - characters
    while longer:
        longer = longer * 3 // 4
        sizes.append(characters + longer)
    return sizes


def _occurrences(word: str, pieces: Probabilities) -> list[Occurrence]:
    """Where pieces occur in a word, in order of their start."""
    stretches = (
        (i, j) for i in range(len(word)) for j in range(i + 1, min(i + LONGEST_PIECE, len(word)) + 1)
    )
    return [(start, stop, word[start:stop]) for start, stop in stretches if word[start:stop] in pieces]


def _forward(word: str, places: list[Occurrence], probabilities: Probabilities) -> list[float]:
    """The probability of each of the word's beginnings, over all their splits."""
    before = [1.0] + [0.0] * len(word)
    for start, stop, piece in places:
        before[stop] += before[start] * probabilities[piece]
    return before


def _estimated(
    words: Mapping[str, int], places: Mapping[str, list[Occurrence]], probabilities: Probabilities
) -> Probabilities:
    """One step of expectation-maximization: count each piece by how likely the splits are that use it."""
    expected = dict.fromkeys(probabilities, _SMOOTHING)
    for word, count in words.items():
        before, after = _forward(word, places[word], probabilities), [0.0] * len(word) + [1.0]
        for start, stop, piece in reversed(places[word]):
            after[start] += probabilities[piece] * after[stop]
            expected[piece] += count * before[start] * probabilities[piece] * after[stop] / before[-1]
    return _normalized(expected)


def _normalized(weights: Mapping[str, float]) -> Probabilities:
    total = sum(weights.values())
    return {piece: weight / total for piece, weight in weights.items()}
