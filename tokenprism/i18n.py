"""The reader's language, and gettext look-ups in it."""

import gettext
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path

# Each language under its own name, so that a reader finds it from any other.
LANGUAGES = {"en": "English", "zh-Hans": "简体中文", "zh-Hant": "繁體中文"}

language: ContextVar[str] = ContextVar("language", default="en")


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Word what is made inside in another language than the reader's."""
    before = language.set(code)
    try:
        yield
    finally:
        language.reset(before)


def match_language(tag: str | None) -> str | None:
    """The supported language for a BCP 47 tag, if there is one.

    >>> [match_language(tag) for tag in ("zh-CN", "zh-TW", "zh-Hans-HK", "en-GB", "fr")]
    ['zh-Hans', 'zh-Hant', 'zh-Hans', 'en', None]
    """
    base, *rest = (tag or "").lower().replace("_", "-").split("-")
    if base == "zh":
        traditional = "hans" not in rest and {"hant", "tw", "hk", "mo"}.intersection(rest)
        return "zh-Hant" if traditional else "zh-Hans"
    return "en" if base == "en" else None


def po_path(code: str) -> Path:
    return Path(__file__).parent / "locale" / f"{code.replace('-', '_')}.po"


@cache
def _translations(code: str) -> gettext.NullTranslations:
    if code == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    # Compiled in memory: there is no .mo file to fall behind its .po.
    compiled = io.BytesIO()
    with po_path(code).open("rb") as source:
        mofile.write_mo(compiled, pofile.read_po(source))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


def _(message: str) -> str:
    return _translations(language.get()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _translations(language.get()).ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a message for extraction; whoever shows it translates it."""
    return message


def joined(sentences: Iterable[str]) -> str:
    """Sentences in a row. A Chinese full stop brings its own space.

    >>> joined(["One.", "二。", "三。"])
    'One. 二。三。'
    """
    return "".join(each if each.endswith("。") else f"{each} " for each in sentences).rstrip()
