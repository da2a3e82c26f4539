"""Whole runs of the trainers, as far as a page steps through them."""

from collections import Counter
from itertools import islice

from tokenprism.features.algorithms import bpe, unigram, wordpiece
from tokenprism.features.algorithms.corpus import Sample, words_of
from tokenprism.features.algorithms.merging import Step

MOST_MERGES = 200


def bpe_steps(words: Counter[str], *, on_bytes: bool) -> list[Step]:
    return list(islice(bpe.train(words, on_bytes=on_bytes), MOST_MERGES + 1))


def wordpiece_steps(words: Counter[str]) -> list[Step]:
    return list(islice(wordpiece.train(words), MOST_MERGES + 1))


def unigram_rounds(words: Counter[str]) -> list[unigram.Round]:
    seed = unigram.seed(words, unigram.SEED_PIECES)
    return list(unigram.train(words, seed, unigram.shrinking(seed)))


def new_words(sample: Sample) -> str:
    """A few unseen words, to split with what has been learnt."""
    return " ".join(words_of(sample.unseen)[:3])[:40]
