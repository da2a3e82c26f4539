"""The built-in sentences, in 18 languages."""

from functools import cache
from pathlib import Path

from babel import Locale

from tokenprism.i18n import _, language

BUILT_IN = (
    *("en", "zh-Hans", "zh-Hant", "ja", "ko", "vi", "th", "my", "id"),
    *("hi", "bn", "ar", "tr", "ru", "de", "fr", "es", "sw"),
)


Corpus = dict[str, list[str]]
"""Each language's sentences, in the same order."""


@cache
def built_in() -> Corpus:
    """Forty sentences of news, daily life and science. They are model-written and model-translated."""
    folder = Path(__file__).parent
    return {code: (folder / f"{code}.txt").read_text(encoding="utf-8").splitlines() for code in BUILT_IN}


def language_name(code: str) -> str:
    """A built-in language's name in the reader's language."""
    if code.startswith("zh"):
        return _("Simplified Chinese") if code == "zh-Hans" else _("Traditional Chinese")
    return str(Locale.parse(code, sep="-").get_display_name(Locale.parse(language.get(), sep="-")))
