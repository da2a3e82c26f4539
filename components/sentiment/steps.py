"""Sentiment's main path: tokens, tensors, logits and label."""

import streamlit as st

from components.shell import state
from components.shell.markdown import literal
from components.shell.queues import BRIEF
from components.shell.results import remember
from components.widgets.batch_grid import show_grid
from components.widgets.pictures import picture_buttons
from tokenprism.i18n import _
from tokenprism.model_inputs.batching import Batch
from tokenprism.models.classifier import Classifier, Head, Prediction
from tokenprism.models.experiments import prepare
from tokenprism.models.script_coverage import Doubt, chinese_classifier_for, doubt_about
from tokenprism.records.pages import Sentiment
from tokenprism.view.render import percent
from tokenprism.view.sentiment import prediction_table
from tokenprism.view.tokens import token_box, token_views


def show_steps(classifier: Classifier, texts: tuple[str, ...]) -> None:
    def run() -> tuple[Batch, Prediction]:
        made = prepare(classifier, texts)
        return made, classifier.run(made.input_ids, made.attention_mask)

    with st.spinner(_("Running the model…")):
        made, prediction = remember("sentiment", (classifier.name, texts), run, BRIEF)
    parts = [part for (part,) in made.parts]
    doubts = [doubt_about(part) for part in parts]

    _step(_("1 · Tokens"), _("The model's own tokenizer cuts each text."))
    st.html(token_box(token_views([(part.encoding, part.kept) for part in parts]), height=18))
    for row, part in enumerate(parts):
        if part.lost:
            message = _(
                "Row {row} is cut: the model reads {limit:,} tokens, so it never sees the last {lost:,}."
            )
            st.info(message.format(row=row, limit=classifier.max_length, lost=part.lost))
    if any(doubts):
        rows = [
            _("Row {row}: {doubt}").format(row=row, doubt=_worded(doubt))
            for row, doubt in enumerate(doubts)
            if doubt
        ]
        st.warning("\n- ".join([_("This model cannot read the text, so its answer means little."), *rows]))
        if other := chinese_classifier_for(texts, classifier.name):
            st.button(_("Use the Chinese model"), on_click=state.change, args=[{Sentiment.model: other}])

    _step(_("2 · Tensors"), _("Special tokens go around each row, and padding makes the rows equal."))
    show_grid(made, classifier.tokenizer, ["attention_mask"])

    readings = {
        Head.ONE_LABEL: _(
            "The model gives each label a raw score, its logit. Softmax turns them into probabilities "
            "that sum to 1."
        ),
        Head.MANY_LABELS: _(
            "This head judges each label on its own. Sigmoid turns each logit into a probability; "
            "several may pass 50%."
        ),
        Head.SCORE: _(
            "This head gives scores, not probabilities. What they measure depends on how it was trained."
        ),
    }
    _step(_("3 · Logits and label"), readings[classifier.head])
    st.html(prediction_table(classifier, texts, prediction, doubts))
    picture_buttons("logits", "[data-testid=prediction]", width="stretch")


def _step(title: str, about: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(title, anchor=False, width="content")
        st.caption(about)


def _worded(doubt: Doubt) -> str:
    if doubt.unknown_piece is not None:
        message = _("{share} of it becomes {token}, which says nothing.")
        return message.format(share=percent(doubt.share), token=literal(doubt.unknown_piece))
    message = _("{share} of the model's vocabulary is in Latin letters, so it has hardly seen this script.")
    return message.format(share=percent(doubt.share))
