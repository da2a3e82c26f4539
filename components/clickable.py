"""HTML whose `data-pick` buttons tell the server which was pressed."""

from collections.abc import Callable

import streamlit as st

from components.display import component


def clickable(html: str, *, key: str, on_pick: Callable[[str], None]) -> None:
    def hear() -> None:
        if (picked := st.session_state[key].get("pick")) is not None:
            on_pick(str(picked))

    component("clickable", "morph.js", "clickable.js")(key=key, data={"html": html}, on_pick_change=hear)
