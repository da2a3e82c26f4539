"""A batch's grid, with its legend."""

from collections.abc import Sequence

import streamlit as st

from components.shell.assets import component
from components.widgets.pictures import picture_buttons
from tokenprism.features.batch.batching import Batch
from tokenprism.features.batch.view import GRID_SCRIPT, grid_data, grid_html, grid_legend
from tokenprism.features.batch.word_labels import TokenLabels


def show_grid(batch: Batch, tensors: Sequence[str], labels: TokenLabels | None = None) -> None:
    """`tensors` names those to draw under the IDs."""
    mount = component("grid", GRID_SCRIPT, "widgets/batch_grid.js", html=grid_html())
    mount(key="grid", data=grid_data(batch, tensors, labels))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(grid_legend(batch))
        picture_buttons("batch", "[data-testid=batch-grid]", ".tp-legend:has([class^=tp-role])")
