"""The teaching trainers' steps."""

from collections import Counter
from collections.abc import Callable, Sequence

from tokenprism.features.algorithms.merging import Step, vocabulary
from tokenprism.features.algorithms.splitting import Piece
from tokenprism.features.algorithms.unigram import Round
from tokenprism.text.byte_alphabet import unspell
from tokenprism.text.escaping import as_hex, is_partial
from tokenprism.view.base.prose import ranking_note as ranking_note
from tokenprism.view.render import render

Label = Callable[[str], str]
"""How a symbol is written."""
Split = tuple[str, list[list[Piece]], Sequence[str]]
"""A method's name, each word as its pieces, and further cells."""

_MOST_WORDS = 60
_MOST_PIECES = 600
_MOST_DROPPED = 30


def byte_label(symbol: str) -> str:
    """A symbol spelt in bytes, as its text; or, where that is part of a character, in hexadecimal."""
    data = unspell(symbol) or b""
    text = data.removeprefix(b" ")
    return ("Ġ" if text != data else "") + (as_hex(text) if is_partial(text) else text.decode())


def candidates_table(step: Step, label: Label, *, scored: bool) -> str:
    return render("algorithms/candidates.html", candidates=step.candidates, scored=scored, label=label)


def corpus_view(step: Step, words: Counter[str], label: Label) -> str:
    """The corpus's words as they are split now. Of many, those that hold the new piece come first."""
    counted = list(zip(step.words, words.values(), strict=True))
    if len(counted) > _MOST_WORDS:
        counted.sort(key=lambda item: (step.piece not in item[0], -item[1]))
    shown = counted[:_MOST_WORDS]
    return render(
        "algorithms/corpus_words.html", words=shown, total=len(counted), new=step.piece, label=label
    )


def learnt_view(steps: list[Step], label: Label) -> str:
    """The vocabulary and the merges of `steps`, which start before the first merge."""
    return render("algorithms/learnt.html", steps=steps, entries=vocabulary(steps), label=label)


def round_table(now: Round) -> str:
    """The pieces that would be missed most come first, and single characters last."""
    order = sorted(
        now.probabilities,
        key=lambda piece: (piece not in now.costs, -now.costs.get(piece, now.probabilities[piece])),
    )
    return render("algorithms/round.html", round=now, pieces=order[:_MOST_PIECES], dropped=set(now.dropped))


def dropped_view(now: Round) -> str:
    dropped = [((piece,), 1) for piece in now.dropped[:_MOST_DROPPED]]
    return render("algorithms/corpus_words.html", words=dropped, total=len(now.dropped), new="", label=str)


def splits_table(rows: Sequence[Split], columns: Sequence[str] = (), label: Label = str) -> str:
    return render("algorithms/splits.html", rows=rows, columns=columns, label=label)
