"""Sentiment: from text to a label, through a real model."""

import streamlit as st

from components import editor, loader, sentiment_mask, sentiment_steps, sentiment_tabs, shell
from components.display import explained
from components.editor import lines_of
from components.examples import EXAMPLES, example_buttons
from components.state import open_tab
from tokenprism.i18n import _

shell.enter()
shell.heading(_("Sentiment"), _("Follow your text into a real model: tokens, tensors, logits and a label."))

opening = editor.current_text("sentiment", EXAMPLES["sentiment"][0]["text"])
left, right = st.columns([2, 3], vertical_alignment="bottom")
with left:
    name = sentiment_steps.pick_model()
with right, st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
    example_buttons("sentiment", slot="sentiment")
typed = editor.text_box("sentiment", opening, _("One text on each line"))

with explained():
    texts = lines_of(typed, sentiment_steps.MOST_TEXTS)
    classifier = loader.load_model(name)
    if classifier is None or not texts:
        st.stop()
    made, prediction = sentiment_steps.show_steps(classifier, texts)

    tabs = {
        "mask": _("The mask experiment"),
        "attention": _("Attention"),
        "words": _("Which words mattered"),
        "vectors": _("Embeddings"),
    }
    tab, container = open_tab("sentiment-tab", tabs)
    with container, explained():
        if tab == "mask":
            sentiment_mask.mask_experiment(classifier, texts, made)
            st.stop()
        row, alone = sentiment_tabs.pick_text(classifier, texts)
        match tab:
            case "attention":
                sentiment_tabs.attention(classifier, alone)
            case "words":
                sentiment_tabs.word_effects(classifier, alone, prediction, row)
            case "vectors":
                sentiment_tabs.vectors(classifier, alone)
