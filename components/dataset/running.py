"""Run a check, with its progress and a way to stop it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from components.shell.queues import BRIEF, FILES, SMALL_FILES, in_turn
from components.shell.results import own, remember
from components.tokenizers import picker
from components.widgets.display import show_error
from tokenprism.catalog import CATALOG
from tokenprism.chats.templates import NoTemplateError
from tokenprism.checking.sources import Source
from tokenprism.checking.survey import MOST_SURVEYED, Survey
from tokenprism.errors import TokenprismError
from tokenprism.i18n import _
from tokenprism.records.dataset import Dataset
from tokenprism.tokenizer import Tokenizer
from tokenprism.turns import Turns

_MOST_OFFERED = 3
_MOST_SMALL_BYTES = 10**6


def run(page: Dataset, tokenizer: Tokenizer, sources: list[Source], size: int) -> Survey | None:
    """A rerun interrupts the check, and the next takes it up where it was. `size` is in bytes."""
    inputs, is_small = (tokenizer, sources, page.chat_template), size <= _MOST_SMALL_BYTES
    survey = own("dataset-survey", inputs, lambda: Survey(*inputs, in_worker=not is_small))
    stopped: set[Survey] = own("dataset-stopped", inputs, set)
    place = st.empty()
    if not survey.has_ended and not stopped:
        try:
            if not page.files:
                with place.container():
                    return remember("dataset-typed", inputs, lambda: Survey(*inputs).run(), BRIEF)
            st.empty()  # in the place of the last report, which is about other rows
            with place.container():
                _run_with_progress(survey, SMALL_FILES if is_small else FILES, partial(stopped.add, survey))
        except NoTemplateError as error:
            with place.container():
                show_error(error)
                picker.offer([name for name, entry in CATALOG.items() if entry.chat][:_MOST_OFFERED])
            return None
        except TokenprismError:
            place.empty()
            raise
        st.rerun()
    if not survey.has_ended:
        with place.container(horizontal=True, vertical_alignment="center"):
            message = _("Stopped. All that follows is about the first {count:,} rows only.")
            st.warning(message.format(count=len(survey.rows)))
            st.button(_("Go on"), icon=":material/play_arrow:", on_click=stopped.clear)
    elif survey.has_more:
        message = _("Only the first {count:,} rows are checked here. `tokenprism check` has no limit.")
        place.warning(message.format(count=MOST_SURVEYED))
    return survey if survey.rows else None


def _run_with_progress(survey: Survey, queue: Turns, stop: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        status = st.empty()
        st.button(_("Stop"), icon=":material/stop:", on_click=stop)
    with in_turn(queue, status):
        status.markdown(_("Checking…"))
        survey.run(lambda done: status.markdown(_("Rows checked: {count:,}").format(count=done)))
