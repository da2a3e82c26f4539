"""Search a vocabulary. Only one page of rows goes to the browser."""

import streamlit as st

from components.shell.state import bind
from components.widgets.display import say, show_split
from components.widgets.inputs import (
    pick_page,
    select,
    several,
    text_line,
)
from components.widgets.pictures import picture_buttons
from tokenprism.features.vocabulary.index import Order
from tokenprism.features.vocabulary.record import Vocabulary
from tokenprism.features.vocabulary.result import ROWS, VocabularyResult
from tokenprism.features.vocabulary.surveys import composition
from tokenprism.features.vocabulary.view import entries_table, group_names, place_names
from tokenprism.i18n import _


def search_tab(result: VocabularyResult) -> None:
    names, places, index = group_names(), place_names(), result.index
    lengths, longest = result.lengths, result.longest
    orders: dict[Order, str] = {
        "id": _("Best match, then ID"),
        "longest": _("Longest tokens first"),
        "shortest": _("Shortest tokens first"),
        "text": _("By text"),
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = text_line(
            _("Text, piece or ID"), Vocabulary.text, live=True, max_chars=200, icon=":material/search:"
        )
        select(_("Order"), orders, Vocabulary.order, width=210)
        with st.popover(_("Filter"), icon=":material/filter_list:"), st.container(width=340):
            present = {group: names[group] for group in composition(index)}
            groups = several(_("Script"), present, Vocabulary.scripts, placeholder=_("All"))
            kinds = several(_("Kind"), places, Vocabulary.kinds, placeholder=_("All"))
            binding = bind(Vocabulary.lengths, lengths, variant=longest)
            st.slider(_("Length in characters"), 0, longest, lengths, **binding)
    rows = result.found
    with st.container(horizontal=True, vertical_alignment="center"):
        filters = [*(names[group] for group in groups), *(places[kind] for kind in kinds)]
        if lengths != (0, longest):
            filters.append("{}–{}".format(*lengths))
        say(
            _("Entries found: **{count:,}** of {total:,}. {filters}"),
            count=len(rows),
            total=len(index.ids),
            filters=" · ".join(filters),
        )
        shown = pick_page(Vocabulary.page, len(rows), ROWS)
    if len(rows):
        st.html(entries_table(index, rows[shown.start : shown.stop].tolist()))
        picture_buttons("entries", "[data-testid=entries]", width="stretch")
    elif query.strip() and not len(index.search(query)):
        say(_("No entry holds this text. The tokenizer reads it like this:"))
        show_split(result.tokenizer.encode(query, special_tokens=False))
        picture_buttons("tokens", ".tp-views .tp-view", ".tp-views .tp-legend", width="stretch")
