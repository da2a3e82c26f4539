"""What a check found: the verdict, the lengths, the findings, and one row."""

from collections.abc import Callable
from contextvars import copy_context
from dataclasses import replace
from functools import partial

import streamlit as st

from components.shell import state
from components.shell.state import bind, input_for
from components.widgets.clickable import clickable
from components.widgets.display import message_of
from components.widgets.inputs import number, pick_page
from components.widgets.pictures import picture_buttons
from tokenprism.features.dataset.histogram import bins_of
from tokenprism.features.dataset.record import Dataset
from tokenprism.features.dataset.report import Report
from tokenprism.features.dataset.result import DatasetResult
from tokenprism.features.dataset.view import costs_view, findings_view, lengths_view, verdict_view
from tokenprism.features.dataset.view.report import report_page
from tokenprism.features.dataset.view.rows import WINDOW, row_buttons, row_view
from tokenprism.i18n import _


def show(result: DatasetResult) -> None:
    page, report, shown = result.page, result.report, result.shown
    st.html(verdict_view(report))
    if report.rows_by_length:
        _lengths(page, report, shown)
    left, right = st.columns([2, 3], gap="medium")
    with left:
        clickable(
            findings_view(report, shown, live=True), key="findings", on_pick=_pick, changes="dataset-row"
        )
        _downloads(result)
    with right, st.container(key="dataset-row", border=True):
        _row(result)


def _pick(name: str) -> None:
    state.change({Dataset.show: name})


def _lengths(page: Dataset, report: Report, shown: str) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        clickable(lengths_view(report, shown, live=True), key="lengths", on_pick=_pick, changes="dataset-row")
        top = bins_of(report)[-1].edge
        moved = replace(input_for(Dataset.max_length), key="dataset.slider")
        st.slider(
            "`max_length`",
            1,
            top,
            min(page.limit, top),
            format="%d" if page.limit <= top else " ",  # a limit past the axis is not where the thumb is
            label_visibility="collapsed",
            **bind(moved, min(page.limit, top), variant=top),
        )
        if page.limit > top:
            st.caption(_("The limit is past the end of this axis. Drag left to try a lower one."))
    with right:
        about = _("Where your trainer cuts a row. Changing it tokenizes nothing again.")
        number(_("Length limit (`max_length`)"), Dataset.max_length, page.limit, step=32, help=about)
        st.html(costs_view(report))


def _row(result: DatasetResult) -> None:
    page, report, shown, (places, total) = result.page, result.report, result.shown, result.group
    if not places:
        return
    if finding := report.found.get(shown):
        title = finding.title
    else:
        bar = next(each for each in bins_of(report) if each.name == shown)
        title = _("{first:,} to {last:,} tokens").format(first=bar.first, last=bar.last)
    st.markdown(f"**{title}**")
    buttons = row_buttons(places, result.nth, total, names_files=len(result.sources) > 1)
    clickable(buttons, key="rows", on_pick=lambda picked: state.change({Dataset.nth: picked}))
    place, opened = places[result.nth], result.opened
    if place.detail and shown in ("duplicate", "nothing_to_learn"):
        st.caption(message_of(place.detail))
    usual = opened.focus(shown, page.limit) // WINDOW + 1
    first = pick_page(Dataset.page, opened.length, WINDOW, usual=usual).start
    st.html(row_view(opened, range(first, first + WINDOW), page.limit))
    picture_buttons("dataset", ".tp-row")


def _downloads(result: DatasetResult) -> None:
    survey, report = result.survey, result.report
    with st.container(horizontal=True, gap="xsmall"):
        files: dict[str, tuple[str, Callable[[], str | bytes]]] = {
            "report.html": (
                _("Report (HTML)"),
                partial(
                    report_page, report, survey.tokenizer, survey.sources, survey.chat_template, result.notes
                ),
            ),
            "findings.csv": (_("Findings (CSV)"), partial(survey.findings_csv, report.max_length)),
        }
        for name, (label, make) in files.items():
            # In the reader's language, though it is made later, on another thread.
            st.download_button(
                label, partial(copy_context().run, make), name, icon=":material/download:", on_click="ignore"
            )
