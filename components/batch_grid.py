"""A batch as a grid: each cell's token and ID, with the other tensors in line under them."""

from collections.abc import Sequence

import streamlit as st

from components.display import component, render
from components.pictures import picture_buttons
from tokenprism.i18n import _, language
from tokenprism.inputs.batching import Batch, Role
from tokenprism.readable import escaped, is_partial
from tokenprism.tokenizer import Tokenizer


def show_grid(made: Batch, tokenizer: Tokenizer, tensors: Sequence[str]) -> None:
    """`tensors` names those to draw under the IDs."""
    numbers: dict[str, int] = {}
    overflows = len(set(made.overflow_to_sample_mapping)) < len(made.input_ids)
    name = _("Row {row} · text {text}") if overflows else _("Row {row}")
    rows = [
        {
            "name": name.format(row=row, text=made.overflow_to_sample_mapping[row]),
            "ids": ids,
            "labels": [numbers.setdefault(label, len(numbers)) for label in _labels(made, row, tokenizer)],
            "roles": _digits(made.roles[row]),
            "tensors": [_digits(getattr(made, tensor)[row]) for tensor in tensors],
        }
        for row, ids in enumerate(made.input_ids)
    ]
    data = {
        "rows": rows,
        "labels": list(numbers),
        "tensors": tensors,
        "width": max([1, *map(len, made.input_ids)]),
        "words": {
            "name": _("The batch, row by position"),
            "position": _("Position"),
            "map": _("The whole batch. Drag the frame to move about in it."),
        },
        "stamp": str(hash((language.get(), repr(rows), *numbers))),
    }
    component("grid", "grid.js", html=render("grid.html"))(key="grid", data=data)

    present = {role for roles in made.roles for role in roles}
    names = {
        Role.FIRST: _("first text") if Role.SECOND in present else _("text"),
        Role.SECOND: _("second text"),
        Role.SPECIAL: _("special token"),
        Role.PAD: _("padding"),
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(
            render("grid_key.html", names={role: text for role, text in names.items() if role in present})
        )
        picture_buttons("batch", "[data-testid=batch-grid]", ".tp-legend:has([class^=tp-role])")


def _labels(made: Batch, row: int, tokenizer: Tokenizer) -> list[str]:
    """Part of a character is named by the character, and then its own bytes."""
    ids = made.input_ids[row]
    known = {token_id: tokenizer.label(token_id) for token_id in set(ids)}
    labels = [known[token_id] for token_id in ids]
    partial = {token_id for token_id in known if is_partial(tokenizer.token_bytes(token_id))}
    for role, part in zip(Role, made.parts[row] if partial else (), strict=False):
        cells = (position for position, held in enumerate(made.roles[row]) if held is role)
        text, (starts, ends) = part.encoding.text, part.encoding.places
        for cell, token in zip(cells, part.kept, strict=True):
            if ids[cell] in partial:
                labels[cell] = f"{escaped(text[starts[token] : ends[token]].strip())} {labels[cell]}"
    return labels


def _digits(values: Sequence[int]) -> str:
    return "".join(map("{:d}".format, values))
