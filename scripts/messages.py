"""Bring the translation catalogues up to date with the source: `make messages`."""

import tomllib
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog, pofile
from babel.messages.extract import extract_from_file

from tokenprism.i18n import LANGUAGES, po_path

ROOT = Path(__file__).parent.parent
FOLDERS = ("tokenprism", "components", "pages")
TRANSLATED_FIELDS = {"label", "point"}
"""The keys of a data file whose values are shown to the reader."""


def source_files(pattern: str) -> list[Path]:
    return sorted(file for folder in FOLDERS for file in (ROOT / folder).rglob(pattern))


def extract() -> Catalog:
    found = Catalog()
    for pattern, method in (("*.py", "python"), ("*.html", "jinja2.ext:babel_extract")):
        for file in source_files(pattern):
            for _line, message, *_rest in extract_from_file(method, file, options={"silent": "false"}):
                found.add(message)
    for file in source_files("*.toml"):
        if file.name == "catalog.toml":
            continue  # each entry carries its own translations
        for text in _fields(tomllib.loads(file.read_text(encoding="utf-8"))):
            found.add(text)
    return found


def _fields(data: object) -> Iterator[str]:
    if isinstance(data, list):
        for item in data:
            yield from _fields(item)
    elif isinstance(data, dict):
        for key, value in data.items():
            yield from [value] if key in TRANSLATED_FIELDS else _fields(value)


def read(code: str) -> Catalog:
    with po_path(code).open("rb") as file:
        return pofile.read_po(file)


def write(code: str, catalog: Catalog) -> None:
    for message in catalog:
        # Babel takes "10% unknown" for a %-format; every message here uses braces.
        message.flags.discard("python-format")
    with po_path(code).open("wb") as file:
        pofile.write_po(file, catalog, width=0, ignore_obsolete=True, no_location=True)


def main() -> None:
    template = extract()
    for code in LANGUAGES.keys() - {"en"}:
        catalog = read(code)
        catalog.update(template, no_fuzzy_matching=True, update_creation_date=False)
        write(code, catalog)
        missing = sum(not all(m.string) if m.pluralizable else not m.string for m in catalog)  # type: ignore[arg-type]
        print(f"{po_path(code).name}: {len(catalog)} messages, {missing} to translate")


if __name__ == "__main__":
    main()
