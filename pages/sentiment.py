"""Sentiment: from text to a label, through a real model."""

from dataclasses import replace

import streamlit as st

from components.editor import editor
from components.editor.examples import text_examples
from components.sentiment import inspection, mask, steps
from components.shell import shell
from components.shell.presenting import folded, is_folded, stage
from components.shell.state import input_for
from components.tokenizers import loader
from components.tokenizers.model_picker import pick_model
from components.widgets.display import explained
from components.widgets.inputs import open_tab
from tokenprism.catalog import CLASSIFIERS
from tokenprism.i18n import _
from tokenprism.lines import lines_of
from tokenprism.models.experiments import MOST_TEXTS
from tokenprism.records.pages import Sentiment

page = shell.enter(Sentiment)
shell.heading(
    page, _("Sentiment"), _("Follow your text into a real model: tokens, tensors, logits and a label.")
)

with folded("model", horizontal=True, vertical_alignment="bottom"):
    pick_model(Sentiment.model, CLASSIFIERS, width=400)
    text_examples("sentiment", Sentiment.text)
typed = editor.text_box(Sentiment.text, _("One text on each line"))

with explained():
    texts = tuple(lines_of(typed, MOST_TEXTS))
    classifier = loader.load_model(page.model)
    if classifier is None or not texts:
        st.stop()
    tabs = {
        "mask": _("Attention mask"),
        "special": _("Special tokens"),
        "attention": _("Attention weights"),
        "words": _("Which words mattered"),
        "vectors": _("Embeddings"),
    }
    # The steps stand above the experiments. A slide has room for only one of them.
    if is_folded():
        tabs, tab = {"steps": _("From text to label"), **tabs}, page.tab
    else:
        steps.show_steps(classifier, texts)
        tab = "mask" if page.tab == "steps" else page.tab

    with open_tab(replace(input_for(Sentiment.tab), value=tab), tabs), stage(), explained():
        match tab:
            case "steps":
                steps.show_steps(classifier, texts)
            case "mask":
                mask.mask_experiment(page, classifier, texts)
            case "special":
                mask.special_tokens_experiment(classifier, texts)
            case "attention":
                inspection.attention(page, classifier, inspection.pick_text(classifier, texts))
            case "words":
                inspection.word_effects(classifier, inspection.pick_text(classifier, texts))
            case "vectors":
                inspection.vectors(classifier, inspection.pick_text(classifier, texts))
