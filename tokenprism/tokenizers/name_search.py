"""Which line of a list someone means by what they typed."""

from collections.abc import Mapping

import regex

_WORD = regex.compile(r"[\p{L}\p{N}.]+")


def best_match(typed: str, lines: Mapping[str, str]) -> str | None:
    """`lines` are written as "label · description", by name. Names and labels rank above descriptions.

    Within each, a whole match ranks above whole words, those above the start of a word, and that above
    any other place. Letter case, spaces and hyphens do not matter.

    >>> lines = {"a": "BERT · WordPiece", "b": "o200k (GPT-4o)", "c": "cl100k (GPT-4)", "d": "Word · a rule"}
    >>> [best_match(typed, lines) for typed in ("word", "gpt4", "wordp", "llama")]
    ['d', 'c', 'a', None]
    """
    wanted = "".join(_words(typed))
    ranks: dict[str, tuple[bool, int]] = {}
    for name, line in lines.items() if wanted else ():
        label, _dot, description = line.partition(" · ")
        for is_description, text in ((False, name), (False, label), (True, description)):
            if (closeness := _closeness(wanted, _words(text))) is not None:
                ranks[name] = min(ranks.get(name, (True, 9)), (is_description, closeness))
    return min(ranks, key=ranks.__getitem__, default=None)


def _words(text: str) -> list[str]:
    return list(_WORD.findall(text.casefold()))


def _closeness(wanted: str, words: list[str]) -> int | None:
    runs = {
        "".join(words[start:stop]) for start in range(len(words)) for stop in range(start + 1, len(words) + 1)
    }
    whole = "".join(words)
    # Inside a word only Chinese matches, which has no spaces: "bert" must not mean RoBERTa.
    tests = (
        wanted == whole,
        wanted in runs,
        any(run.startswith(wanted) for run in runs),
        not wanted.isascii() and wanted in whole,
    )
    return tests.index(True) if any(tests) else None
