"""What a language model is given: a start token, a text's tokens, and IDs that were appended to them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from tokenprism.text.alignment import Places
from tokenprism.text.escaping import as_text, is_partial
from tokenprism.tokenizers.encoding import Encoding, Kind, Provenance, Span
from tokenprism.tokenizers.tokenizer import Tokenizer


@dataclass(frozen=True, eq=False, repr=False)
class Prompt(Encoding):
    """Its text is what was typed, followed by what the appended IDs spell."""

    typed: Encoding
    appended: list[int]

    @property
    def typed_positions(self) -> range:
        stop = len(self.ids) - len(self.appended)
        return range(stop - len(self.typed.ids), stop)

    @cached_property
    def afresh(self) -> Encoding | None:
        """The whole text encoded anew, if it is whole characters and that gives other IDs."""
        tokenizer, ids = self.tokenizer, self.typed.ids + self.appended
        if not self.appended or is_partial(b"".join(map(tokenizer.token_bytes, self.appended))):
            return None
        # Only the decoder knows whether a word's marker stands for a space here.
        more = tokenizer.decode(ids)[len(tokenizer.decode(self.typed.ids)) :]
        fresh = tokenizer.encode(self.typed.text + more, special_tokens=False)
        return None if fresh.ids == ids else fresh

    def completed_by(self, token_id: int) -> str:
        """The characters that become whole if a token with part of one is appended."""
        if not is_partial(data := self.tokenizer.token_bytes(token_id)):
            return ""
        held = b"".join(map(self.tokenizer.token_bytes, self.appended[-3:]))  # a character has up to 4 bytes
        return (held + data).decode(errors="ignore")[len(held.decode(errors="ignore")) :].strip()

    def span_kind(self, span: Span) -> Kind:
        kind = super().span_kind(span)
        # An unfinished character is written as its bytes, which no normalizer did.
        return Kind.TEXT if kind is Kind.REWRITTEN and span.start >= len(self.typed.text) else kind


def make_prompt(
    tokenizer: Tokenizer, text: str, start_id: int | None, appended: Sequence[int] = ()
) -> Prompt:
    """`start_id` goes in front, unless it is there already. The tokenizer itself adds nothing."""
    typed, appended = tokenizer.encode(text, special_tokens=False), list(appended)
    tokenizer.decode(appended)  # refuses an ID that the vocabulary lacks
    start = [] if start_id is None or typed.ids[:1] == [start_id] else [start_id]
    parts = [tokenizer.token_bytes(token_id) or tokenizer.piece(token_id).encode() for token_id in appended]
    more, after = _spell(parts, len(text))
    ids = start + typed.ids + appended

    @cache
    def places() -> Places:
        edges = zip(typed.places, after, strict=True)
        return Places(*(np.concatenate(([0] * len(start), *edge)).astype(np.int64) for edge in edges))

    provenance = Provenance(
        offsets=lambda: list(zip(places().starts.tolist(), places().ends.tolist(), strict=True)),
        places=places,
        word_ids=lambda: [None] * len(start) + typed.word_ids + [None] * len(appended),
        body=lambda: slice(len(start), None),
    )
    return Prompt(tokenizer, text + more, ids, provenance, typed, appended)


def _spell(parts: Sequence[bytes], offset: int) -> tuple[str, Places]:
    r"""The text of tokens' bytes, and where each token lies once that text begins at `offset`.

    >>> text, places = _spell([b"\xe5\xa5", b"\xbd", b"\xe5"], 10)
    >>> print(text, *places)
    好\xe5 [10 10 11] [11 11 15]
    """
    characters = [
        c.encode(errors="surrogateescape") for c in b"".join(parts).decode(errors="surrogateescape")
    ]
    written = list(map(as_text, characters))
    edges = np.cumsum([offset, *map(len, written)])
    character_of_byte = np.repeat(np.arange(len(characters)), list(map(len, characters)))
    cuts = np.cumsum([0, *map(len, parts)])
    return "".join(written), Places(
        edges[character_of_byte[cuts[:-1]]], edges[character_of_byte[cuts[1:] - 1] + 1]
    )
