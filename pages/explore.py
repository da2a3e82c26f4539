"""Explore: one text, one tokenizer, live."""

import streamlit as st

from components.editor.examples import text_examples
from components.editor.text_file import text_file_button
from components.explore import token_panel, why
from components.explore.chunks import chunks_tab
from components.explore.cost import cost
from components.explore.decode import decoder
from components.explore.race import race_tab
from components.explore.snippet import snippet
from components.explore.token_table import token_table
from components.explore.tutorials import tutorial_menu
from components.shell import shell
from components.shell.presenting import folded, stage
from components.tokenizers import loader, picker
from components.tokenizers.suggestions import try_suggested
from components.widgets.display import explained, show_notes
from components.widgets.inputs import open_tab
from components.widgets.pictures import picture_buttons
from tokenprism.features.explore.record import EXAMPLES, Explore
from tokenprism.i18n import _

page = shell.enter(Explore)
shell.heading(
    page,
    _("Explore"),
    _("A language model reads numbered pieces called tokens. Type, and watch where the cuts fall."),
)

try_suggested(Explore.tokenizer)
left, right = folded("pickers").columns([2, 3])
with left:
    picker.pick_name(Explore.tokenizer)
with right:
    text_examples("explore", EXAMPLES, Explore.text)

about, toolbar = st.columns([2, 3], vertical_alignment="center")
with toolbar, st.container(horizontal=True, gap="xsmall"):
    token_panel.pick_options()
    text_file_button()
    tutorial_menu()
with about:
    tokenizer = picker.load_and_describe(page.tokenizer)

if result := token_panel.live_tokens(page, tokenizer, on_pick=why.pick_token):
    with st.container(horizontal=True):
        with st.container(key="findings"):
            token_panel.show_findings(result)
        picture_buttons("tokens", ".tp-panel .tp-view", ".tp-panel .tp-legend")
    with st.container(), explained():
        if page.tab == "python":
            loader.read_conventions(result.tokenizer)
        show_notes(result.notes)
    tabs = {
        "tokens": (_("Tokens"), token_table),
        "why": (_("Why this split"), why.why_this_split),
        "decode": (_("Decode"), decoder),
        "cost": (_("Cost"), cost),
        "chunks": (_("Chunks"), chunks_tab),
        "python": (_("Python"), snippet),
        "race": (_("Fast vs. slow"), race_tab),
    }
    tab = open_tab(Explore.tab, {tab: label for tab, (label, _draw) in tabs.items()})
    # Why this split has a stage of its own, and under Tokens the main view is the editor.
    with tab, st.container() if page.tab in ("tokens", "why") else stage(), explained():
        tabs[page.tab][1](result)
