"""Show how the counting of many texts goes."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from components.shell.markdown import literal
from tokenprism.features.lengths import Progress
from tokenprism.i18n import _
from tokenprism.tokenizers.labels import label


@contextmanager
def counting() -> Iterator[Progress]:
    with st.container():
        bar = st.empty()
        yield lambda share, name: bar.progress(
            share, _("Counting with {name}…").format(name=literal(label(name)))
        )
        bar.empty()
