"""Choose what the teaching trainers learn from."""

import streamlit as st

from components.editor import editor
from components.shell.presenting import folded
from components.widgets.inputs import (
    segments,
)
from tokenprism.features.algorithms.corpus import MOST_CHARACTERS
from tokenprism.features.algorithms.record import Algorithms
from tokenprism.i18n import _, language
from tokenprism.view.tokens import plain_text


def pick_sample(page: Algorithms) -> None:
    # One Chinese corpus is offered: the one that is open, or else the one in the reader's script.
    chinese = next(code for code in (page.corpus, language.get(), "zh-Hans") if code.startswith("zh-"))
    names = {"classroom": _("Nine words"), "en": _("English"), chinese: _("Chinese"), "own": _("Your own")}
    with folded("corpus", horizontal=True, vertical_alignment="center"):
        name = segments(_("Corpus"), names, Algorithms.corpus, label_visibility="collapsed")
        if name != "own":
            sample = page.sample
            if name == "classroom":
                st.caption(sample.training)
            else:
                with st.popover(_("Read the corpus")):
                    st.caption(_("Thirty model-written sentences. Ten more are held back as unseen text."))
                    st.html(plain_text(sample.training))
            return
        st.caption(
            _("Up to {limit:,} characters. For a larger corpus, use the Build page.").format(
                limit=MOST_CHARACTERS
            )
        )
        st.page_link("pages/build.py", label=_("Build"), icon=":material/arrow_forward:")
    left, right = folded("texts").columns([3, 2])
    with left:
        editor.text_box(Algorithms.text, _("Text to learn from"))
    with right:
        editor.text_box(Algorithms.unseen, _("Unseen text to split"))
