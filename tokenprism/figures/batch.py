"""Batch as a figure."""

from itertools import chain

from tokenprism.errors import TokenprismError
from tokenprism.figures.figure import Figure, Value, with_added
from tokenprism.figures.sources import NEEDS_UPLOAD, Sources
from tokenprism.i18n import N_, _, joined
from tokenprism.labels import label
from tokenprism.lines import lines_of, paired_lines
from tokenprism.model_inputs.batching import Role, batch
from tokenprism.records.pages import Batch
from tokenprism.view.batch import cut_text, grid_data
from tokenprism.view.figure import whole_grid
from tokenprism.view.render import percent

_MOST_TEXTS = 64


def draw(page: Batch, sources: Sources) -> Figure:
    if page.input == "file":
        raise TokenprismError(NEEDS_UPLOAD)
    if page.input == "pairs":
        first, second = paired_lines(page.text, page.pairs, _MOST_TEXTS)
    else:
        first, second = lines_of(page.text, _MOST_TEXTS), None
    if not first:
        raise TokenprismError(N_("No text yet, so no tokens."))
    tokenizer, options = sources.tokenizer(page.tokenizer), page.options()
    special = tokenizer.conventions.special_tokens
    if page.pad_with_end and "padding" in options and "pad_token" not in special:
        options["pad_token"] = special.get("eos_token")
    made = batch(tokenizer, first, second, **options)
    # With one text a row, every token type is 0.
    wanted = ("attention_mask", "token_type_ids") if second else ("attention_mask",)
    tensors = [name for name in wanted if name in tokenizer.conventions.input_names]
    html = whole_grid(made, tokenizer, tensors) + cut_text(made)
    values: dict[str, Value] = {
        "rows": len(made.input_ids),
        "width": max(map(len, made.input_ids)),
        "tokens": sum(map(sum, made.attention_mask)),
        "lengths": tuple(map(sum, made.attention_mask)),
        "pads": sum(roles.count(Role.PAD) for roles in made.roles),
        "padding_share": percent(made.padding_share),
        "lost": sum(part.lost for parts in made.parts for part in parts),
    }
    grid = grid_data(made, tokenizer, [])
    mask = [
        [(grid["labels"][number], bool(one)) for number, one in zip(row["labels"], ones, strict=True)]
        for row, ones in zip(grid["rows"], made.attention_mask, strict=True)
    ]
    cells = zip(chain(*made.input_ids), chain(*made.roles), strict=True)
    added = with_added(tokenizer.piece(token_id) for token_id, role in cells if role == Role.SPECIAL)
    unpadded = joined([_("Padding is not counted."), added])
    counting = {"tokens": unpadded, "lengths": unpadded, "width": added}
    return Figure(label(page.tokenizer), html, values, mask=mask, counting=counting)
