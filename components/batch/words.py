"""Words and their labels: text that is already split, as token classification has it."""

from dataclasses import replace
from functools import partial
from typing import BinaryIO

import streamlit as st

from components.batch import result
from components.editor import editor
from components.shell import state
from components.shell.markdown import literal
from components.shell.results import remember
from components.widgets import file_tables
from components.widgets.batch_grid import show_grid
from components.widgets.display import explained, message_of
from components.widgets.inputs import toggle
from components.widgets.uploads import File, pick_files
from tokenprism.i18n import _, joined
from tokenprism.model_inputs import word_code
from tokenprism.model_inputs.batching import batch
from tokenprism.model_inputs.split_words import SplitWords
from tokenprism.model_inputs.word_encoding import needs_prefix_space
from tokenprism.model_inputs.word_files import first_sentences
from tokenprism.model_inputs.word_labels import lost_words
from tokenprism.records.batch import Batch
from tokenprism.tokenizer import Tokenizer

_FROM_A_FILE = 8


def read_words() -> SplitWords:
    label = _("Words, each with an optional label: word/LABEL, CoNLL columns, or Python or JSON lists")
    editor.text_box(Batch.words, label)
    with st.container(horizontal=True, vertical_alignment="center"):
        said = st.container(width="stretch")
        _pick_file()
    page = state.read(Batch)  # with what the editor has just been told
    given = remember("batch-words", page.words, page.split_words)
    said.caption(message_of(given.form))
    return given


def _pick_file() -> None:
    label = _("CoNLL, JSON, CSV, xlsx or Parquet. Its first {count} sentences are taken.")
    with st.popover(_("File"), icon=":material/upload_file:"), st.container(width=380), explained():
        for file in pick_files(Batch.words_file, label.format(count=_FROM_A_FILE)):
            file_tables.take_text(file, partial(_sentences, file), lambda text: {Batch.words: text})


def _sentences(file: File, stream: BinaryIO, name: str, encoding: str | None) -> tuple[str, str]:
    return first_sentences(stream, name, replace(file.reading, encoding=encoding), _FROM_A_FILE)


def show_words(page: Batch, tokenizer: Tokenizer, given: SplitWords) -> None:
    options = result.options_for(page, tokenizer)
    _pick_options(page, tokenizer, given)
    if not given.sentences:
        st.caption(_("No text yet, so no tokens."))
        return
    made = remember("batch", (tokenizer, given, options), lambda: batch(tokenizer, given.words, **options))
    result.show_summary(made, options)
    labels = page.token_labels(made, given)
    for note in lost_words(made, given):
        st.warning(message_of(note))
    show_grid(made, tokenizer, ["attention_mask"], labels)
    about = _("`word_ids` says which word a token came from, and is None for special tokens and padding.")
    if labels:
        about = joined([about, _("The loss skips the label -100.")])
        if not labels.are_numbers:
            pairs = ", ".join(f"{name} = {number}" for name, number in labels.label2id.items())
            about += f" `label2id`: {literal(pairs)}"
        elif labels.all_subwords:
            about = joined(
                [about, _("Numbers do not show which labels begin a span, so each is simply repeated.")]
            )
    st.caption(about)
    code = remember("batch-code", (made, labels), lambda: word_code.code(made, given, labels, options))
    result.show_program(word_code.printed(made, labels), code, _("As it prints"))


def _pick_options(page: Batch, tokenizer: Tokenizer, given: SplitWords) -> None:
    with st.container(horizontal=True):
        if given.has_labels:
            about = _("Otherwise only a word's first token is trained. A word tagged B- goes on as I-.")
            toggle(_("Label every subword"), Batch.label_all_tokens, help=about)
        if needs_prefix_space(tokenizer):
            about = _("This tokenizer keeps a word's space in its first token, and split words have none.")
            toggle(_("`add_prefix_space`"), Batch.add_prefix_space, help=about)
