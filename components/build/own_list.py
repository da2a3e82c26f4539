"""The visitor's own tokenizers: open one, or remove it."""

import streamlit as st

from components.shell.markdown import literal
from components.tokenizers import picker, user_tokenizers
from components.widgets.display import message_of
from tokenprism.i18n import _
from tokenprism.serving import tab_memory
from tokenprism.tokenizers import labels


def show_own() -> bool:
    """False while there are too many, and the visitor has yet to say which is to go."""
    for name, error in user_tokenizers.gone().items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(message_of(error))
            st.button(_("Forget it"), key=f"forget-{name}", on_click=user_tokenizers.remove, args=[name])
    if not (held := user_tokenizers.held()):
        return True
    about = _("Yours, on every page. The server holds them for {hours} hours after your last visit.")
    st.caption(about.format(hours=tab_memory.HOURS))
    with st.container(horizontal=True, gap="small"):
        for name in held:
            _entry(name)
    if len(held) > user_tokenizers.MOST:
        question = _(
            "With {name} you have {count}, and you can keep {most}. Which one is to go? Remove it with its ✕."
        )
        newest = literal(labels.label(list(held)[-1]))
        st.warning(question.format(name=newest, count=len(held), most=user_tokenizers.MOST))
    return len(held) <= user_tokenizers.MOST


def open_in_explore(name: str) -> None:
    picker.choose(name)
    st.switch_page("pages/explore.py")


def _entry(name: str) -> None:
    label = literal(labels.label(name))
    with st.container(horizontal=True, gap="xxsmall", width="content", vertical_alignment="center"):
        if st.button(label, type="tertiary", help=_("Open in Explore"), key=f"open-{name}"):
            open_in_explore(name)
        with st.popover("✕", type="tertiary", help=_("Remove {name}").format(name=label), key=f"ask-{name}"):
            st.caption(_("It cannot be brought back. Pages that use it go back to their usual tokenizer."))
            remove = _("Remove {name}").format(name=label)
            st.button(remove, key=f"remove-{name}", on_click=user_tokenizers.remove, args=[name])
