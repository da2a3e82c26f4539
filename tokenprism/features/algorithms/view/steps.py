"""One step of a teaching trainer, with the sentences that explain it."""

from collections import Counter
from collections.abc import Mapping

from tokenprism.features.algorithms.contest import METHODS, Entry
from tokenprism.features.algorithms.corpus import words_of
from tokenprism.features.algorithms.merging import Step
from tokenprism.features.algorithms.typed_vocabulary import Split
from tokenprism.features.algorithms.unigram import Round
from tokenprism.features.algorithms.view import (
    Label,
    candidates_table,
    corpus_view,
    learnt_view,
    splits_table,
)
from tokenprism.i18n import _, joined
from tokenprism.text.amounts import percent
from tokenprism.tokenizers.counting import shortest
from tokenprism.view.base.prose import sentence, side_by_side

_SHOWN_CHARACTERS = 24


def merge_view(steps: list[Step], at: int, words: Counter[str], label: Label, *, scored: bool) -> str:
    """The pairs that competed for merge `at`, beside the corpus after it."""
    step = steps[at]
    if at:
        left = _winner(step, at, label) + candidates_table(step, label, scored=scored)
    else:
        left = sentence(_("Before the first merge, every word is spelt out one symbol at a time."))
    before = steps[max(at - 1, 0)].in_use
    change = {
        1: _(
            "The corpus is now spelt with **{now:,}** different symbols, up from {before:,}: the merged "
            "symbol is new, and both of its parts are still needed in other words."
        ),
        0: _(
            "The corpus is still spelt with **{now:,}** different symbols: the merged symbol is new, but "
            "one of its parts is no longer needed in any word."
        ),
        -1: _(
            "The corpus is now spelt with **{now:,}** different symbols, down from {before:,}: the merged "
            "symbol is new, but neither of its parts is needed in any word now."
        ),
    }[(step.in_use > before) - (step.in_use < before)]
    said = sentence(change, before=before, now=step.in_use) if at else ""
    return side_by_side(left, said + corpus_view(step, words, label) + learnt_view(steps[: at + 1], label))


def _winner(step: Step, at: int, label: Label) -> str:
    winner, *others = step.candidates
    sentences = [_("Merge {step} makes **{piece}**.")]
    if others and others[0].score == winner.score:
        sentences.append(
            _("Another pair scores the same; this one wins because it comes first in the corpus.")
        )
    values: dict[str, object] = {"step": at, "piece": label(step.piece)}
    if step.commonest and step.commonest.pair == winner.pair:
        sentences.append(_("BPE would have chosen the same."))
    elif step.commonest:
        sentences.append(_("BPE would have chosen **{pair}**, with a count of {count:,}."))
        values |= {"pair": " + ".join(step.commonest.pair), "count": step.commonest.together}
    return sentence(joined(sentences), **values)


def round_summary(now: Round, at: int) -> str:
    if at:
        message = _("After round {step}: **{size:,}** pieces, and a corpus loss of **{loss:,.1f}**.")
    else:
        message = _(
            "Training starts from every character and the commonest runs of characters: **{size:,}** "
            "pieces, with a corpus loss of **{loss:,.1f}**."
        )
    if now.dropped:
        ahead = _(
            "The next round removes the {count:,} pieces with the lowest cost. Single characters always "
            "stay, so every word can still be spelt."
        )
        message = joined([message, ahead])
    return sentence(message, step=at, size=len(now.probabilities), loss=now.loss, count=len(now.dropped))


def method_names() -> dict[str, str]:
    return dict(zip(METHODS, (_("Word"), _("Character"), "BPE", _("WordPiece"), _("Unigram")), strict=True))


def contest_table(entries: Mapping[str, Entry], unseen: str) -> str:
    """Each method at one vocabulary size, on the start of the unseen text."""
    names, best = method_names(), shortest({method: entry.total for method, entry in entries.items()})
    start = unseen.strip().partition("\n")[0]
    words = words_of(start)[: len(words_of(start[:_SHOWN_CHARACTERS]))]
    rows = [
        (
            names[method],
            list(map(entry.split, words)),
            [
                f"{entry.size:,}",
                f"{('★ ' if method in best else '')}{entry.total.tokens:,}",
                f"{('⚠ ' if entry.total.loses_text else '')}{percent(entry.total.unknown_share)}"
                if entry.total.unknown
                else "–",
            ],
        )
        for method, entry in entries.items()
    ]
    columns = [_("Method"), _("Entries used"), _("Tokens"), _("Unknown"), _("The start of the unseen text")]
    return splits_table(rows, columns)


def typed_view(split: Split) -> str:
    """A text under a typed vocabulary, and how its entries were read."""
    rule = {
        "": _("No entry marks the edge of a word, so any entry fits anywhere: forward maximum matching."),
        "</w>": _("Some entries end in **{marker}**, so it is put after each word."),
        "##": _(
            "Some entries start with **{marker}**, so this is WordPiece: only they can continue a word, and "
            "one miss makes the whole word unknown."
        ),
    }.get(split.marker) or _("Some entries start with **{marker}**, so it is put before each word.")
    counts = _("Vocabulary size: **{size:,}**. Tokens: **{count:,}**.")
    return splits_table([(_("Longest match"), split.words, ())]) + sentence(
        joined([counts, rule]), size=len(split.entries), count=sum(map(len, split.words)), marker=split.marker
    )
