"""From a text to the words that a trainer counts."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

import regex

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_
from tokenprism.text.corpus import built_in
from tokenprism.text.limits import check_text

MOST_CHARACTERS = 20_000

# Chinese has no spaces, so there a "word" runs up to the next punctuation mark.
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]{1,32}|\S")


class Sample(NamedTuple):
    training: str
    unseen: str


def words_of(text: str) -> list[str]:
    """Runs of letters and digits; any other character stands alone.

    >>> words_of("Tea, 喝茶。")
    ['Tea', ',', '喝茶', '。']
    """
    return list(_WORD.findall(text))


def count_words(text: str) -> Counter[str]:
    """Each word with its count, in order of first appearance."""
    if len(text) > MOST_CHARACTERS:
        template = N_(
            "This text has {length:,} characters, and these trainers take {limit:,}. "
            "Shorten it, or train on all of it on the Build page."
        )
        raise TokenprismError(template, length=len(text), limit=MOST_CHARACTERS)
    check_text(text)
    if not (words := Counter(words_of(text))):
        raise TokenprismError(N_("There is no text to learn from or to split. Type a few words."))
    return words


def sample(name: str) -> Sample:
    """The classroom's nine words, or thirty sentences with ten more held back."""
    if name == "classroom":
        return Sample(
            "low lower newest widest newest widest widest widest nice", "lowest newer wider nicest slow"
        )
    if name.startswith("zh-"):
        # Varied sentences share too few characters: no method could spell the unseen ones.
        text = Path(__file__).with_name(f"{name}.txt").read_text(encoding="utf-8")
        return Sample(*text.strip().split("\n\n"))
    sentences = built_in()[name]
    return Sample("\n".join(line for row, line in enumerate(sentences) if row % 4), "\n".join(sentences[::4]))
