"""Single rows, read again so that their tokens can be shown."""

import json
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from tokenprism.errors import TokenprismError
from tokenprism.features.dataset.faults import Tokens
from tokenprism.features.dataset.measuring import read_row
from tokenprism.features.dataset.shapes import Row
from tokenprism.features.dataset.sources import Source
from tokenprism.features.dataset.tokenizing import Tokenizing
from tokenprism.models.prompts import make_prompt
from tokenprism.tokenizers.encoding import Encoding
from tokenprism.tokenizers.tokenizer import Tokenizer

_LONGEST_SAVED = 1_000


class Side(NamedTuple):
    encoding: Encoding
    trained: list[tuple[int, int]] | None
    controls: frozenset[int]
    typed: list[int]
    """The positions of the control tokens that the data holds."""


class Opened(NamedTuple):
    sides: list[Side] | TokenprismError
    saved: str = ""
    """The start of a row that gives no tokens, as JSON."""

    @property
    def length(self) -> int:
        return 0 if isinstance(self.sides, TokenprismError) else max(len(s.encoding.ids) for s in self.sides)

    def focus(self, kind: str, max_length: int | None) -> int:
        """The position at which a finding of this kind shows."""
        for side in () if isinstance(self.sides, TokenprismError) else self.sides:
            ids, unknown = side.encoding.ids, side.encoding.tokenizer.unknown_id
            if kind in ("too_long", "nothing_to_learn") and max_length and len(ids) > max_length:
                return max_length
            if kind == "typed_control_token" and side.typed:
                return side.typed[0]
            if kind == "unknown_text" and unknown in ids:
                return ids.index(unknown)
            if kind in ("empty", "no_end_token") and side.trained:
                return side.trained[-1][1] - 1
        return 0


def open_rows(
    tokenizer: Tokenizer, source: Source, numbers: Iterable[int], chat_template: str | None = None
) -> dict[int, Opened]:
    wanted = set(numbers)
    with Tokenizing(tokenizer, chat_template) as tokenizing:
        rows = islice((each for each in source.rows() if each[0] in wanted), len(wanted))
        return {number: _open(tokenizing, source, row) for number, row in rows}


def _open(tokenizing: Tokenizing, source: Source, row: Row | TokenprismError) -> Opened:
    if isinstance(row, TokenprismError):
        return Opened(row)
    try:
        samples, _size = read_row(source, row)
        return Opened([_side(tokenizing, tokenizing.finish(each)) for each in tokenizing.prepare(samples)])
    except TokenprismError as error:
        saved = json.dumps(row, ensure_ascii=False, default=str)
        return Opened(error, saved[:_LONGEST_SAVED] + ("…" if len(saved) > _LONGEST_SAVED else ""))


def _side(tokenizing: Tokenizing, tokens: Tokens) -> Side:
    encoding = tokens.encoding or make_prompt(tokenizing.tokenizer, "", None, tokens.ids)
    return Side(
        encoding, tokens.trained, tokenizing.inspector.controls, tokenizing.inspector.typed_at(tokens)
    )
