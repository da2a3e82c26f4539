"""Languages' heat map, and what its chosen cell means."""

import math
from collections.abc import Mapping

import streamlit as st

from components import picker
from components.clickable import clickable
from components.compare_panel import Failures, failure_rows
from components.details import money
from components.display import render, say
from components.state import bound, held, pick_page
from tokenprism.i18n import _
from tokenprism.parallel import Corpus, Premium
from tokenprism.tokenizer import Tokenizer
from tokenprism.view.render import percent, token_view

Grid = Mapping[str, Mapping[str, Premium]]

_MOST_TOKENS = 1_000


def shade(ratio: float) -> str:
    """Blue below 1 and orange above, deeper with each doubling."""
    doublings = math.log2(ratio)
    colour = "240 120 20" if doublings > 0 else "30 140 255"
    return f"rgb({colour} / {4 + 58 * min(abs(doublings) / 4, 1) ** 0.75:.0f}%)"


def heat_map(grid: Grid, names: Mapping[str, str], base: str, failures: Failures) -> tuple[str, str]:
    """Draw the map, and give the chosen cell's language and tokenizer."""
    state, codes, tokenizers = st.session_state, list(grid), list(grid[base])
    held("language", next(code for code in codes if code != base), among=codes)
    held("cell_tokenizer", tokenizers[0], among=tokenizers)

    def pick(cell: str) -> None:
        row, column = map(int, cell.split())
        state.update(language=codes[row], cell_tokenizer=tokenizers[column])

    chosen = (state["language"], state["cell_tokenizer"])
    labels = {name: picker.label(name) for name in tokenizers}
    values = {
        "grid": grid,
        "names": names,
        "labels": labels,
        "chosen": chosen,
        "failures": failure_rows(failures),
    }
    st.html(render("premium_key.html", shade=shade))
    clickable(render("premium_map.html", shade=shade, **values), key="heat-map", on_pick=pick)
    return chosen


def meaning(cell: Premium, language: str, base: str, tokenizer: str) -> None:
    label = picker.label(tokenizer)
    if not cell.is_fair or cell.ratio is None:
        share, lost = max((cell.total.unknown_share, language), (cell.base.unknown_share, base))
        message = _(
            "⚠ {tokenizer} does not know **{share}** of the {language} text. Text is lost, so "
            "its count says nothing about cost."
        )
        say(message, tokenizer=label, share=percent(share), language=lost)
        return
    message = _("With {tokenizer}, {language} takes **{ratio:.2f} times** the tokens of {base}.")
    say(message, tokenizer=label, language=language, ratio=cell.ratio, base=base)
    left, right = st.columns(2)
    with left:
        bill = st.number_input(
            _("A bill in the base language"),
            min_value=0.0,
            step=10.0,
            format="%g",
            **bound("bill", 100.0, limits=(0.0, math.inf)),
        )
        st.markdown(_("The same content costs **{cost}**.").format(cost=money(bill * cell.ratio)))
    with right:
        window = st.number_input(
            _("Context window, in tokens"),
            min_value=1,
            step=1024,
            **bound("window", 8192, limits=(1, math.inf)),
        )
        fits, base_fits = (window * side.rows // side.tokens for side in (cell.total, cell.base))
        st.markdown(
            _("It holds **{count:,}** such sentences, against {base:,} in the base language.").format(
                count=fits, base=base_fits
            )
        )


def sentences(corpus: Corpus, names: Mapping[str, str], codes: tuple[str, str], tokenizer: Tokenizer) -> None:
    count = len(corpus[codes[0]])
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        st.caption(_("One sentence in both languages"), width="content")
        row = pick_page("sentence", count, 1, buttons=5).start
    sides = []
    for code in codes:
        encoding = tokenizer.encode(corpus[code][row], special_tokens=False)
        view = token_view(encoding, range(min(len(encoding.ids), _MOST_TOKENS)))
        sides.append(
            {"name": names[code], "count": len(encoding.ids), "unknown": encoding.unknown_share, "view": view}
        )
    st.html(render("sentence_pair.html", sides=sides, window=_MOST_TOKENS))
