"""Batch's result: its shape, grid, cut text, tensors and code."""

import streamlit as st

from components.shell.markdown import literal
from components.tokenizers import picker
from components.widgets.batch_grid import show_grid
from components.widgets.display import show_code, show_notes
from components.widgets.inputs import open_tab, toggle
from tokenprism.features.batch.record import Batch
from tokenprism.features.batch.result import BatchResult
from tokenprism.features.batch.view import cut_text, label_key, shape_sentence, telling_tensors, windows_view
from tokenprism.i18n import _
from tokenprism.models.loading import has_torch
from tokenprism.tokenizers.tokenizer import Tokenizer


def offer_ways_on(page: Batch, tokenizer: Tokenizer) -> None:
    """For a tokenizer that lacks what the options need."""
    if not tokenizer.has_model_inputs:
        picker.offer(["bert-base-uncased", "gpt2"])
    if end := page.end_to_pad_with(tokenizer):
        toggle(_("Pad with its end token, {token}").format(token=literal(end)), Batch.pad_with_end)


def show_batch(result: BatchResult) -> None:
    if result.is_empty:
        st.caption(_("No text yet, so no tokens."))
        return
    made = result.made
    show_notes(result.notes)
    if result.better_tokenizer:
        picker.offer([result.better_tokenizer])
    is_answer = result.page.input == "answer"
    if is_answer:
        st.html(windows_view(made, result.answer))
    if made.shape:
        st.html(shape_sentence(made))
    show_grid(made, telling_tensors(made), result.labels)
    if made.is_split_into_words:
        st.html(label_key(result.labels))
    elif not is_answer and (cut := cut_text(made)):
        title = _("What each window leaves out") if "stride" in result.options else _("What was cut off")
        st.subheader(title, anchor=False)
        st.html(cut)
    has_tabs = has_torch() and not made.is_split_into_words and not is_answer
    with open_tab(Batch.tab, {"pt": "PyTorch", "np": "NumPy"}) if has_tabs else st.container():
        left, right = st.columns(2)
    printed, code = result.program
    with left:
        st.caption(_("As it prints") if made.shape else _("Ragged rows stay lists"))
        show_code(printed, "batch.txt", wrap=False)
    with right:
        st.caption(_("The transformers code that gives it"))
        show_code(code, "batch.py")
