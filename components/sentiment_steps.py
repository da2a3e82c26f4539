"""Sentiment's main path: tokens, tensors, logits and label."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from components import links
from components.batch_grid import show_grid
from components.display import literal, render
from components.state import bound, remember
from tokenprism import catalog, settings
from tokenprism.counting import MOST_UNKNOWN
from tokenprism.i18n import _
from tokenprism.inputs.batching import Batch, Part
from tokenprism.models.classifier import Classifier, Head, Prediction
from tokenprism.models.experiments import prepare
from tokenprism.models.literacy import foreign_to
from tokenprism.view.render import percent, token_views

MOST_TEXTS = 8
_MOST_LABELS = 8
_ENGLISH, _CHINESE = catalog.CLASSIFIERS


def pick_model() -> str:
    if linked := (links.take("model") or "").strip():
        st.session_state["model"] = linked
    links.note("model", lambda: st.session_state["model"])
    binding = bound("model", _ENGLISH)
    names = {repo: _(label) for repo, label in catalog.CLASSIFIERS.items()}
    current, open_to_hub = st.session_state["model"], not settings.catalog_only()
    st.selectbox(
        _("Model: pick one, or type a Hub ID") if open_to_hub else _("Model"),
        list(dict.fromkeys([*names, current])),
        format_func=lambda name: names.get(name, name),
        accept_new_options=open_to_hub,
        key=binding["key"],
        on_change=lambda: st.session_state.update(
            model=(st.session_state[binding["key"]] or "").strip() or current
        ),
    )
    return str(current)


def show_steps(classifier: Classifier, texts: Sequence[str]) -> tuple[Batch, Prediction]:
    def run() -> tuple[Batch, Prediction]:
        made = prepare(classifier, texts)
        return made, classifier.run(made.input_ids, made.attention_mask)

    with st.spinner(_("Running the model…")):
        made, prediction = remember("sentiment", (classifier, texts), run)
    parts = [part for (part,) in made.parts]
    doubts = [_doubt(classifier, part) for part in parts]

    _step(_("1 · Tokens"), _("The model's own tokenizer cuts each text."))
    st.html(render("views.html", view=token_views([(p.encoding, p.kept) for p in parts]), key={}, height=18))
    for row, part in enumerate(parts):
        if part.lost:
            message = _(
                "Row {row} is cut: the model reads {limit:,} tokens, so it never sees the last {lost:,}."
            )
            st.info(message.format(row=row, limit=classifier.max_length, lost=part.lost))
    if any(doubts):
        rows = [_("Row {row}").format(row=row) + f": {doubt}" for row, doubt in enumerate(doubts) if doubt]
        st.warning("\n- ".join([_("This model cannot read the text, so its answer means little."), *rows]))
        if classifier.name == _ENGLISH and any("一" <= letter <= "鿿" for text in texts for letter in text):
            st.button(_("Use the Chinese model"), on_click=lambda: st.session_state.update(model=_CHINESE))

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
    show_prediction(classifier, texts, prediction, doubts)
    return made, prediction


def show_prediction(
    classifier: Classifier, texts: Sequence[str], prediction: Prediction, doubts: Sequence[str | None]
) -> None:
    # Few labels keep the model's order; of many, the highest come first.
    few = len(classifier.labels) <= _MOST_LABELS
    shown = [range(len(row)) if few else np.argsort(row)[::-1].tolist() for row in prediction.logits]
    values = {"prediction": prediction, "names": classifier.labels, "head": classifier.head, "shown": shown}
    st.html(render("prediction.html", most=_MOST_LABELS, texts=texts, doubts=doubts, **values))


def _step(title: str, about: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader(title, anchor=False, width="content")
        st.caption(about)


def _doubt(classifier: Classifier, part: Part) -> str | None:
    if (unknown := part.encoding.unknown_share) > MOST_UNKNOWN:
        token = classifier.tokenizer.piece(classifier.tokenizer.unknown_id or 0)
        return _("{share} of it becomes {token}, which says nothing.").format(
            share=percent(unknown), token=literal(token)
        )
    if latin := foreign_to(classifier.tokenizer, part.text_around()[1]):
        message = _(
            "{share} of the model's vocabulary is in Latin letters, so it has hardly seen this script."
        )
        return message.format(share=percent(latin))
    return None
