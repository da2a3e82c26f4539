"""Run a check, with its progress and a way to stop it."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from components.shell.queues import BRIEF, FILES, in_turn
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

_MOST_OFFERED = 3


def run(page: Dataset, tokenizer: Tokenizer, sources: list[Source]) -> Survey | None:
    """A rerun interrupts the check, and the next run takes it up where it was."""
    inputs = (tokenizer, sources, page.chat_template)
    survey = own("dataset-survey", inputs, lambda: Survey(*inputs, in_worker=True))
    stopped: set[Survey] = own("dataset-stopped", inputs, set)
    place = st.empty()
    if not survey.has_ended and not stopped:
        try:
            with place.container():
                if not page.files:
                    return remember("dataset-typed", inputs, lambda: Survey(*inputs).run(), BRIEF)
                _run_with_progress(survey, partial(stopped.add, survey))
        except NoTemplateError as error:
            with place.container():
                show_error(error)
                picker.offer([name for name, entry in CATALOG.items() if entry.chat][:_MOST_OFFERED])
            return None
        except TokenprismError:
            place.empty()
            raise
        place.empty()
    if not survey.has_ended:
        with place.container(horizontal=True, vertical_alignment="center"):
            message = _("Stopped. All that follows is about the first {count:,} rows only.")
            st.warning(message.format(count=len(survey.rows)))
            st.button(_("Go on"), icon=":material/play_arrow:", on_click=stopped.clear)
    elif survey.has_more:
        message = _("Only the first {count:,} rows are checked here. `tokenprism check` has no limit.")
        place.warning(message.format(count=MOST_SURVEYED))
    return survey if survey.rows else None


def _run_with_progress(survey: Survey, stop: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        status = st.empty()
        st.button(_("Stop"), icon=":material/stop:", on_click=stop)
    with in_turn(FILES, status):
        status.markdown(_("Checking…"))
        survey.run(lambda done: status.markdown(_("Rows checked: {count:,}").format(count=done)))
