"""Explore: one text, one tokenizer, live."""

import streamlit as st

from components import details, picker, shell, token_panel, uploads, why
from components.examples import example_buttons
from components.pictures import picture_buttons
from components.state import open_tab
from tokenprism.i18n import _

shell.enter()
shell.heading(
    _("Explore"),
    _("A language model reads numbered pieces called tokens. Type, and watch where the cuts fall."),
)

left, right = st.columns([2, 3])
with left:
    name = picker.pick_name()
with right:
    example_buttons("explore")

about, toolbar = st.columns([2, 3], vertical_alignment="center")
with toolbar, st.container(horizontal=True, gap="xsmall"):
    options = token_panel.pick_options()
    uploads.text_file_button()
with about:
    tokenizer = picker.load_and_describe(name)

if encoding := token_panel.live_tokens(tokenizer, options, on_pick=why.pick_token):
    with st.container(horizontal=True):
        with st.container():
            details.show_findings(encoding)
        picture_buttons("tokens", ".tp-panel .tp-view", ".tp-panel .tp-legend")
    tab, container = open_tab(
        "explore-tab",
        {
            "tokens": _("Tokens"),
            "why": _("Why this split"),
            "decode": _("Decode"),
            "cost": _("Cost"),
            "python": _("Python"),
        },
    )
    with container:
        match tab:
            case "tokens":
                details.token_table(encoding)
            case "why":
                why.why_this_split(encoding, split_special_tokens=options.split_special_tokens)
            case "decode":
                details.decoder(encoding.tokenizer)
            case "cost":
                details.cost(encoding)
            case "python":
                details.snippet(encoding, options)
