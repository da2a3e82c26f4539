"""A text's chunks, one under another; or its pieces of equal size, with what the model never reads."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict

from tokenprism.features.explore.chunking import Chunk
from tokenprism.features.explore.losses import Losses
from tokenprism.i18n import _, joined
from tokenprism.text.amounts import percent
from tokenprism.view.base.prose import sentence
from tokenprism.view.render import render

ON_A_PAGE = 12
_LONGEST_RUN = 1_200


def chunks_view(found: Sequence[Chunk], shown: range, limit: int) -> str:
    longest = max((chunk.tokens for chunk in found), default=0)
    message = _(
        "Chunks: **{count:,}**. The longest has {longest:,} tokens, of the {limit:,} that the model reads."
    )
    rows = []
    for at in shown:
        chunk = found[at]
        shared = max(found[at - 1].end - chunk.start, 0) if at else 0
        rows.append((at + 1, chunk, {"tp-shared": chunk.text[:shared], "": chunk.text[shared:]}))
    return sentence(message, count=len(found), longest=longest, limit=limit) + _rows(rows)


def losses_view(found: Losses, text: str, shown: range, limit: int) -> str:
    said = [
        _(
            "At {limit:,} tokens a piece, the model never reads **{share}** of the tokens, which are "
            "struck out."
        )
        if found.lost_share
        else _("The model reads every piece whole.")
    ]
    if found.safe_size:
        said.append(_("The largest size that is safe all through this text is **{size:,}** characters."))
    rows = [
        (
            at + 1,
            piece,
            {"": text[piece.start : piece.unread_from], "tp-unread": text[piece.unread_from : piece.end]},
        )
        for at, piece in zip(shown, found.pieces[shown.start :], strict=False)
    ]
    lead = sentence(joined(said), share=percent(found.lost_share), size=found.safe_size, limit=limit)
    return lead + _rows(rows)


def _rows(rows: Iterable[tuple[int, object, dict[str, str]]]) -> str:
    drawn = [
        (number, span, {look: _middle_cut(run) for look, run in runs.items() if run})
        for number, span, runs in rows
    ]
    return render("explore/chunks.html", rows=drawn)


def _middle_cut(run: str) -> str:
    half = _LONGEST_RUN // 2
    return run if len(run) <= _LONGEST_RUN else f"{run[:half]} […] {run[-half:]}"


def as_json_lines(found: Iterable[Chunk]) -> str:
    return "".join(json.dumps(asdict(chunk), ensure_ascii=False) + "\n" for chunk in found)
