"""Dataset: check a training set before a run."""

import streamlit as st

from components.dataset import data, result, running
from components.shell import shell
from components.tokenizers import loader, picker
from components.widgets.display import explained
from tokenprism.i18n import _
from tokenprism.records.dataset import Dataset

page = shell.enter(Dataset)
shell.heading(
    page,
    _("Dataset"),
    _("Find what would spoil a fine-tuning run, before it starts. Click a finding or a bar to see its rows."),
)

left, right = st.columns([2, 3], gap="medium")
with left:
    picker.pick_name(Dataset.tokenizer)
with right:
    files = data.pick_files()
with st.container():
    sources = data.read(page, files)
    tokenizer = loader.load(page.tokenizer)
with explained():
    size = sum(len(file.data) for file in files)
    if sources and tokenizer and (survey := running.run(page, tokenizer, sources, size)):
        with st.container():
            result.show(page, survey)
