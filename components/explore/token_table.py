"""Explore's Tokens tab."""

from collections.abc import Callable, Iterable
from functools import partial

import pandas as pd
import streamlit as st

from components.widgets.inputs import (
    pick_page,
    toggle,
)
from tokenprism.features.explore import exports
from tokenprism.features.explore.record import Explore
from tokenprism.features.explore.result import ExploreResult
from tokenprism.files.writing import as_file
from tokenprism.i18n import _
from tokenprism.text.escaping import escaped
from tokenprism.view.render import KIND_NAMES
from tokenprism.work.queue import QUEUE

_TABLE_ROWS = 500
_SIZE_A_TOKEN = 10
_MOST_UNPACKED = 50_000
"""In tokens. The server holds a download in memory, and JSON takes 160 bytes a token."""


def _file(name: str, tokens: int, parts: Callable[[], Iterable[str]]) -> bytes:
    with QUEUE.turn(_SIZE_A_TOKEN * tokens):
        return as_file(name, parts())


def token_table(result: ExploreResult) -> None:
    encoding = result.encoding
    with st.container(horizontal=True, vertical_alignment="center"):
        units = toggle(_("UTF-8 and UTF-16 offsets"), Explore.units, width="stretch")
        with st.popover(_("Download"), icon=":material/download:"):
            suffix = ".zip" if len(encoding.ids) > _MOST_UNPACKED else ""
            for label, name, parts in (
                (_("CSV, for a spreadsheet"), f"tokens.csv{suffix}", exports.encoding_csv),
                (_("JSON, exact"), f"tokens.json{suffix}", exports.encoding_json),
            ):
                make = partial(_file, name, len(encoding.ids), partial(parts, encoding, units=units))
                st.download_button(label, make, name, type="tertiary", on_click="ignore", key=name)
            if suffix:
                st.caption(_("A text this long comes as a zip, and takes up to a minute."))

    shown = pick_page(Explore.page, len(encoding.ids), _TABLE_ROWS)
    rows = [
        row
        | {"piece": escaped(row["piece"]), "text": escaped(row["text"]), "kind": _(KIND_NAMES[row["kind"]])}
        for row in exports.token_rows(encoding, shown.start, shown.stop, units=units)
    ]
    frame = pd.DataFrame(
        rows, columns=exports.COLUMNS + exports.UNIT_COLUMNS if units else exports.COLUMNS
    ).astype({"word": "Int64"})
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
