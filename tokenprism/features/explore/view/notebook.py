"""An explanation as a notebook draws it."""

from tokenprism.features.explore import focus
from tokenprism.features.explore.explanation import Explanation, Word
from tokenprism.features.explore.view import traces
from tokenprism.features.explore.view.stages import merge_tree, stages_view
from tokenprism.i18n import _
from tokenprism.tokenizers.replay.bpe import MergeTrace
from tokenprism.tokenizers.replay.pipeline import CannotReplayError
from tokenprism.tokenizers.replay.wordpiece import MatchTrace
from tokenprism.view.base.prose import remark, side_by_side
from tokenprism.view.render import render, stylesheet
from tokenprism.view.tokens import WINDOW, counts, token_view

MOST_WORDS = 24


def standalone(explanation: Explanation) -> str:
    """The tokens, then each of the first words in a fold. The most telling one is open."""
    encoding, window = explanation.encoding, range(min(len(explanation.encoding.ids), WINDOW))
    words = [
        tokens for chunk in explanation.chunks[:MOST_WORDS] if (tokens := explanation.tokens_of(chunk.number))
    ]
    telling = explanation.token_to_explain(None, None) if words else None
    folds = [
        (
            [
                encoding.tokenizer.label(token_id)
                for token_id in encoding.ids[word.start : word.stop][:WINDOW]
            ],
            telling in word,
            _steps(explanation, word.start),
        )
        for word in words
    ]
    view = token_view(encoding, window) + render("explore/words.html", folds=folds)
    if len(explanation.chunks) > MOST_WORDS:
        message = _(
            "The first {shown:,} of {total:,} chunks are explained. For another, explain a shorter text."
        )
        view += remark(message, shown=MOST_WORDS, total=len(explanation.chunks))
    return render(
        "tokens/standalone.html",
        css=stylesheet(),
        counts=counts(encoding),
        view=view,
        shown=len(window),
        total=len(encoding.ids),
    )


def _steps(explanation: Explanation, position: int) -> str:
    try:
        word = explanation.word_at(position)
    except CannotReplayError as error:
        return remark("{reason}", reason=error.message())
    shown = focus.around(explanation.encoding, word.tokens, position)
    return stages_view(explanation, word, shown) + _model_steps(explanation, word, len(shown))


def _model_steps(explanation: Explanation, word: Word, count: int) -> str:
    """For the word's first `count` tokens."""
    trace, pipeline = word.trace, explanation.pipeline
    if trace is None:
        return ""
    if isinstance(trace, MatchTrace):
        return traces.attempts(trace, pipeline.model)
    if isinstance(trace, MergeTrace):
        part, in_bytes = trace.part(0, count), pipeline.spelling == "bytes"
        draw = traces.merge_step if part.looked_up else merge_tree
        return draw(part, len(part.merges), in_bytes=in_bytes)
    lattice = traces.lattice_of(trace, range(count))
    return side_by_side(traces.best_paths(lattice), traces.every_piece(lattice))
