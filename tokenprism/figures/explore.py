"""Explore as a figure: a text's tokens, why one word is split so, or decoded IDs."""

from dataclasses import replace
from itertools import pairwise

import regex

from tokenprism.encoding import Encoding, Kind
from tokenprism.errors import TokenprismError
from tokenprism.explaining import focus
from tokenprism.explaining.explanation import Explanation
from tokenprism.figures.figure import Cuts, Figure, NextMerge, Value, tokens_left_out, with_added
from tokenprism.figures.sources import Sources
from tokenprism.i18n import N_, _
from tokenprism.labels import label
from tokenprism.pasted import decode_pasted
from tokenprism.readable import escaped, is_partial
from tokenprism.records.pages import Explore
from tokenprism.replay.bpe import MergeTrace
from tokenprism.replay.wordpiece import MatchTrace
from tokenprism.segments import count_words, grapheme_edges
from tokenprism.view.base.prose import side_by_side
from tokenprism.view.figure import folded, piece_rows
from tokenprism.view.render import percent
from tokenprism.view.replay import bytes_view, stages_view, traces
from tokenprism.view.tokens import WINDOW, counts, decoded_view, token_box, token_view
from tokenprism.view.tokens.layout import Show


def draw(page: Explore, sources: Sources) -> Figure:
    tokenizer = sources.tokenizer(page.tokenizer)
    if page.tab == "decode" and page.pasted.strip():
        rows = decode_pasted(tokenizer, page.pasted, skip_special_tokens=page.skip_special_tokens)
        return Figure(label(page.tokenizer), decoded_view(rows), {"decoded": tuple(row.text for row in rows)})
    encoding = tokenizer.encode(
        page.text, special_tokens=page.special_tokens, split_special_tokens=page.split_special_tokens
    )
    html = tokens_of(encoding, page.show, whitespace=page.whitespace)
    figure = Figure(
        label(page.tokenizer), html, values_of(encoding), cuts=_cuts(encoding), counting=counting_of(encoding)
    )
    if page.tab == "why":
        return _why(page, encoding, figure)
    return replace(figure, html=counts(encoding) + html)


def tokens_of(encoding: Encoding, show: Show = Show.TEXT, *, whitespace: bool = True) -> str:
    window = range(min(len(encoding.ids), WINDOW))
    view = token_view(encoding, window, show=show, whitespace=whitespace)
    return token_box(view, height=30) + tokens_left_out(len(window), len(encoding.ids))


def values_of(encoding: Encoding) -> dict[str, Value]:
    text, ids, tokenizer = encoding.text, encoding.ids, encoding.tokenizer
    return {
        "text": text,
        "tokens": len(ids),
        "characters": len(grapheme_edges(text)) - 1,
        "bytes": len(text.encode()),
        "chinese": len(regex.findall(r"\p{Han}", text)),
        "words": count_words(text),
        "ids": tuple(map(str, ids)),
        "pieces": tuple(map(tokenizer.label, ids)),
        "distinct": len(set(ids)),
        "partial": sum(is_partial(tokenizer.token_bytes(token_id)) for token_id in ids),
        "unknown": sum(token_id == tokenizer.unknown_id for token_id in ids),
        "unknown_share": percent(encoding.unknown_share),
        "decoded": tokenizer.decode(ids),
        "vocabulary": tokenizer.vocab_size or len(set(ids)),
    }


def counting_of(encoding: Encoding) -> dict[str, str]:
    added = (encoding.pieces[at] for at in range(len(encoding.ids)) if at not in encoding.body)
    counting = dict.fromkeys(("tokens", "distinct"), with_added(added))
    if len(grapheme_edges(encoding.text)) - 1 != len(encoding.text):
        counting["characters"] = _("A letter with its marks, or a whole emoji, counts as one character.")
    return counting


def _cuts(encoding: Encoding) -> Cuts:
    spans = [span for span in encoding.spans if span.text]
    blanks = [span for span in spans if encoding.span_kind(span) is Kind.SPACE]
    return Cuts(
        encoding.text,
        frozenset(span.start for span in spans),
        frozenset(at for span in blanks for at in range(span.start, span.start + len(span.text))),
    )


def _why(page: Explore, encoding: Encoding, figure: Figure) -> Figure:
    if not encoding.body:
        raise TokenprismError(N_("No text yet, so no tokens."))
    explanation = Explanation(encoding, split_special_tokens=page.split_special_tokens)
    position = explanation.token_to_explain(page.token, None)
    word, pipeline = explanation.word_at(position), explanation.pipeline
    shown = focus.around(encoding, word.tokens, position)
    pieces = range(shown.start - word.tokens.start, shown.stop - word.tokens.start)
    stages = stages_view(explanation, word, shown)
    figure = replace(figure, values={**figure.values, "word": word.source.strip()})
    if word.trace is None:
        return replace(figure, html=figure.html + stages)
    html = figure.html + folded(_("Every stage of the tokenizer"), stages)
    if not word.source.isascii() and (table := focus.byte_table(encoding, shown)):
        html += bytes_view(table, explanation)
    if isinstance(word.trace, MatchTrace):
        return replace(figure, html=html + traces.attempts(word.trace, pipeline.model))
    if not isinstance(word.trace, MergeTrace):
        lattice = traces.lattice_of(word.trace, pieces)
        return replace(
            figure, html=html + side_by_side(traces.best_paths(lattice), traces.every_piece(lattice))
        )
    trace, in_bytes = word.trace.part(pieces.start, pieces.stop), pipeline.spelling == "bytes"
    last = len(trace.merges)
    step = None if page.step is None or page.step > last else page.step
    merges = tuple(f"{merge.left} + {merge.right}" for merge in trace.merges)
    return replace(
        figure,
        html=html,
        values={**figure.values, "merges": merges, "steps": last},
        steps={at: traces.merge_step(trace, at, in_bytes=in_bytes) for at in range(last + 1)},
        step=last if step is None else step,
        next_merge=_next_merge(trace, page.step or 0),
    )


def _next_merge(trace: MergeTrace, step: int) -> NextMerge | None:
    if step >= len(trace.merges):
        return None
    by_start = dict(enumerate(trace.symbols))
    for merge in trace.merges[:step]:
        by_start[merge.start] = merge.piece
        del by_start[merge.middle]
    symbols, merge = list(by_start.values()), trace.merges[step]
    pairs = {(escaped(a), escaped(b)): (a, b) == (merge.left, merge.right) for a, b in pairwise(symbols)}
    return NextMerge(piece_rows(symbols), pairs, step)
