"""What every page's record does: it is read from text, and it goes to and from a link."""

from collections.abc import Mapping
from functools import cache
from typing import Any, ClassVar, NamedTuple

from tokenprism.errors import TokenprismError
from tokenprism.i18n import LANGUAGES
from tokenprism.records.fields import SHARED, Choice, Field, Switch

Written = Mapping[str, str]
"""Values as text, by their fields' keys. A field that is missing has its default."""


class Link(NamedTuple):
    changes: dict[str, str | None]
    """By key. None takes a field back to its default."""
    ignored: dict[str, TokenprismError | None]
    """The parameters whose values are impossible, each with the reason if there is more to say."""
    examples: list[Field[Any]]
    """The page's fields whose defaults depend on the language, if the link names any of its parameters."""


class Record:
    """One page's choices. People keep links, so a field that is in links keeps its name and meaning."""

    stem: ClassVar[str] = SHARED
    """The page's address."""
    in_address: ClassVar[tuple[str, ...]] = ("lang",)
    """What the address bar keeps. None of it is the visitor's own text."""

    lang = Choice[str | None](None, LANGUAGES, shared=True, lasting=True)
    present = Switch(False, shared=True)

    def __init__(self, written: Written, language: str = "en") -> None:
        """The examples are in the `lang` that is written, or else in `language`."""
        language = Record.lang.value_in(written) or language
        vars(self).update({field.name: field.value_in(written, language) for field in self.fields()})

    @classmethod
    @cache
    def fields(cls) -> list[Field[Any]]:
        declared = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
        return [value for value in declared.values() if isinstance(value, Field)]

    @classmethod
    def own_fields(cls) -> list[Field[Any]]:
        """Without the language and Present, which are the visitor's and not the page's."""
        return [field for field in cls.fields() if field not in Record.fields()]

    @classmethod
    def parameters(cls) -> list[str]:
        return [field.name for field in cls.fields() if field.in_link]

    @classmethod
    def read_link(cls, query: Mapping[str, str]) -> Link:
        """What a link sets. If it names one of the page's own parameters, the others take their defaults."""
        query, link = cls._spelt_out(query), Link({}, {}, [])
        if any(field.in_link and field.name in query for field in cls.own_fields()):
            link.changes.update({field.key: None for field in cls.own_fields() if not field.lasting})
            link.examples.extend(field for field in cls.own_fields() if field.by_language)
        for field in cls.fields():
            if field.in_link and field.name in query:
                try:
                    link.changes[field.key] = field.write(field.read_link(query[field.name]))
                except ValueError:
                    link.ignored[field.name] = None
                except TokenprismError as error:
                    link.ignored[field.name] = error
        return link

    @classmethod
    def _spelt_out(cls, query: Mapping[str, str]) -> Mapping[str, str]:
        """With what a short link implies."""
        return query

    def tokenizer_names(self) -> list[str]:
        """Those that the page needs loaded, as it is on screen."""
        named = getattr(self, "tokenizer", ())
        return [named] if isinstance(named, str) else list(named)

    def model_names(self) -> list[str]:
        return []

    def to_link(self) -> dict[str, str]:
        """The parameters that give this page as it is on screen."""
        return {
            field.name: field.write(value)
            for field in self.fields()
            if field.in_link
            and (value := vars(self)[field.name]) is not None
            and (field.lasting or field.by_language or value != field.default)
            and field.only(self)
        }

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(self.to_link().items()))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.to_link()}>"
