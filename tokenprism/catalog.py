"""The tokenizers on offer, read from `catalog.toml`."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal


@dataclass(frozen=True)
class Entry:
    name: str
    label: str
    source: Literal["hub", "tiktoken", "splitter"]
    algorithm: str
    good_for: str
    vocab_size: int | None = None
    repo: str = ""
    sha256: str = ""
    ids: str = ""
    chat: bool = False


_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
CATALOG: dict[str, Entry] = {row["name"]: Entry(**row) for row in _DATA["tokenizer"]}
CLASSIFIERS: dict[str, str] = {row["repo"]: row["label"] for row in _DATA["classifier"]}

_BY_ANY_NAME = {
    alias.lower(): entry
    for entry in CATALOG.values()
    for alias in (entry.name, entry.name.removesuffix("_base"), entry.repo)
    if alias
}


def find(name: str) -> Entry | None:
    """The entry with this name or Hub ID, in any letter case.

    >>> find("openai-community/gpt2").name, find("cl100k").name
    ('gpt2', 'cl100k_base')
    """
    return _BY_ANY_NAME.get(name.lower())
