"""Whether a record holds only built-in and the operator's material, so that its results may be shared."""

import tomllib
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from tokenprism import features, settings
from tokenprism.features.pages import RECORDS
from tokenprism.features.predict.record import EXAMPLE_TEXTS
from tokenprism.i18n import LANGUAGES
from tokenprism.records.fields import Choice, Number, Span, Switch
from tokenprism.records.record import Record
from tokenprism.text.corpus import BUILT_IN
from tokenprism.tokenizers import catalog, names


def is_built_in(record: Record) -> bool:
    """Switches, choices and numbers may be anything. Every text, file and name has to be known."""
    return all(map(is_known, _texts_of(record)))


def admit(records: Iterable[Record]) -> None:
    """Count these records' texts as built in. They are a course's figures, or a page's examples."""
    _known().update(text for record in records for text in _texts_of(record))


def _texts_of(record: Record) -> Iterator[str]:
    for field in record.fields():
        value = vars(record)[field.name]
        if value and not isinstance(field, Switch | Choice | Number | Span):
            yield from map(str, value) if isinstance(value, tuple) else [field.write(value)]


def is_known(text: str) -> bool:
    is_local = text.startswith(settings.LOCAL) and text in settings.local_tokenizers()
    return text in _known() or is_local or names.is_encoding(text)


@cache
def _known() -> set[str]:
    defaults = (record({}, language) for record in RECORDS.values() for language in LANGUAGES)
    examples = [
        tomllib.loads(file.read_text("utf-8")) for file in Path(features.__file__).parent.glob("*/*.toml")
    ]
    return {
        *catalog.CATALOG,
        *catalog.MODELS,
        *BUILT_IN,
        *(text for record in defaults for text in _texts_of(record)),
        *_strings_in(examples),
        *EXAMPLE_TEXTS,
    }


def _strings_in(data: object) -> Iterator[str]:
    if isinstance(data, str):
        yield data
    elif isinstance(data, list | dict):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _strings_in(item)
