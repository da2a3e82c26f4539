"""Explore's Cost tab."""

import streamlit as st

from components.widgets.inputs import amount
from tokenprism.features.explore.record import Explore
from tokenprism.features.explore.result import ExploreResult
from tokenprism.features.explore.view.cost import fit_sentence, price_sentence
from tokenprism.i18n import _


def cost(result: ExploreResult) -> None:
    count = len(result.encoding.ids)
    left, right = st.columns(2, gap="large")
    with left:
        window = amount(
            _("Context window, in tokens"),
            Explore.context,
            result.usual_context,
            help=_("It starts at the limit in the model's files, or at 128,000 where they give none."),
        )
        if window:
            st.progress(min(count / window, 1.0), fit_sentence(count, window))
    with right:
        about = _("From your provider, in any currency")
        if (price := amount(_("Price per million tokens"), Explore.price, placeholder=about)) is not None:
            st.markdown(price_sentence(count, price))
