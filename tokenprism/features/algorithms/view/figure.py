"""Algorithms as a figure: a trainer's steps, or the five methods side by side."""

from tokenprism.features.algorithms.corpus import words_of
from tokenprism.features.algorithms.merging import vocabulary
from tokenprism.features.algorithms.record import Algorithms
from tokenprism.features.algorithms.result import AlgorithmsResult
from tokenprism.features.algorithms.splitting import Splitter
from tokenprism.features.algorithms.view import Label, byte_label, corpus_view, round_table, splits_table
from tokenprism.features.algorithms.view.steps import (
    contest_table,
    merge_view,
    method_names,
    round_summary,
    typed_view,
)
from tokenprism.features.figure import Figure, NextMerge, Value, steps_around, steps_left_out
from tokenprism.i18n import _
from tokenprism.view.base.prose import ranking_note


def draw(result: AlgorithmsResult) -> Figure:
    return {"contest": _contest, "unigram": _pruning, "match": _matching}.get(result.page.tab, _merging)(
        result
    )


def _matching(result: AlgorithmsResult) -> Figure:
    split = result.longest_match
    pieces = tuple(piece.text for word in split.words for piece in word)
    values: dict[str, Value] = {"vocabulary": len(split.entries), "tokens": len(pieces), "pieces": pieces}
    return Figure(_("Longest match"), typed_view(split), values)


def _merging(result: AlgorithmsResult) -> Figure:
    page, words, steps, is_bpe = result.page, result.words, result.steps, result.page.tab == "bpe"
    label: Label = byte_label if is_bpe and page.bytes else str
    last, asked = len(steps) - 1, page.bpe_step if is_bpe else page.wordpiece_step
    step = min(1 if asked is None else asked, last)

    def view(at: int) -> str:
        return merge_view(steps, at, words, label, scored=not is_bpe) + _new_words(
            page, result.splitter(at), label
        )

    next_merge = None
    if step < last:
        best = steps[step + 1].candidates
        pairs = {(label(each.pair[0]), label(each.pair[1])): each.score == best[0].score for each in best}
        next_merge = NextMerge(corpus_view(steps[step], words, label), dict(sorted(pairs.items())), step)
    winners = [each.candidates[0] for each in steps[1:]]
    values: dict[str, Value] = {
        "words": words.total(),
        "steps": last,
        "merges": tuple(" + ".join(map(label, each.pair)) for each in winners),
        "counts": tuple(each.together for each in winners),
        "alphabet": len(vocabulary(steps[:1])),
        "vocabulary": len(vocabulary(steps)),
    }
    shown = steps_around(step, last)
    views = {at: view(at) for at in shown}
    return Figure(
        method_names()[page.tab], steps_left_out(shown, last), values, views, step, next_merge=next_merge
    )


def _pruning(result: AlgorithmsResult) -> Figure:
    page, words, rounds = result.page, result.words, result.rounds
    last = len(rounds) - 1
    step = page.unigram_step if page.unigram_step and page.unigram_step <= last else 0
    shown = steps_around(step, last)
    views = {
        at: round_summary(rounds[at], at)
        + round_table(rounds[at])
        + _new_words(page, result.splitter(at), str)
        for at in shown
    }
    values: dict[str, Value] = {
        "words": words.total(),
        "steps": last,
        "seed": len(rounds[0].probabilities),
        "vocabulary": len(rounds[-1].probabilities),
    }
    return Figure(method_names()["unigram"], steps_left_out(shown, last), values, views, step)


def _new_words(page: Algorithms, split: Splitter, label: Label) -> str:
    """Only where the link names some."""
    words = words_of((page.word or "")[:120])
    return splits_table([(_("Split a new word"), list(map(split, words)), ())], label=label) if words else ""


def _contest(result: AlgorithmsResult) -> Figure:
    sample, results, size = result.page.sample, result.contest, result.size
    values: dict[str, Value] = {
        "vocabulary": size,
        "tokens": tuple(entry.total.tokens for entry in results[size].values()),
    }
    return Figure("", contest_table(results[size], sample.unseen) + ranking_note(), values)
