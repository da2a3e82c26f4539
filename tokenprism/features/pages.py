"""The app's pages. Each has a folder here, with a record named after it, a result and a figure."""

from importlib import import_module
from typing import Any, NamedTuple

from tokenprism.i18n import N_
from tokenprism.records.record import Record


class Page(NamedTuple):
    stem: str
    """Its folder's name, its file's stem, and so its address."""
    group: str
    """Its menu; without one, it stands in the bar itself."""
    title: str


_LEARN, _TEXT, _MODEL = N_("Learn how it works"), N_("Look at text"), N_("Work on a model")
PAGES = [
    Page("explore", "", N_("Explore")),
    Page("lessons", "", N_("Lessons")),
    Page("algorithms", _LEARN, N_("Algorithms")),
    Page("batch", _LEARN, N_("Batch")),
    Page("sentiment", _LEARN, N_("Sentiment")),
    Page("predict", _LEARN, N_("Predict")),
    Page("compare", _TEXT, N_("Compare")),
    Page("languages", _TEXT, N_("Languages")),
    Page("vocabulary", _TEXT, N_("Vocabulary")),
    Page("chat", _MODEL, N_("Chat")),
    Page("dataset", _MODEL, N_("Dataset")),
    Page("build", _MODEL, N_("Build")),
]


def part_of(stem: str, module: str, name: str) -> Any:
    """A name in one of a feature's modules, which is imported on first use."""
    return getattr(import_module(f"{__package__}.{stem}.{module}"), name)


RECORDS: dict[str, type[Record]] = {
    page.stem: part_of(page.stem, "record", page.stem.title()) for page in PAGES
}
