"""A tokenizer class in Python that a repository brings along."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tokenprism.i18n import N_
from tokenprism.text.alignment import Places
from tokenprism.tokenizers.encoding import Encoding, Provenance
from tokenprism.tokenizers.model_settings import ModelFacts
from tokenprism.tokenizers.replay.pipeline import CannotReplayError, Pipeline
from tokenprism.tokenizers.tokenizer import Tokenizer, not_a_piece


class OwnCodeTokenizer(Tokenizer):
    """It does not say where its tokens came from, so the whole text is one span."""

    algorithm = N_("its own code")
    has_offsets = False

    def __init__(
        self,
        name: str,
        library: Any,
        source: str,
        facts: ModelFacts,
        reopen: Callable[[], Tokenizer] | None = None,
    ) -> None:
        """`reopen` makes it again in another process, which has yet to import its class."""
        self._reopen = reopen
        self.name, self.facts, self._library, self._source = name, facts, library, source
        self._ids: dict[str, int] = {self._spelling(piece): i for piece, i in library.get_vocab().items()}
        self._pieces = {token_id: piece for piece, token_id in self._ids.items()}
        self.vocab_size = max(self._pieces) + 1
        self.unknown_id = library.unk_token_id
        self.control_ids = frozenset(library.all_special_ids)
        self._lock = threading.Lock()  # nothing is known of its state

    def __reduce__(self) -> tuple[Any, ...]:
        if self._reopen:
            return self._reopen, ()
        return OwnCodeTokenizer, (self.name, self._library, self._source, self.facts)

    def piece(self, token_id: int) -> str:
        return self._pieces.get(token_id, "")

    def token_bytes(self, token_id: int) -> bytes:
        piece = self.piece(token_id)
        if len(piece) == 6 and piece.startswith("<0x"):
            return bytes.fromhex(piece[3:5])
        return b"" if token_id == self.unknown_id else piece.replace("▁", " ").encode()

    def decode_pieces(self, pieces: Sequence[str]) -> str:
        for piece in pieces:
            if piece not in self._ids:
                raise not_a_piece(piece, self.name)
        return self._decode([self._ids[piece] for piece in pieces])

    def python_lines(self, special_tokens: bool, split_special_tokens: bool) -> tuple[str, str]:
        call = f"from_pretrained({self._source!r}, trust_remote_code=True)"
        options = f"add_special_tokens={special_tokens}, split_special_tokens={split_special_tokens}"
        return (
            f"from transformers import AutoTokenizer\n\ntokenizer = AutoTokenizer.{call}",
            f"ids = tokenizer.encode(text, {options})",
        )

    def roles(self) -> dict[str, str]:
        return {role: str(token) for role, token in self._library.special_tokens_map.items()}

    @property
    def pipeline(self) -> Pipeline:
        raise CannotReplayError(
            N_("{name} splits with its own code, which no replay can follow."), name=self.name
        )

    def _encode(self, text: str, special_tokens: bool, split_special_tokens: bool) -> Encoding:
        with self._lock:
            bare, ids = (
                self._library.encode(text, add_special_tokens=add, split_special_tokens=split_special_tokens)
                for add in (False, special_tokens)
            )
        first = next((at for at in range(len(ids) - len(bare) + 1) if ids[at : at + len(bare)] == bare), 0)
        positions, size = np.arange(len(ids)), len(text)
        places = Places(size * (positions >= first + len(bare)), size * (positions >= first))
        nothing = [None] * len(ids)
        body = slice(first, first + len(bare))
        return Encoding(
            self,
            text,
            ids,
            Provenance(lambda: list(nothing), lambda: places, lambda: list(nothing), lambda: body),
        )

    def _decode(self, ids: list[int]) -> str:
        with self._lock:
            return str(self._library.decode(ids))

    def _has_id(self, token_id: int) -> bool:
        return token_id in self._pieces

    @staticmethod
    def _spelling(piece: str | bytes) -> str:
        return piece if isinstance(piece, str) else piece.decode(errors="backslashreplace")
