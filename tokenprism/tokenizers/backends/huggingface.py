"""Any pipeline of the `tokenizers` library."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, cached_property, lru_cache, partial
from itertools import groupby, product
from pathlib import Path
from typing import Any

import numpy as np
import tokenizers

from tokenprism.errors import library_failure
from tokenprism.i18n import N_
from tokenprism.text.alignment import Places
from tokenprism.text.byte_alphabet import spell, unspell
from tokenprism.text.escaping import as_text
from tokenprism.tokenizers.backends import byte_level, offset_repairs, seams
from tokenprism.tokenizers.backends.huggingface_replay import pipeline_of
from tokenprism.tokenizers.encoding import Encoding, Provenance
from tokenprism.tokenizers.model_settings import ChatSettings, Conventions, Slot
from tokenprism.tokenizers.replay.pipeline import Pipeline
from tokenprism.tokenizers.tokenizer import ENCODE_FAILED, Tokenizer, not_a_piece

_READABLE_FILES = (
    *("tokenizer.json", "vocab.txt", "vocab.json", "merges.txt", "added_tokens.json"),
    *("tokenizer_config.json", "special_tokens_map.json", "chat_template.jinja", "config.json"),
    *("generation_config.json", "sentence_bert_config.json"),
)
_MOST_CACHED_ENTRIES = 65_536
_LONG_TEXT = 5_000
_FALLBACK_BYTE = re.compile(r"<0x([0-9A-F]{2})>")


def _settings(stage: Any) -> str:
    """A stage's JSON, nested stages included."""
    return "" if stage is None else str(stage.__getstate__().decode())


class HuggingFaceTokenizer(Tokenizer):
    """Wraps a pipeline and never changes its state afterwards, so threads can share it."""

    has_model_inputs = True

    def __init__(
        self,
        name: str,
        library: tokenizers.Tokenizer,
        *,
        setup: str,
        conventions: Conventions | Callable[[], Conventions],
        folder: Path | None = None,
        settings_files: Mapping[str, bytes] | None = None,
        stated_for_chat: Callable[[], ChatSettings | None] = lambda: None,
    ) -> None:
        """`setup` is the Python that makes the same pipeline under the name `tokenizer`.

        `conventions` may be a function, which is called on first need and pickled with the tokenizer.
        `settings_files` are for one without a `folder`.
        """
        if library.padding or library.truncation:
            setup += "\ntokenizer.no_padding()\ntokenizer.no_truncation()"
        library.no_padding()
        library.no_truncation()
        self.name = name
        self.library = library
        self._setup, self._folder, self._settings_files = setup, folder, settings_files
        self._conventions, self._stated_for_chat = conventions, stated_for_chat
        self._added = library.get_added_tokens_decoder()
        size = library.get_vocab_size(False)
        # Copying the vocabulary is slower than asking for each ID, and is needed only where they have gaps.
        if None in map(library.model.id_to_token, range(size)):
            size = max(library.get_vocab(False).values()) + 1
        self.vocab_size = max([size, *(token_id + 1 for token_id in self._added)])
        self.control_ids = frozenset(token_id for token_id, token in self._added.items() if token.special)

        model = library.model
        outer_stages = _settings(library.pre_tokenizer) + _settings(library.decoder)
        self._byte_level = '"ByteLevel"' in outer_stages
        self._metaspace = "▁" in outer_stages
        self._byte_fallback = '"ByteFallback"' in outer_stages or getattr(model, "byte_fallback", False)
        self._prefix = getattr(model, "continuing_subword_prefix", None) or ""
        self._suffix = getattr(model, "end_of_word_suffix", None) or ""
        self._trims = '"trim_offsets":true' in _settings(library.post_processor)
        self._precompiled = '"Precompiled"' in _settings(library.normalizer)
        self.algorithm = N_("byte-level BPE") if self._byte_level else type(model).__name__
        self.unknown_id = self._find_unknown_id()

        self._bytes_of = lru_cache(_MOST_CACHED_ENTRIES)(self._read_bytes)
        self._variant = cache(self._build_variant)

    def __reduce__(self) -> tuple[Any, ...]:
        """With the chat settings, so that the other process need not load transformers to read them."""
        make = partial(
            HuggingFaceTokenizer,
            setup=self._setup,
            conventions=self._conventions,
            folder=self._folder,
            settings_files=self._settings_files,
        )
        return (
            make,
            (self.name, self.library),
            {name: getattr(self, name) for name in ("chat_settings", "facts", "notes")},
        )

    @property
    def conventions(self) -> Conventions:
        if callable(known := self._conventions):
            known = self._conventions = known()
        return known

    @cached_property
    def chat_settings(self) -> ChatSettings:
        return self._stated_for_chat() or super().chat_settings

    @cached_property
    def pipeline(self) -> Pipeline:
        return pipeline_of(
            self.library,
            self.name,
            "bytes" if self._byte_level else "metaspace" if self._metaspace else "plain",
        )

    @cached_property
    def seams(self) -> str | None:
        return seams.of_pipeline(self.library)

    def files(self) -> dict[str, bytes]:
        found = [self._folder / name for name in _READABLE_FILES] if self._folder else []
        return {file.name: file.read_bytes() for file in found if file.is_file()} or {
            "tokenizer.json": self.library.to_str().encode()
        }

    def auto_files(self) -> Mapping[str, bytes]:
        return {**self.files(), **(self._settings_files or {})}

    def frame(self, *, pair: bool, special_tokens: bool) -> list[Slot]:
        probe = f"a {self.piece(self.library.get_vocab_size(False) // 2)}"
        with library_failure(ENCODE_FAILED, name=self.name):
            raw = self.library.encode(probe, probe if pair else None, add_special_tokens=special_tokens)
        slots: list[Slot] = []
        for slot in map(Slot, raw.sequence_ids, raw.ids, raw.type_ids):
            if slot.sequence is None or not slots or slot.sequence != slots[-1].sequence:
                slots.append(slot)
        return slots

    def piece_id(self, piece: str) -> int:
        if (token_id := self.library.token_to_id(piece)) is None:
            raise not_a_piece(piece, self.name)
        return int(token_id)

    def piece(self, token_id: int) -> str:
        return str(self.library.id_to_token(token_id))

    def added_as(self, token_id: int) -> str | None:
        added = self._added.get(token_id)
        return added.content if added and added.content != self.piece(token_id) else None

    def token_bytes(self, token_id: int) -> bytes:
        return self._bytes_of(token_id)

    def decode_pieces(self, pieces: Sequence[str]) -> str:
        ids = [self.library.token_to_id(piece) for piece in pieces]
        if None not in ids:
            return self._decode([token_id for token_id in ids if token_id is not None])
        if not self._byte_level:
            raise not_a_piece(pieces[ids.index(None)], self.name)
        spellings = [
            piece if token_id is None else spell(self.token_bytes(token_id))
            for piece, token_id in zip(pieces, ids, strict=True)
        ]
        return byte_level.read_spellings(spellings, self.name)

    def python_lines(self, special_tokens: bool, split_special_tokens: bool) -> tuple[str, str]:
        return (
            self._setup + ("\ntokenizer.encode_special_tokens = True" if split_special_tokens else ""),
            f"ids = tokenizer.encode(text, add_special_tokens={special_tokens}).ids",
        )

    def _encode(self, text: str, special_tokens: bool, split_special_tokens: bool) -> Encoding:
        variant = self._variant(split_special_tokens, True)
        if len(text) < _LONG_TEXT:
            raw = variant.encode(text, add_special_tokens=special_tokens)
        else:  # the batch call lets other threads run meanwhile, but waking its pool has a cost
            (raw,) = variant.encode_batch([text], add_special_tokens=special_tokens)
        return self._encoding(text, raw, None, split_special_tokens)

    def _encode_all(self, texts: Sequence[str], special_tokens: bool) -> list[Encoding]:
        if not self._byte_level:
            raws = self.library.encode_batch(texts, add_special_tokens=special_tokens)
            return [self._encoding(text, raw, None, False) for text, raw in zip(texts, raws, strict=True)]
        # The fast call gives no offsets, but bytes nearly always tell where a token lies.
        raws = self.library.encode_batch_fast(texts, add_special_tokens=special_tokens)
        again = partial(self.library.encode, add_special_tokens=special_tokens)
        return [
            self._encoding(text, raw, partial(again, text), False)
            for text, raw in zip(texts, raws, strict=True)
        ]

    def _encoding(
        self,
        text: str,
        raw: tokenizers.Encoding,
        with_offsets: Callable[[], tokenizers.Encoding] | None,
        split_special_tokens: bool,
    ) -> Encoding:
        """`with_offsets` is for a `raw` that has none."""
        ids, whole = raw.ids, with_offsets or (lambda: raw)

        @cache
        def body() -> slice:
            added = raw.special_tokens_mask
            first = added.index(0) if 0 in added else len(added)
            return slice(first, first + added.count(0))

        def places() -> Places:
            inner = self._places(text, ids[body()], lambda: whole().offsets[body()], split_special_tokens)
            around = (body().start, len(ids) - body().stop)
            if not any(around):
                return inner
            return Places(*(np.pad(edge, around, constant_values=(0, len(text))) for edge in inner))

        provenance = Provenance(lambda: whole().offsets, places, lambda: whole().word_ids, body)
        return Encoding(self, text, ids, provenance)

    def _count(self, texts: Sequence[str], special_tokens: bool) -> tuple[list[int], int]:
        encodings = self.library.encode_batch_fast(texts, add_special_tokens=special_tokens)
        if self.unknown_id is None:
            return list(map(len, encodings)), 0
        # The fast call has no offsets, so only the texts that need them are encoded again.
        lossy = [text for text, raw in zip(texts, encodings, strict=True) if self.unknown_id in raw.ids]
        unknown = 0
        for raw in self.library.encode_batch(lossy, add_special_tokens=False):
            reach = 0
            for position, token_id in enumerate(raw.ids):
                if token_id == self.unknown_id:
                    start, end = raw.token_to_chars(position) or (0, 0)
                    unknown += max(end - max(start, reach), 0)
                    reach = max(reach, end)
        return list(map(len, encodings)), unknown

    def _places(
        self,
        text: str,
        ids: list[int],
        offsets: Callable[[], list[tuple[int, int]]],
        split_special_tokens: bool,
    ) -> Places:
        if self._byte_level and self.unknown_id not in ids:
            exact = byte_level.places_by_bytes(text, list(map(self._bytes_of, ids)), self.missing_bytes)
            if exact is not None:
                return exact
        bare = self._variant(split_special_tokens, False)
        places = offset_repairs.as_places(bare.encode(text).offsets if self._trims else offsets())
        if self._precompiled:
            places = offset_repairs.undo_shift(text, ids, places, bare)
        if self._metaspace or self._byte_level:
            places = offset_repairs.place_space_markers(text, ids, places, self._bytes_of)
        return places

    def _build_variant(self, split_special_tokens: bool, post_process: bool) -> tokenizers.Tokenizer:
        """The pipeline with other settings. It shares the model, so it costs little memory."""
        if post_process and not split_special_tokens:
            return self.library
        variant = tokenizers.Tokenizer(self.library.model)
        variant.normalizer = self.library.normalizer
        variant.pre_tokenizer = self.library.pre_tokenizer
        variant.post_processor = self.library.post_processor if post_process else None
        variant.add_tokens([self._added[token_id] for token_id in sorted(self._added)])
        variant.encode_special_tokens = split_special_tokens
        return variant

    def _decode(self, ids: list[int]) -> str:
        text = str(self.library.decode(ids, skip_special_tokens=False))
        if "\ufffd" not in text:
            return text
        if self._byte_level:
            return as_text(b"".join(self._bytes_of(i) or self.piece(i).encode() for i in ids))
        if not self._byte_fallback or self.library.decoder is None:
            return text
        pieces: list[str] = []
        for are_bytes, run in groupby(ids, lambda token_id: bool(_FALLBACK_BYTE.match(self.piece(token_id)))):
            if are_bytes:
                pieces.append(as_text(b"".join(map(self._bytes_of, run))))
            else:
                pieces += map(self.piece, run)
        return str(self.library.decoder.decode(pieces))

    def _has_id(self, token_id: int) -> bool:
        return 0 <= token_id < 2**32 and self.library.id_to_token(token_id) is not None

    def _read_bytes(self, token_id: int) -> bytes:
        piece = self.piece(token_id)
        if token_id == self.unknown_id:
            return b""
        if token_id in self._added:
            # Gemma's runs of spaces are added tokens, spelt with ▁ as its other pieces are.
            is_spaced = self._metaspace and token_id not in self.control_ids
            return (piece.replace("▁", " ") if is_spaced else piece).encode()
        if self._byte_fallback and (byte := _FALLBACK_BYTE.fullmatch(piece)):
            return bytes.fromhex(byte[1])
        piece = piece.removeprefix(self._prefix).removesuffix(self._suffix) or piece
        if self._byte_level:
            return unspell(piece) or piece.encode()
        return (piece.replace("▁", " ") if self._metaspace else piece).encode()

    @cached_property
    def missing_bytes(self) -> bytes:
        lookup = self.library.token_to_id
        return bytes(byte for byte in range(256) if self._byte_level and lookup(spell(bytes([byte]))) is None)

    def _find_unknown_id(self) -> int | None:
        model = self.library.model
        if isinstance(model, tokenizers.models.Unigram):
            # Unigram has no attribute for it, and parsing its whole state would take far longer.
            found = re.search(r'"unk_id":(\d+|null)', _settings(model))
            return json.loads(found[1]) if found else None
        unknown = getattr(model, "unk_token", None)
        return self.library.token_to_id(unknown) if unknown and not self._knows_every_byte() else None

    def _knows_every_byte(self) -> bool:
        """Then no text is unknown, and the token named for that, often the end token too, is a control."""
        if not isinstance(self.library.model, tokenizers.models.BPE):
            return False
        alphabet = tokenizers.pre_tokenizers.ByteLevel.alphabet()
        forms = product({"", self._prefix}, alphabet, {"", self._suffix})
        return '"ByteLevel"' in _settings(self.library.pre_tokenizer) and all(
            self.library.model.token_to_id("".join(form)) is not None for form in forms
        )
