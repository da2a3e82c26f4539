"""Batch's question, context and answer."""

from contextlib import suppress

import streamlit as st
from markupsafe import Markup

from components.editor import editor
from components.shell import state
from components.shell.assets import component
from components.widgets.inputs import number, text_line
from tokenprism.errors import TokenprismError
from tokenprism.features.batch.answers import find_span
from tokenprism.features.batch.record import Batch
from tokenprism.i18n import _

_HTML = """<div class="tp"><ol class="tp-excerpts tp-selectable">
<li><p dir="auto" data-testid="context"></p></li></ol></div>"""


def edit_answer() -> None:
    left, right = st.columns(2)
    with left:
        context = editor.text_box(Batch.context, _("Context"))
    with right, st.container(gap="xxsmall"):
        st.html(Markup('<p class="tp-label">{}</p>').format(_("Select the answer here, or type it below")))
        _select(context)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        text_line(_("Question"), Batch.question)
        text_line(_("Answer"), Batch.answer)
        number(_("`max_length`"), Batch.window, width=140)
        number(
            "`stride`",
            Batch.window_stride,
            help=_("How many tokens of the context each window repeats from the one before."),
            width=140,
        )


def _select(context: str) -> None:
    def hear() -> None:
        if span := st.session_state["answer-span"].get("span"):
            start, end = map(int, span)
            state.change({Batch.answer: context[start:end], Batch.answer_start: max(start, 0)})

    page, start, end = state.read(Batch), 0, 0
    with suppress(TokenprismError):  # the result says so
        start, end = find_span(context, page.answer, page.answer_start)
    mount = component("answer", "batch/answer.js", html=_HTML)
    mount(key="answer-span", data={"context": context, "start": start, "end": end}, on_span_change=hear)
