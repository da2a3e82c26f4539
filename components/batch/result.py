"""Batch's result: its shape, grid, cut text, tensors and code."""

from typing import Any

import streamlit as st

from components.batch.texts import Texts
from components.shell.markdown import literal
from components.shell.results import remember
from components.tokenizers import picker
from components.widgets.batch_grid import show_grid
from components.widgets.display import say, show_code
from components.widgets.inputs import open_tab, toggle
from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_, _, joined
from tokenprism.model_inputs import printing
from tokenprism.model_inputs.auto_tokenizer import auto_disagreement
from tokenprism.model_inputs.batching import Batch, batch
from tokenprism.model_inputs.unknown_text import unknown_text
from tokenprism.models.loading import has_torch
from tokenprism.readable import escaped
from tokenprism.records import pages as records
from tokenprism.tokenizer import Tokenizer
from tokenprism.view.batch import cut_text, telling_tensors
from tokenprism.view.diff import disagreement_view
from tokenprism.view.render import percent

MOST_DRAWN = 131_072
_MOST_NAMED, _MOST_ROWS_NAMED, _LONGEST_NAMED = 6, 64, 16


def options_for(page: records.Batch, tokenizer: Tokenizer) -> dict[str, Any]:
    """Arguments for `batch`, with a way on for a tokenizer that lacks what they need."""
    if not tokenizer.has_model_inputs:
        picker.offer(["bert-base-uncased", "gpt2"])
    end, label = page.end_to_pad_with(tokenizer), _("Pad with its end token, {token}")
    if end and toggle(label.format(token=literal(end)), records.Batch.pad_with_end):
        st.caption(_("Padding and a real end now have the same ID. Only the mask tells them apart."))
    return page.options(tokenizer)


def show_batch(page: records.Batch, tokenizer: Tokenizer, texts: Texts) -> None:
    options = options_for(page, tokenizer)
    if not texts.first:
        st.caption(_("No text yet, so no tokens."))
        return
    made = remember(
        "batch", (tokenizer, texts, options), lambda: batch(tokenizer, texts.first, texts.second, **options)
    )
    show_summary(made, options)
    show_grid(made, tokenizer, telling_tensors(made))

    if cut := cut_text(made):
        st.subheader(
            _("What each window leaves out") if "stride" in options else _("What was cut off"), anchor=False
        )
        st.html(cut)
    if found := remember(
        "auto", made, lambda: auto_disagreement(tokenizer, texts.first + (texts.second or []))
    ):
        st.html(disagreement_view(found, numbered=True))
    if not has_torch():
        _printed(made, tokenizer, texts, options, "np")
        return
    with open_tab(records.Batch.tab, {"pt": "PyTorch", "np": "NumPy"}):
        _printed(made, tokenizer, texts, options, page.tab)


def _warn_of_unknown_text(made: Batch) -> None:
    if not (lost := remember("batch-unknown", made, lambda: unknown_text(made))):
        return
    shares = [
        _("{share} of row {row}").format(share=percent(share), row=row) for row, share in lost.shares.items()
    ]
    texts = [
        literal(escaped(text[:_LONGEST_NAMED]) + "…" * (len(text) > _LONGEST_NAMED))
        for text in lost.texts[: _MOST_NAMED + 1]
    ]
    message = _("This tokenizer does not know {shares}. The model gets {token} in place of {texts}.")
    warning = message.format(shares=_listed(shares), token=literal(lost.piece), texts=_listed(texts))
    if len(shares) > _MOST_NAMED:
        rows = ", ".join(map(str, list(lost.shares)[_MOST_NAMED:][:_MOST_ROWS_NAMED]))
        more = "…" * (len(shares) > _MOST_NAMED + _MOST_ROWS_NAMED)
        warning = joined([warning, _("The other rows with unknown text: {rows}.").format(rows=rows + more)])
    st.warning(warning)
    picker.offer([lost.better_tokenizer])


def _listed(items: list[str]) -> str:
    return _(", ").join(items[:_MOST_NAMED]) + "…" * (len(items) > _MOST_NAMED)


def show_summary(made: Batch, options: dict[str, Any]) -> None:
    """Its shape, and what is wrong with it. A batch that is too large to draw is refused."""
    tokenizer, lengths = made.tokenizer, sorted(map(len, made.input_ids))
    if (cells := sum(lengths)) > MOST_DRAWN:
        template = N_(
            "This batch has {cells:,} positions, and the page draws {limit:,}. Truncate it, or use fewer "
            "texts."
        )
        raise TokenprismError(template, cells=cells, limit=MOST_DRAWN)
    _warn_of_unknown_text(made)
    if made.shape and not made.padding_share:
        say(_("A tensor of shape **{shape}**."), shape=list(made.shape))
    elif made.shape:
        message = _("A tensor of shape **{shape}**, of which **{share}** is padding.")
        say(message, shape=list(made.shape), share=percent(made.padding_share))
    else:
        problem = _(
            "The rows have {shortest:,} to {longest:,} tokens, so they make no tensor, which must be a "
            "rectangle."
        )
        remedy = (
            _("Turn on truncation too, or raise `max_length`.")
            if "padding" in options
            else _("Turn on padding.")
        )
        st.warning(f"{problem.format(shortest=lengths[0], longest=lengths[-1])} {remedy}")
    if tokenizer.max_length and lengths[-1] > tokenizer.max_length:
        st.warning(
            _("The model reads at most {limit:,} tokens, so this batch is too long for it.").format(
                limit=tokenizer.max_length
            )
        )


def _printed(made: Batch, tokenizer: Tokenizer, texts: Texts, options: dict[str, Any], library: str) -> None:
    names = [*tokenizer.conventions.input_names, *["overflow_to_sample_mapping"] * ("stride" in options)]
    code = printing.batch_code(tokenizer, texts.first, texts.second, options, library if made.shape else None)
    printed = printing.tensors(made, [name for name in names if hasattr(made, name)], library)
    show_program(printed, code, _("As it prints") if made.shape else _("Ragged rows stay lists"))


def show_program(printed: str, code: str, caption: str) -> None:
    left, right = st.columns(2)
    with left:
        st.caption(caption)
        show_code(printed, "batch.txt", wrap=False)
    with right:
        st.caption(_("The transformers code that gives it"))
        show_code(code, "batch.py")
