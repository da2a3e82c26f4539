"""Explore's lower half: what the tokenizer changed, and the tabs."""

import math

import pandas as pd
import streamlit as st

from components import shelf
from components.display import render, show_error
from components.state import bound, pick_page, remember
from components.token_panel import Options
from tokenprism import settings, tables
from tokenprism.encoding import Encoding
from tokenprism.errors import TokenprismError
from tokenprism.findings import examine
from tokenprism.i18n import _
from tokenprism.pasted import decode_pasted
from tokenprism.readable import escaped
from tokenprism.tokenizer import Tokenizer
from tokenprism.view.render import KIND_NAMES, findings_view, percent

_TABLE_ROWS = 500
_DECODED_ROWS = 64
_PASTE_FORMS = "[101, 2057]    tensor([[15496, 995]])    ä½łå¥½"


def show_findings(encoding: Encoding) -> None:
    if encoding.text:
        inputs = (encoding.tokenizer.name, encoding.text, encoding.ids)
        st.html(findings_view(encoding, remember("findings", inputs, lambda: examine(encoding))))


def token_table(encoding: Encoding) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        units = st.toggle(_("UTF-8 and UTF-16 offsets"), width="stretch", **bound("units", False))
        for label, name, make in (
            (_("Download CSV"), "tokens.csv", lambda: tables.encoding_csv(encoding, units=units)),
            (_("Download JSON"), "tokens.json", lambda: tables.encoding_json(encoding, units=units)),
        ):
            st.download_button(label, make, name, icon=":material/download:", on_click="ignore", key=name)

    page = pick_page("page", len(encoding.ids), _TABLE_ROWS)
    rows = [
        row
        | {"piece": escaped(row["piece"]), "text": escaped(row["text"]), "kind": _(KIND_NAMES[row["kind"]])}
        for row in tables.token_rows(encoding, page.start, page.stop, units=units)
    ]
    frame = pd.DataFrame(rows, columns=tables.COLUMNS + tables.UNIT_COLUMNS * units).astype({"word": "Int64"})
    headings = {
        "position": _("Position"),
        "piece": _("Piece"),
        "text": _("Text"),
        "id": _("ID"),
        "start": _("Start"),
        "end": _("End"),
        "word": _("Word ID"),
        "bytes": _("Bytes"),
        "kind": _("Kind"),
        "utf8_start": _("UTF-8 start"),
        "utf8_end": _("UTF-8 end"),
        "utf16_start": _("UTF-16 start"),
        "utf16_end": _("UTF-16 end"),
    }
    st.dataframe(frame, hide_index=True, column_config=headings, placeholder="–", key="token-table")
    st.caption(
        _(
            "A piece is the vocabulary's own spelling, where `Ġ` and `▁` stand for a space and `##` "
            "continues a word. Start and end count code points, as the library reports them. Tokens with "
            "the same word ID came from one chunk of the text."
        )
    )


def decoder(tokenizer: Tokenizer) -> None:
    pasted = st.text_input(
        _("Paste IDs or pieces"),
        placeholder=_PASTE_FORMS,
        live=True,
        **bound("pasted", ""),
    )
    if not pasted.strip():
        st.caption(_("Lists, tensors and numbers between spaces or commas all work. A batch decodes by row."))
        return
    try:
        rows = decode_pasted(tokenizer, pasted)
    except TokenprismError as error:
        show_error(error)
    else:
        st.html(render("decoded.html", rows=rows[:_DECODED_ROWS], total=len(rows)))


def cost(encoding: Encoding) -> None:
    count, limit = len(encoding.ids), encoding.tokenizer.max_length
    left, right = st.columns(2, gap="large")
    with left:
        window = st.number_input(
            _("Context window, in tokens"),
            min_value=1,
            step=1024,
            help=_("It starts at the limit in the tokenizer's files, or at 128,000 where they give none."),
            **bound(f"context@{encoding.tokenizer.name}", limit or 128_000, limits=(1, math.inf)),
        )
        if count <= window:
            fit = _("{count:,} of {window:,} tokens ({share}), with room for {rest:,} more.")
        else:
            fit = _("{count:,} of {window:,} tokens ({share}): **{rest:,} too many**.")
        share = count / window
        st.progress(
            min(share, 1.0),
            fit.format(count=count, window=window, share=percent(share), rest=abs(window - count)),
        )
    with right:
        price = st.number_input(
            _("Price per million tokens"),
            min_value=0.0,
            value=None,
            step=0.05,
            format="%g",
            placeholder=_("From your provider, in any currency"),
            **bound("price", None, limits=(0.0, math.inf)),
        )
        if price is not None:
            message = _("This text costs **{once}**; sent 1,000 times, **{thousand}**.")
            st.markdown(message.format(once=money(count * price / 1e6), thousand=money(count * price / 1e3)))


def money(amount: float) -> str:
    """An amount that keeps its digits when it is far below one cent.

    >>> money(0.0000525), money(0.5), money(1234.5)
    ('0.0000525', '0.50', '1,234.50')
    """
    if not 0 < amount < 1:
        return f"{amount:,.2f}"
    return f"{amount:.{3 - math.floor(math.log10(amount))}f}".rstrip("0").ljust(4, "0")


def snippet(encoding: Encoding, options: Options) -> None:
    if len(encoding.text) > tables.LONGEST_LITERAL:
        st.caption(_("Save your text as `text.txt` in UTF-8. Then these lines print the same IDs."))
    else:
        st.caption(_("These lines print the same IDs, without Tokenprism."))
    if encoding.tokenizer.name.startswith((shelf.PREFIX, settings.LOCAL)):
        st.caption(_("They read the tokenizer's files, which you can download on the Vocabulary page."))
    code = tables.python_snippet(
        encoding, special_tokens=options.special_tokens, split_special_tokens=options.split_special_tokens
    )
    st.code(code, wrap_lines=True)
