"""Open a page on the tokenizer or model that suits the interface's language, if that can be loaded."""

from collections.abc import Callable

import streamlit as st

from components.shell import state
from components.shell.presenting import folded
from components.tokenizers import loader
from tokenprism.errors import TokenprismError
from tokenprism.i18n import _, language
from tokenprism.records.fields import Field
from tokenprism.tokenizers.labels import label


def try_suggested(
    field: Field[str], *example: Field[str], load: Callable[[str], object] = loader.require
) -> None:
    """Otherwise it and the `example` that needs it take their English defaults, and the page says so."""
    choices, name = state.choices(), field.default_in(language.get())
    with folded("suggested"):
        if name == field.default or choices.text(field.key) is not None:
            return
        try:
            load(name)
        except TokenprismError:
            if field not in choices.unavailable:
                choices.unavailable |= {field, *example}
                st.rerun()
            message = _("{name} suits Chinese but could not be loaded, so this page opens on {other}.")
            st.caption(message.format(name=label(name), other=label(field.default)))
