"""Unigram, one pruning round at a time."""

import streamlit as st

from components.algorithms.merging import try_words
from components.shell.presenting import folded, stage
from components.shell.queues import BRIEF
from components.shell.results import remember
from components.widgets import charts
from components.widgets.pictures import picture_buttons
from components.widgets.stepper import stepper
from tokenprism.i18n import _
from tokenprism.records.pages import Algorithms
from tokenprism.teaching import runs, splitting, unigram
from tokenprism.teaching.corpus import Sample, count_words
from tokenprism.view.training import dropped_view, round_table
from tokenprism.view.training.steps import round_summary


def unigram_lesson(sample: Sample) -> None:
    folded("rule").caption(
        _(
            "Start with too many pieces. Estimate their probabilities, drop those that the corpus misses "
            "least, and repeat."
        )
    )
    words = count_words(sample.training)
    rounds = remember("unigram", sample.training, lambda: runs.unigram_rounds(words), BRIEF)

    def draw(at: int) -> None:
        now = rounds[at]
        st.html(round_summary(now, at))
        left, right = stage().columns([3, 2], gap="large")
        with left:
            st.html(round_table(now))
            picture_buttons("round", "[data-testid=round]", width="stretch")
            st.caption(
                _(
                    "The loss is minus the log of the corpus's probability. A piece's cost is how much "
                    "the loss would rise without it."
                )
            )
        with right:
            _loss_chart(rounds, at)
            if now.dropped:
                st.caption(_("Dropped next"))
                st.html(dropped_view(now))
        try_words(sample, {_("Likeliest split"): splitting.with_unigram(now)}, str)

    stepper(Algorithms.unigram_step, len(rounds) - 1, draw, label=_("Rounds made"))


def _loss_chart(rounds: list[unigram.Round], at: int) -> None:
    title = _("Corpus loss")
    charts.lines(
        [len(each.probabilities) for each in rounds],
        [(title, [each.loss for each in rounds])],
        {"title": _("Vocabulary size"), "autorange": "reversed"},
        {"title": title},
        key="loss",
        alt=title,
        height=200,
        dots=[14 if index == at else 5 for index in range(len(rounds))],
    )
