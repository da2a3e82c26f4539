"""Byte-pair encoding: merge the commonest pair, again and again."""

from collections.abc import Collection, Iterator, Mapping

from tokenprism.features.algorithms.merging import Corpus, Step, Symbols, merged
from tokenprism.text.byte_alphabet import spell

END = "</w>"


def first_symbols(word: str, *, on_bytes: bool = False) -> Symbols:
    """Characters and an end mark; or bytes after a space, as GPT-2 spells them.

    >>> first_symbols("low"), first_symbols("茶", on_bytes=True)
    (('l', 'o', 'w', '</w>'), ('Ġ', 'è', 'Į', '¶'))
    """
    return tuple(spell(f" {word}".encode())) if on_bytes else (*word, END)


def train(words: Mapping[str, int], *, on_bytes: bool = False) -> Iterator[Step]:
    """Until every word is one symbol.

    >>> [step.piece for step in train({"low": 2, "slow": 1})]
    ['', 'lo', 'low', 'low</w>', 'slow</w>']
    """
    corpus = Corpus({first_symbols(word, on_bytes=on_bytes): count for word, count in words.items()})
    yield corpus.step([])
    while corpus.pairs:
        candidates = corpus.best(corpus.pairs)
        left, right = candidates[0].pair
        corpus.merge((left, right), left + right)
        yield corpus.step(candidates, left + right)


def split_by_merges(symbols: Symbols, steps: list[Step]) -> Symbols:
    """What BPE does with a new word: make the same merges, in the same order."""
    for step in steps[1:]:
        if step.candidates[0].pair[0] in symbols:
            symbols = merged(symbols, step.candidates[0].pair, step.piece)
    return symbols


def split_by_longest_match(symbols: Symbols, vocabulary: Collection[str]) -> Symbols:
    """What many tutorials say that it does: take the longest piece that fits, from the left."""
    pieces, start = [], 0
    while start < len(symbols):
        stop = len(symbols)
        while stop > start + 1 and "".join(symbols[start:stop]) not in vocabulary:
            stop -= 1
        pieces.append("".join(symbols[start:stop]))
        start = stop
    return tuple(pieces)
