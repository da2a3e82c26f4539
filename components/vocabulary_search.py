"""Search a vocabulary. Only one page of rows goes to the browser."""

from collections.abc import Iterable

import streamlit as st
from babel import Locale

from components.choices import select
from components.display import say, show_split, show_table
from components.state import bound, pick_page
from tokenprism.i18n import _, language
from tokenprism.readable import escaped
from tokenprism.tokenizer import Tokenizer
from tokenprism.vocabulary.index import GROUPS, SCRIPTS, Index, Order, Place
from tokenprism.vocabulary.surveys import composition

ROWS = 25


def group_names() -> dict[str, str]:
    scripts = Locale.parse(language.get(), sep="-").scripts
    return {script: scripts[script] for script in SCRIPTS} | {
        "Hani": _("Chinese characters"),
        "other": _("Other scripts"),
        "digits": _("Numbers"),
        "symbols": _("Punctuation and symbols"),
        "spaces": _("Whitespace"),
        "bytes": _("Parts of characters"),
        "special": _("Special tokens"),
    }


def _place_names() -> dict[Place, str]:
    return {
        Place.WORD_START: _("starts a word"),
        Place.INSIDE: _("has no space before it"),
        Place.PARTIAL: _("part of a character"),
        Place.SPECIAL: _("special token"),
    }


def search_tab(tokenizer: Tokenizer, index: Index) -> None:
    names, places = group_names(), _place_names()
    orders: dict[Order, str] = {
        "id": _("Best match, then ID"),
        "longest": _("Longest first"),
        "shortest": _("Shortest first"),
        "text": _("By text"),
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = st.text_input(
            _("Text, piece or ID"),
            live=True,
            max_chars=200,
            icon=":material/search:",
            **bound("query", "天"),
        )
        order = select(_("Order"), orders, "order", "id", width=210)
        with st.popover(_("Filter"), icon=":material/filter_list:"), st.container(width=340):
            present = list(composition(index))
            groups = st.multiselect(
                _("Script"),
                present,
                format_func=names.__getitem__,
                placeholder=_("All"),
                select_all=False,
                **bound(f"groups@{hash(tuple(present))}", [], folded=True, among=present),
            )
            kinds = st.multiselect(
                _("Kind"),
                places,
                format_func=places.__getitem__,
                placeholder=_("All"),
                select_all=False,
                **bound("places", [], folded=True, among=places),
            )
            longest = max(int(index.lengths.max(initial=0)), 1)
            lengths = st.slider(
                _("Length in characters"),
                0,
                longest,
                **bound(f"lengths@{longest}", (0, longest), folded=True, limits=(0, longest)),
            )
    rows = index.search(query, groups=groups, places=kinds, lengths=lengths, order=order)
    with st.container(horizontal=True, vertical_alignment="center"):
        filters = [
            *(names[group] for group in groups),
            *(places[kind] for kind in kinds),
            *["{}–{}".format(*lengths)] * (lengths != (0, longest)),
        ]
        say(
            _("Entries found: **{count:,}** of {total:,}. {filters}"),
            count=len(rows),
            total=len(index.ids),
            filters=" · ".join(filters),
        )
        page = pick_page(f"page@{len(rows)}", len(rows), ROWS)
    if len(rows):
        show_entries(index, rows[page.start : page.stop].tolist())
    elif query.strip() and not len(index.search(query)):
        say(_("No entry holds this text. The tokenizer reads it like this:"))
        show_split(tokenizer.encode(query, special_tokens=False))


def show_entries(index: Index, rows: Iterable[int]) -> None:
    names, places = group_names(), _place_names()
    cells = [
        (
            *(
                int(index.ids[row]),
                escaped(index.texts[row][:120]).replace(" ", "·"),
                escaped(index.pieces[row][:120]),
            ),
            *(names[GROUPS[index.groups[row]]], places[index.places[row]], int(index.lengths[row])),
        )
        for row in rows
    ]
    show_table(
        "entries", [_("ID"), _("Text"), _("Piece"), _("Script"), _("Kind"), _("Length")], cells, listing=True
    )
