"""Explore's Cost tab."""

import streamlit as st

from components.widgets.inputs import amount
from tokenprism.encoding import Encoding
from tokenprism.i18n import _
from tokenprism.records.pages import Explore
from tokenprism.view.render import money, percent


def cost(page: Explore, encoding: Encoding) -> None:
    count, limit = len(encoding.ids), encoding.tokenizer.max_length
    left, right = st.columns(2, gap="large")
    with left:
        window = amount(
            _("Context window, in tokens"),
            Explore.context,
            str(limit or 128_000),
            help=_("It starts at the limit in the tokenizer's files, or at 128,000 where they give none."),
        )
        if window:
            if count <= window:
                fit = _("The text fills {share} of {window:,} tokens, with room for {rest:,} more.")
            else:
                fit = _("The text does not fit in {window:,} tokens: it has **{rest:,} too many**.")
            said = fit.format(share=percent(count / window), window=window, rest=abs(window - count))
            st.progress(min(count / window, 1.0), said)
    with right:
        about = _("From your provider, in any currency")
        if (price := amount(_("Price per million tokens"), Explore.price, placeholder=about)) is not None:
            message = _("At {price} a million, this text costs **{once}**; sent 1,000 times, **{thousand}**.")
            once = count * price / 1e6
            st.markdown(message.format(price=money(price), once=money(once), thousand=money(1000 * once)))
