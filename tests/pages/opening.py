"""Open a page under Streamlit's own test runner, which has no JavaScript."""

from pathlib import Path

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from tokenprism.features.pages import RECORDS

APP = Path(__file__).parents[2] / "app.py"
TABS = [
    (stem, tab)
    for stem, record in RECORDS.items()
    for tab in (record.tab.among if hasattr(record, "tab") else [""])
]

# Each AppTest would search every installed package for components, and the app uses none of those.
BidiComponentManager.discover_and_register_components = lambda *_, **__: None


def open_page(stem, **query):
    app = AppTest.from_file(APP, default_timeout=120)
    app.query_params.update(query)
    return app.switch_page(f"pages/{stem}.py").run()
