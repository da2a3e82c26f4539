"""Build: bring, train, extend or convert a tokenizer."""

import streamlit as st

from components import build_edit, build_race, build_train, build_upload, loader, made, picker, shell
from components.display import explained
from components.state import open_tab
from tokenprism.i18n import _

shell.enter()
shell.heading(
    _("Build"),
    _("Train a tokenizer, or bring your own. What you make here is yours alone, and works on every page."),
)

shelf_row = st.container()
tabs = {
    "train": _("Train"),
    "upload": _("Upload"),
    "extend": _("Add tokens"),
    "convert": _("Convert"),
    "race": _("Fast against slow"),
}
tab, container = open_tab("build-tab", tabs)
with container, explained():
    if tab in ("extend", "race"):
        with st.columns([2, 3], gap="large")[0]:
            name = picker.pick_name("bert-base-uncased")
        if tokenizer := loader.load(name):
            (build_edit.extend_tab if tab == "extend" else build_race.race_tab)(tokenizer)
    else:
        {
            "train": build_train.train_tab,
            "upload": build_upload.upload_tab,
            "convert": build_edit.convert_tab,
        }[tab]()
with shelf_row:
    made.show_shelf()
