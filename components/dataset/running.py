"""Run a check, with its progress and a way to stop it."""

from collections.abc import Callable

import streamlit as st

from components.shell.queues import in_turn
from components.shell.results import own
from components.tokenizers import picker
from components.widgets.display import show_error, show_notes
from tokenprism.errors import TokenprismError
from tokenprism.features.chat.templates import NoTemplateError
from tokenprism.features.dataset.result import DatasetResult
from tokenprism.features.dataset.survey import Survey
from tokenprism.i18n import _


def run(result: DatasetResult) -> bool:
    """Whether there are rows to show. A rerun interrupts the check, and the next takes it up where it was."""
    place = st.empty()
    try:
        with place.container():
            survey = result.survey
        stopped: set[Survey] = own("dataset-stopped", survey, set)
        if not survey.has_ended and not stopped:
            st.empty()  # in the place of the last report, which is about other rows
            with place.container():
                _run_with_progress(result, lambda: stopped.add(survey))
            st.rerun()
    except NoTemplateError as error:
        with place.container():
            show_error(error)
            picker.offer_chat_models()
        return False
    except TokenprismError:
        place.empty()
        raise
    with place.container():
        show_notes(result.notes)
        if not survey.has_ended:
            st.button(_("Go on"), icon=":material/play_arrow:", on_click=stopped.clear)
    return bool(survey.rows)


def _run_with_progress(result: DatasetResult, stop: Callable[[], None]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        status = st.empty()
        st.button(_("Stop"), icon=":material/stop:", on_click=stop)
    with in_turn(result.size, status):
        status.markdown(_("Checking…"))
        result.survey.run(lambda done: status.markdown(_("Rows checked: {count:,}").format(count=done)))
