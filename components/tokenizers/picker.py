"""Choose a tokenizer."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from components.shell import state
from components.shell.markdown import literal
from components.shell.presenting import folded
from components.shell.state import Input, input_for
from components.tokenizers import loader, user_tokenizers
from components.widgets.inputs import select, several
from tokenprism import settings
from tokenprism.errors import TokenprismError
from tokenprism.features.build.record import Build
from tokenprism.features.explore.record import Explore
from tokenprism.i18n import _, joined
from tokenprism.records.fields import Field
from tokenprism.records.tokenizers import MOST_AT_ONCE, Tokenizers
from tokenprism.tokenizers import catalog
from tokenprism.tokenizers.catalog import CATALOG
from tokenprism.tokenizers.labels import label
from tokenprism.tokenizers.name_search import best_match
from tokenprism.tokenizers.names import canonical, is_encoding, notes
from tokenprism.tokenizers.tokenizer import Tokenizer

_UPLOAD = ",upload"
"""A line of the list that names no tokenizer: no name has a comma."""


def labels(*extra: str, sizes: bool = True, only_vocabularies: bool = False) -> dict[str, str]:
    """Each name on offer with its line in a list: the visitor's own, the catalogue, and the operator's."""
    lines = {
        name: f"{label(name)} · {_(own.algorithm)} · " + _("yours")
        for name, own in user_tokenizers.held().items()
    }
    for name, entry in CATALOG.items():
        size = f" · {entry.vocab_size:,}" if sizes and entry.vocab_size else ""
        if not (only_vocabularies and entry.source == "splitter"):
            lines[name] = f"{label(name)} · {_(entry.algorithm)}{size}"
    others = (*settings.local_tokenizers(), *settings.offered(), *extra)
    return lines | {name: name for name in others if name not in lines}


def name_for(typed: str) -> str:
    """What a visitor means by typing and pressing Enter: an entry of the list, or else a model's name."""
    for note in notes(typed):
        st.toast(note.message(literal), duration="long")
    name = typed if typed in labels() else canonical(typed.replace(",", " "))
    is_whole = not name or name in labels() or "/" in name or is_encoding(name)
    return name if is_whole else best_match(name, labels(sizes=False)) or name


def choose(name: str) -> None:
    """On every page that takes one tokenizer."""
    state.change({Explore.tokenizer: name})


def pick_name(field: Field[Any] | Input[Any], title: str | None = None, usual: str = "") -> str:
    source = input_for(field)

    def change(typed: str | None) -> None:
        if _means_upload(typed or ""):
            st.session_state[_UPLOAD] = True
        elif name := name_for(typed or ""):
            source.change(name)
            loader.allow(name)

    _leave_to_upload()
    current, open_to_hub = source.value or usual, not settings.catalog_only()
    return select(
        title or (_("Tokenizer: pick one, or type a Hub ID") if open_to_hub else _("Tokenizer")),
        _upload_line() | labels(current),
        Input(source.key, current, change),
        accept_new_options=open_to_hub,
        filter_mode="contains",
    )


def pick_names(field: Tokenizers) -> None:
    def change(typed: list[str]) -> None:
        if any(map(_means_upload, typed)):
            st.session_state[_UPLOAD] = True
            return
        names = tuple(dict.fromkeys(filter(None, map(name_for, typed))))
        loader.allow(*(name for name in names if name not in current))
        state.change({field: names})

    _leave_to_upload()
    current, open_to_hub = list(state.value(field)), not settings.catalog_only()
    several(
        _("Tokenizers: pick up to eight, or type a Hub ID") if open_to_hub else _("Tokenizers"),
        _upload_line() | labels(*current, sizes=False),
        Input(field.key, current, change),
        max_selections=MOST_AT_ONCE,
        placeholder=_("Pick a tokenizer"),
        accept_new_options=open_to_hub,
        # Enter takes the first line that is left, which must not be one that only describes the name.
        filter_mode="prefix",
        wrap=True,
    )


def _upload_line() -> dict[str, str]:
    return {_UPLOAD: _("Upload a tokenizer…")}


def _means_upload(typed: str) -> bool:
    """The line itself, or the start of its words, typed and entered."""
    state.resume_language()
    words = typed.strip().casefold()
    return typed == _UPLOAD or (len(words) > 1 and _upload_line()[_UPLOAD].casefold().startswith(words))


def _leave_to_upload() -> None:
    if st.session_state.pop(_UPLOAD, False):
        state.change({Build.tab: "upload"})
        st.switch_page("pages/build.py")


def load_several(names: Sequence[str]) -> tuple[dict[str, Tokenizer], dict[str, TokenprismError]]:
    with st.container():
        loaded, failures = loader.load_all(names)
        loader.remedy(failures)
    return loaded, failures


def offer(names: Sequence[str]) -> None:
    """Buttons that switch to tokenizers which can do what the chosen one cannot."""
    with st.container(horizontal=True):
        for name in names:
            st.button(
                _("Use {name}").format(name=label(name)),
                key=f"offer-{name}",
                on_click=choose,
                args=[name],
            )


def offer_chat_models() -> None:
    offer([name for name, entry in CATALOG.items() if entry.chat][:3])


def load_and_describe(name: str) -> Tokenizer | None:
    """Load the chosen tokenizer and say what it is, or say why not and offer a way on."""
    # One container whatever happens, so that the editor below keeps its place and is not rebuilt.
    with st.container():
        tokenizer = loader.load(name)
        if tokenizer is None:
            st.button(
                _("Use the word splitter, which needs no download"),
                type="tertiary",
                icon=":material/arrow_forward:",
                on_click=choose,
                args=["word"],
            )
        elif name in CATALOG:
            entry = catalog.translated(CATALOG[name])
            with folded("description"):
                st.caption(joined([entry.good_for, entry.ids]))
        else:
            about = _("{algorithm}, with {size:,} entries in its vocabulary.")
            st.caption(about.format(algorithm=_(tokenizer.algorithm), size=tokenizer.vocab_size))
    return tokenizer


def failure_rows(failures: loader.Failures) -> list[tuple[str, str]]:
    return [(label(name), str(error)) for name, error in failures.items()]
