"""Compare's chart and table."""

from collections.abc import Mapping, Sequence

import streamlit as st

from components.shell import state
from components.shell.presenting import folded
from components.shell.results import remember
from components.tokenizers import picker
from components.tokenizers.loader import Failures
from components.widgets import charts
from components.widgets.inputs import (
    segments,
    select,
)
from components.widgets.pictures import picture_buttons
from tokenprism import comparison
from tokenprism.counting import Total
from tokenprism.encoding import Encoding
from tokenprism.i18n import _
from tokenprism.records.pages import Compare
from tokenprism.view.comparison import totals_table
from tokenprism.view.render import figure, percent


def show_totals(encodings: Mapping[str, Encoding], failures: Failures) -> None:
    names = list(encodings)
    scores, agreement = remember(
        "scores",
        [(name, encoding.text) for name, encoding in encodings.items()],
        lambda: (
            list(map(comparison.score, encodings.values())),
            comparison.agreement([*encodings.values()]),
        ),
    )
    totals = {name: comparison.total(encoding) for name, encoding in encodings.items()}
    measures = {
        "tokens": _("Tokens"),
        "characters_per_token": _("Characters per token"),
        "bytes_per_token": _("Bytes per token"),
        "split_characters": _("Split characters"),
    }
    table = st.container()
    about, picker_column = folded("reference").columns([3, 1], gap="large")
    about.caption(
        _(
            "Shared cuts are those that both tokenizers make, out of those that either makes. A "
            "round trip decodes back to exactly the text. A split "
            "character has its bytes in more than one token. A dropped one is in no token. Special "
            "tokens are not counted on this page."
        )
    )
    with picker_column:
        labels = {name: picker.label(name) for name in names}
        reference = select(_("Compare the cuts with"), labels, Compare.reference)
    asked_for = state.value(Compare.measure) != Compare.measure.default
    chart = st.expander(_("Chart"), expanded=asked_for, key="chart-fold", on_change="rerun")
    if chart.open:
        with chart:
            measure = segments(_("Chart"), measures, Compare.measure, wrap=True, label_visibility="collapsed")
            total_bars(totals, [getattr(score, measure) for score in scores])
    columns = [
        *list(measures.values())[1:],
        *(_("Dropped characters"), _("Round trip"), _("Vocabulary")),
        _("Cuts shared with {name}").format(name=labels[reference]),
    ]
    cells = [
        [
            figure(score.characters_per_token, "{:.2f}".format),
            figure(score.bytes_per_token, "{:.2f}".format),
            figure(score.split_characters),
            figure(score.dropped_characters),
            _("yes") if score.round_trip else _("no"),
            f"{score.vocab_size:,}" if score.vocab_size else _("open"),
            figure(shares[names.index(reference)], percent),
        ]
        for score, shares in zip(scores, agreement, strict=True)
    ]
    with table:
        show_table(totals, columns, cells, failures)
        picture_buttons("scores", "[data-testid=scores]", width="stretch")


def total_bars(totals: Mapping[str, Total], values: Sequence[float | None]) -> None:
    """A bar for each tokenizer, with any unknown share beside it."""
    notes = [
        figure(value, lambda number: f"{round(number, 2):,}")
        + f" · {'⚠ ' * total.loses_text}{percent(total.unknown_share)} {_('unknown')}" * bool(total.unknown)
        for value, total in zip(values, totals.values(), strict=True)
    ]
    flagged = [total.loses_text for total in totals.values()]
    labels, lengths = list(map(picker.label, totals)), [value or 0 for value in values]
    charts.bars(labels, lengths, notes, flagged, key="bars", alt=_("A bar for each tokenizer"))


def show_table(
    totals: Mapping[str, Total], columns: Sequence[str], cells: Sequence[Sequence[str]], failures: Failures
) -> None:
    labels = {name: picker.label(name) for name in totals}
    st.html(totals_table(totals, labels, columns, cells, picker.failure_rows(failures)))
