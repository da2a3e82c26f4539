"""WordPiece: as BPE, but merge the pair whose parts are seldom seen apart.

This is the score that textbooks give. Google's own trainer was never published, and the `tokenizers`
library's `WordPieceTrainer` counts pairs as BPE does.
"""

from collections.abc import Iterator, Mapping

from tokenprism.features.algorithms.merging import Corpus, Step, Symbols

PREFIX = "##"


def first_symbols(word: str) -> Symbols:
    """Characters, marked where they continue a word.

    >>> first_symbols("low")
    ('l', '##o', '##w')
    """
    return (word[0], *(PREFIX + character for character in word[1:]))


def train(words: Mapping[str, int]) -> Iterator[Step]:
    """Until every word is one symbol. `s` occurs only before `##l`, so that pair goes first:

    >>> [step.piece for step in train({"low": 2, "slow": 1})][1]
    'sl'
    """
    corpus = Corpus({first_symbols(word): count for word, count in words.items()})
    yield corpus.step([])
    while corpus.pairs:
        count = corpus.symbols
        scores = {
            pair: together / (count[pair[0]] * count[pair[1]]) for pair, together in corpus.pairs.items()
        }
        candidates, (commonest,) = corpus.best(scores), corpus.best(corpus.pairs, 1)
        left, right = candidates[0].pair
        piece = left + right.removeprefix(PREFIX)
        corpus.merge((left, right), piece)
        yield corpus.step(candidates, piece, commonest)
