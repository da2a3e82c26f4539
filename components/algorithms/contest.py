"""Five methods on one corpus, at one vocabulary size."""

from collections.abc import Callable

import streamlit as st

from components.shell import state
from components.shell.queues import BRIEF
from components.shell.results import remember
from components.shell.state import bind
from components.widgets import charts
from components.widgets.pictures import picture_buttons
from tokenprism.counting import Total, shortest
from tokenprism.i18n import _
from tokenprism.records.pages import Algorithms
from tokenprism.teaching import contest
from tokenprism.teaching.corpus import Sample
from tokenprism.view.training import ranking_note
from tokenprism.view.training.steps import contest_table, method_names


def contest_lesson(sample: Sample) -> None:
    st.caption(
        _(
            "Pretrained tokenizers differ in their data too. Here all five learn from the same corpus, "
            "and split the same unseen text."
        )
    )
    with st.spinner(_("Training…")):
        results = remember("contest", sample, lambda: contest.run(sample), BRIEF)
    names = method_names()
    sizes = list(results)
    size = chosen if (chosen := state.value(Algorithms.size)) in sizes else sizes[len(sizes) // 2]
    st.select_slider(_("Vocabulary size"), sizes, size, **bind(Algorithms.size, size, variant=tuple(sizes)))

    best = shortest({method: entry.total for method, entry in results[size].items()})
    st.html(contest_table(results[size], sample.unseen))
    st.html(ranking_note())
    picture_buttons("methods", "[data-testid=splits]", width="stretch")
    if not best:
        st.info(
            _(
                "The unseen text has many characters that this small corpus lacks, and no method here "
                "can spell those. Real tokenizers learn from far more, or fall back on bytes."
            )
        )

    measures: dict[str, tuple[str, Callable[[Total], float], str]] = {
        "length": (_("Tokens in the unseen text"), lambda total: total.tokens, ",d"),
        "unknown": (_("Unknown share"), lambda total: total.unknown_share, ".0%"),
    }
    for column, (key, (title, measure, form)) in zip(
        st.columns(2, gap="large"), measures.items(), strict=True
    ):
        series = [
            (name, [measure(results[each][method].total) for each in sizes]) for method, name in names.items()
        ]
        xaxis = {"title": _("Vocabulary size")}
        yaxis = {"title": title, "tickformat": form, "rangemode": "tozero"}
        with column:
            charts.lines(sizes, series, xaxis, yaxis, key=key, alt=title, rule=(size, ""))
    st.caption(
        _(
            "Spaces are free for every method, so a lone `</w>` is not counted. WordPiece's score "
            "favours rare pairs, which on a small corpus do little to shorten new text."
        )
    )
