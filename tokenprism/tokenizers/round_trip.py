"""What a tokenizer did to a text: what it changed or lost, and whether decoding undoes it."""

import os
from collections import Counter
from dataclasses import dataclass

from tokenprism.text.escaping import as_text
from tokenprism.tokenizers.encoding import Encoding, Kind


@dataclass(frozen=True)
class Change:
    """`source` reached the model as `result`, `count` times."""

    kind: Kind
    source: str
    result: str
    count: int


@dataclass(frozen=True)
class Findings:
    decoded: str
    """What the tokens decode to, without those that the tokenizer added."""
    differs_at: int | None
    """The first offset at which that is not the text, or None when decoding gives the text back."""
    changes: tuple[Change, ...]
    """In order of first appearance."""

    def of_kind(self, kind: Kind) -> list[Change]:
        return [change for change in self.changes if change.kind is kind]


def examine(encoding: Encoding) -> Findings:
    """Compare a text with what its tokens hold.

    >>> from tokenprism import load
    >>> examine(load("whitespace").encode("two  spaces")).differs_at
    4
    """
    tokenizer, ids = encoding.tokenizer, encoding.body_ids
    decoded = tokenizer.decode(ids)
    if decoded == encoding.text and tokenizer.unknown_id not in ids:
        # Nothing was lost, so a long text need not be walked span by span.
        typed = Counter(filter(tokenizer.control_ids.__contains__, ids))
        pieces = {tokenizer.piece(token_id): count for token_id, count in typed.items()}
        return Findings(decoded, None, tuple(Change(Kind.CONTROL, p, p, n) for p, n in pieces.items()))

    counts: Counter[tuple[Kind, str, str]] = Counter()
    for span in encoding.spans_around(0, len(encoding.ids)):
        kind = encoding.span_kind(span)
        if kind not in (Kind.TEXT, Kind.ADDED):
            source = span.text if kind is Kind.SPACE else span.text.strip(" ")
            counts[kind, source, as_text(encoding.span_bytes(span)).strip(" ")] += 1
    common = len(os.path.commonprefix([decoded, encoding.text]))  # noqa: RUF071 (these are not paths)
    return Findings(
        decoded,
        None if decoded == encoding.text else common,
        tuple(Change(*change, count) for change, count in counts.items()),
    )
