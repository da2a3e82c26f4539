"""HTML whose `data-pick` buttons tell the server which was pressed."""

from collections.abc import Callable

import streamlit as st

from components.display import script


def clickable(html: str, *, key: str, on_pick: Callable[[str], None]) -> None:
    mount = st.components.v2.component(
        "tokenprism_clickable",
        isolate_styles=False,
        js=script("morph.js", "clickable.js"),
        html="<div></div>",
    )

    def hear() -> None:
        if (picked := st.session_state[key].get("pick")) is not None:
            on_pick(str(picked))

    mount(key=key, data={"html": html}, on_pick_change=hear)
