"""Explore's Decode tab."""

import streamlit as st

from components.editor import editor
from components.shell.markdown import literal
from components.shell.results import result_of
from components.widgets.display import explained
from components.widgets.inputs import (
    toggle,
)
from components.widgets.pictures import picture_buttons
from tokenprism.features.explore.record import Explore
from tokenprism.features.explore.result import MOST_OWN_IDS, ExploreResult
from tokenprism.i18n import _
from tokenprism.view.tokens import decoded_view

_PASTE_FORMS = ("[101, 2057]", "token_ids=[15496, 995]", "ä½łå¥½")


def decoder(result: ExploreResult) -> None:
    pasted = editor.text_box(Explore.pasted, _("Paste IDs or pieces"))
    toggle(_("Skip special tokens"), Explore.skip_special_tokens, help="`skip_special_tokens=True`")
    if not pasted.strip():
        message = _(
            "Paste a list, a tensor, a line from a log, or pieces. Each list of IDs gives a row: {examples}"
        )
        st.caption(message.format(examples=" · ".join(map(literal, _PASTE_FORMS))))
        if not result.encoding.ids:
            return
        message = _(
            "Nothing is pasted yet, so these are the IDs of the text above, up to the first {limit:,}."
        )
        st.caption(message.format(limit=MOST_OWN_IDS))
    with explained():
        st.html(decoded_view(result_of(ExploreResult, result.tokenizers).decoded))
        picture_buttons("decoded", ".tp:has([data-testid=decoded])", width="stretch")
