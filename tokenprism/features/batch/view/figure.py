"""Batch as a figure."""

from itertools import chain

from tokenprism.errors import TokenprismError
from tokenprism.features.batch.batching import Role
from tokenprism.features.batch.result import BatchResult
from tokenprism.features.batch.view import (
    cut_text,
    grid_data,
    label_key,
    shape_sentence,
    telling_tensors,
    whole_grid,
    windows_view,
)
from tokenprism.features.figure import Figure, Value, with_added
from tokenprism.features.result import NO_TEXT
from tokenprism.i18n import _, joined
from tokenprism.text.amounts import percent
from tokenprism.tokenizers.labels import label
from tokenprism.view.base.prose import folded


def draw(result: BatchResult) -> Figure:
    if result.is_empty:
        raise TokenprismError(NO_TEXT)
    page, made, tokenizer = result.page, result.made, result.tokenizer
    html = shape_sentence(made) + whole_grid(made, telling_tensors(made), result.labels)
    if page.input == "answer":
        html = windows_view(made, result.answer) + folded(_("The batch, row by position"), html)
    else:
        html += label_key(result.labels) if made.is_split_into_words else cut_text(made)
    values: dict[str, Value] = {
        "rows": len(made.input_ids),
        "width": max(map(len, made.input_ids)),
        "tokens": sum(map(sum, made.attention_mask)),
        "lengths": tuple(map(sum, made.attention_mask)),
        "pads": sum(roles.count(Role.PAD) for roles in made.roles),
        "padding_share": percent(made.padding_share),
        "lost": sum(part.lost for parts in made.parts for part in parts),
    }
    if page.input == "answer":
        found = [pair for pair in result.answer.positions if pair]
        values |= {
            "holding": len(found),
            "start_positions": tuple(a for a, _b in found),
            "end_positions": tuple(b for _a, b in found),
        }
    grid = grid_data(made, [])
    mask = [
        [(grid["labels"][number], bool(one)) for number, one in zip(row["labels"], ones, strict=True)]
        for row, ones in zip(grid["rows"], made.attention_mask, strict=True)
    ]
    cells = zip(chain(*made.input_ids), chain(*made.roles), strict=True)
    added = with_added(tokenizer.piece(token_id) for token_id, role in cells if role == Role.SPECIAL)
    unpadded = joined([_("Padding is not counted."), added])
    counting = {"tokens": unpadded, "lengths": unpadded, "width": added}
    return Figure(label(page.tokenizer), html, values, mask=mask, counting=counting)
