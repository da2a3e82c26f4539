"""The model's own steps on one word, for each algorithm."""

import math

import streamlit as st

from components.display import render, say
from components.pictures import picture_buttons
from components.state import bound
from components.stepper import stepper
from tokenprism.i18n import _
from tokenprism.replay.bpe import Bpe, MergeTrace
from tokenprism.replay.pipeline import Model, Pipeline, Trace
from tokenprism.replay.unigram import LatticeTrace, Path
from tokenprism.replay.wordpiece import MatchTrace, WordPiece
from tokenprism.view.tree import lay_out_tree

_PATHS = 5
_LONGEST_LATTICE = 30


def in_one_sentence(model: Model) -> str:
    if isinstance(model, Bpe):
        return _(
            "BPE starts from single symbols, and merges neighbours in the order in which it learnt the pairs."
        )
    if isinstance(model, WordPiece):
        message = _(
            "WordPiece takes the longest piece that fits, again and again. {prefix} marks one that "
            "continues a word."
        )
        return message.format(prefix=model.prefix)
    return _("Unigram weighs every way to spell the chunk with its pieces, and takes the likeliest.")


def show_trace(trace: Trace, pieces: range, pipeline: Pipeline) -> None:
    if isinstance(trace, MergeTrace):
        merges(trace.part(pieces.start, pieces.stop), in_bytes=pipeline.spelling == "bytes")
    elif isinstance(trace, MatchTrace):
        _matches(trace, pipeline.model)
    else:
        _lattice(trace, pieces)


def merges(trace: MergeTrace, *, in_bytes: bool) -> None:
    st.subheader(_("The merges"), anchor=False)
    if trace.looked_up:
        say(_("The whole chunk is in the vocabulary, and this tokenizer looks there before it merges."))
        return
    nodes, last = lay_out_tree(trace, in_bytes=in_bytes), len(trace.merges)

    def draw(step: int) -> None:
        sentences = [_("The chunk starts as single symbols.")]
        values: dict[str, object] = {}
        if step:
            merge = trace.merges[step - 1]
            sentences = [
                _(
                    "Step {step}: **{left}** + **{right}** has the lowest rank of all neighbours, "
                    "{rank:,}; it was learnt earliest."
                )
            ]
            values = {"step": step, "left": merge.left, "right": merge.right, "rank": merge.rank}
        if step == last:
            sentences.append(
                _("No neighbours are left that have a merge, so the coloured boxes are the tokens.")
            )
        say(" ".join(sentences), **values)
        st.html(render("merge_tree.html", nodes=nodes, leaves=len(trace.symbols), step=step))

    stepper(f"merges@{hash(tuple(trace.symbols))}-{last}", last, draw, label=_("Merges made"), start=last)
    picture_buttons("merges", "[data-testid=merge-tree]", width="stretch")


def _matches(trace: MatchTrace, model: Model) -> None:
    st.subheader(_("The attempts"), anchor=False)
    if not trace.searches:
        message = _(
            "The word has over {limit} characters, so WordPiece does not try: it becomes **{unknown}**."
        )
        say(message, limit=trace.longest_word, unknown=model.unknown)
        return
    st.caption(
        _(
            "Each line starts with all that is left of the word, and drops a character until the "
            "vocabulary has it."
        )
    )
    st.html(render("matches.html", searches=trace.searches, vocabulary=model.vocabulary))
    if (failed := trace.searches[-1]).found is None:
        message = _(
            "Not even **{piece}** is in the vocabulary. WordPiece cannot skip it, so the whole word "
            "becomes **{unknown}**."
        )
        say(message, piece=failed.misses[-1], unknown=model.unknown)


def _lattice(trace: LatticeTrace, pieces: range) -> None:
    start, stop = trace.places[pieces.start][0], trace.places[pieces.stop - 1][1]
    lattice = trace.lattice.part(start, min(stop, start + _LONGEST_LATTICE))
    best = lattice.best()
    st.subheader(_("The lattice"), anchor=False)
    st.caption(
        _(
            "Every piece that occurs in the chunk, with its log-probability. The coloured path has the "
            "highest sum."
        )
    )
    others = sorted(
        set(lattice.edges) - set(best.edges), key=lambda edge: (edge.start - edge.stop, edge.start)
    )
    st.html(render("lattice.html", word=lattice.word, best=best, others=others))

    def with_chances(paths: list[Path], sharpness: float) -> list[tuple[Path, float]]:
        whole = lattice.totals(sharpness)[-1]
        return [(path, min(math.exp(sharpness * path.score - whole), 1)) for path in paths]

    left, right = st.columns(2, gap="large")
    with left:
        st.html(
            render(
                "paths.html",
                title=_("The best split, and the runners-up"),
                paths=with_chances(lattice.ranked(_PATHS), 1),
            )
        )
    with right:
        table = st.container()
        with st.container(horizontal=True):
            seed = st.number_input(
                _("Seed"), min_value=0, width=130, **bound("seed", 0, limits=(0, math.inf))
            )
            about = _(
                "Each split is drawn in proportion to its probability to this power. Lower gives more "
                "variety."
            )
            sharpness = st.slider(
                _("Sharpness (alpha)"),
                0.0,
                1.0,
                step=0.05,
                help=about,
                **bound("alpha", 0.2, limits=(0.0, 1.0)),
            )
        drawn = with_chances(lattice.sample(_PATHS, seed=seed, sharpness=sharpness), sharpness)
        table.html(render("paths.html", title=_("Splits drawn at random"), paths=drawn))
        st.caption(
            _("Training on such draws, called subword regularization, makes a model less tied to one split.")
        )
