"""Take a whole request: pasted, or as a file."""

import streamlit as st

from components.shell import state
from components.widgets.display import explained, show_error
from components.widgets.file_tables import take_text
from components.widgets.uploads import pick_files
from tokenprism.errors import TokenprismError
from tokenprism.features.chat.reading import read_request, request_text
from tokenprism.features.chat.record import Chat
from tokenprism.i18n import _

_FORM = '{"messages": [{"role": "user", "content": "…"}], "tools": […]}'


def bring_request() -> None:
    with st.expander(_("Paste or upload a request")):
        with st.form("paste-request", border=False):
            label = _("A request's body or a list of messages, as JSON or as Python prints it")
            st.text_area(label, placeholder=_FORM, key="pasted-request")
            st.form_submit_button(_("Replace the turns"), on_click=_paste)
        with st.container():
            if error := st.session_state.pop("paste-error", None):
                show_error(error)
        with explained():
            for file in pick_files(Chat.request_file, _("The same, as a file")):
                take_text(file, request_text, lambda text: Chat.holding(read_request(text)))


def _paste() -> None:
    state.resume_language()
    try:
        request = read_request(st.session_state["pasted-request"])
    except TokenprismError as error:
        st.session_state["paste-error"] = error
    else:
        state.choices().replace({**Chat.holding(request), Chat.request_file: None})
