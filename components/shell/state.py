"""A visitor's records, and the widgets that show and change them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

from tokenprism.i18n import language
from tokenprism.records.fields import Field
from tokenprism.serving.choices import Choices, R

T = TypeVar("T")


def choices() -> Choices:
    kept: Choices = st.session_state.setdefault("choices", Choices())
    return kept


def resume_language() -> None:
    """For a callback or a fragment that uses words: it runs on a new thread, without the shell."""
    language.set(choices().language)


def read(record: type[R]) -> R:
    return choices().read(record)


def value(field: Field[T]) -> T:
    held: T = choices().value(field)
    return held


def change(values: Mapping[Field[Any], Any]) -> None:
    """For a callback. Elsewhere, follow it with `st.rerun`, since the page has read its record already."""
    choices().set(values)


@dataclass(frozen=True)
class Input(Generic[T]):
    """A value that a widget shows, and how to change it."""

    key: str
    value: T
    change: Callable[[T], None]


def input_for(source: Field[T] | Input[T]) -> Input[T]:
    if isinstance(source, Input):
        return source
    return Input(source.key, value(source), lambda new: change({source: new}))


@dataclass
class _Widget:
    """The widget that stands for a value in the browser."""

    number: int
    variant: object
    value: object
    used_at: int | None = None
    """The record's `serial` just after the visitor last used it."""


def bind(source: Field[Any] | Input[Any], shown: object, *, variant: object = None) -> Any:
    """The arguments that make a widget change `source`. Give it `shown` as its default too.

    The browser sends every widget's value with every run, also that of one in a shut panel, which hears of
    no new value. So when the value has changed in any other way, a new widget takes the old one's place,
    and the old one's word no longer counts. A widget knows its options by their labels, so the same goes
    for another language, and for another `variant` of its options.
    """
    session, bound, variant = st.session_state, input_for(source), (language.get(), variant)
    widgets: dict[str, _Widget] = session.setdefault("widgets", {})
    widget = widgets.setdefault(bound.key, _Widget(0, variant, shown))
    is_outdated = (widget.variant, widget.value) != (variant, shown)
    # One that has just been used is in sight. It keeps the focus, and is told what its value was taken for.
    if is_outdated and widget.used_at != choices().serial:
        widget = widgets[bound.key] = _Widget(widget.number + 1, variant, shown)
    widget.variant, widget.value, widget.used_at = variant, shown, None
    key = f"{bound.key}@{widget.number}"
    if is_outdated or key not in session:  # the browser may hold a value from a session that has ended
        session[key] = shown

    def hear() -> None:
        if widgets[bound.key] is widget and session[key] != widget.value:
            widget.value = session[key]
            bound.change(session[key])
            widget.used_at = choices().serial

    return {"key": key, "on_change": hear}
