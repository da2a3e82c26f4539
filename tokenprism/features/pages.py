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


PAGES = [
    Page("explore", "", N_("Explore")),
    Page("compare", "", N_("Compare")),
    Page("languages", "", N_("Languages")),
    Page("batch", "", N_("Batch")),
    Page("vocabulary", "", N_("Vocabulary")),
    Page("lessons", "", N_("Lessons")),
    Page("chat", N_("Chat and models"), N_("Chat")),
    Page("sentiment", N_("Chat and models"), N_("Sentiment")),
    Page("predict", N_("Chat and models"), N_("Predict")),
    Page("algorithms", N_("Training"), N_("Algorithms")),
    Page("build", N_("Training"), N_("Build")),
    Page("dataset", N_("Training"), N_("Dataset")),
]


def part_of(stem: str, module: str, name: str) -> Any:
    """A name in one of a feature's modules, which is imported on first use."""
    return getattr(import_module(f"{__package__}.{stem}.{module}"), name)


RECORDS: dict[str, type[Record]] = {
    page.stem: part_of(page.stem, "record", page.stem.title()) for page in PAGES
}
