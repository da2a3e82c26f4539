"""Languages' heat map, and what its chosen cell means."""

from collections.abc import Mapping

import streamlit as st

from components.shell import state
from components.tokenizers import picker
from components.tokenizers.loader import Failures
from components.widgets.clickable import clickable
from components.widgets.inputs import (
    amount,
    pick_page,
)
from components.widgets.pictures import picture_buttons
from tokenprism.i18n import _
from tokenprism.parallel_corpus import Corpus, Premium
from tokenprism.records.pages import Languages
from tokenprism.tokenizer import Tokenizer
from tokenprism.view.languages import Grid, premium_key, premium_table, sentence_pair
from tokenprism.view.languages.cells import cell_meaning, chosen_cell
from tokenprism.view.render import money


def heat_map(
    page: Languages, grid: Grid, names: Mapping[str, str], base: str, failures: Failures
) -> tuple[str, str]:
    """Draw the map, and give the chosen cell's language and tokenizer."""
    codes, tokenizers = list(grid), list(grid[base])

    def pick(cell: str) -> None:
        row, column = map(int, cell.split())
        state.change({Languages.language: codes[row], Languages.cell: tokenizers[column]})

    chosen = chosen_cell(grid, base, page.language, page.cell)
    labels = {name: picker.label(name) for name in tokenizers}
    st.html(premium_key())
    table = premium_table(grid, names, labels, chosen, picker.failure_rows(failures))
    clickable(table, key="heat-map", on_pick=pick, changes="cell")
    picture_buttons("premiums", "[data-testid=heat-map]", ".tp-heat-key", width="stretch")
    return chosen


def meaning(cell: Premium, language: str, base: str, tokenizer: str) -> None:
    st.html(cell_meaning(cell, language, base, picker.label(tokenizer)))


def cost(cell: Premium) -> None:
    if not cell.is_fair or cell.ratio is None:
        return
    left, right = st.expander(_("What it does to a bill and a context window")).columns(2)
    with left:
        if (bill := amount(_("A bill in the base language"), Languages.bill)) is not None:
            st.markdown(_("The same content costs **{cost}**.").format(cost=money(bill * cell.ratio)))
    with right:
        if window := amount(_("Context window, in tokens"), Languages.window):
            fits, base_fits = (window * side.rows // side.tokens for side in (cell.total, cell.base))
            message = _("It holds **{count:,}** such sentences, against {base:,} in the base language.")
            st.markdown(message.format(count=fits, base=base_fits))


def sentences(corpus: Corpus, names: Mapping[str, str], codes: tuple[str, str], tokenizer: Tokenizer) -> None:
    count = len(corpus[codes[0]])
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.caption(_("One sentence in both languages"), width="content")
        row = pick_page(Languages.sentence, count, 1, buttons=5).start
    sides = [(names[code], tokenizer.encode(corpus[code][row], special_tokens=False)) for code in codes]
    st.html(sentence_pair(sides))
    picture_buttons("sentences", "[data-testid=sentence-pair]", width="stretch")
