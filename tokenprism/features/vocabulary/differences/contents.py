"""A tokenizer's entries and stages in one form, whichever library it comes from.

Each is read in bulk: asking for 200,000 entries one at a time takes longer than loading them.
"""

import codecs
import json
import zlib
from dataclasses import dataclass, field
from typing import Any

from tokenprism.text.byte_alphabet import spell
from tokenprism.tokenizers.backends.huggingface import HuggingFaceTokenizer
from tokenprism.tokenizers.backends.openai import TiktokenTokenizer
from tokenprism.tokenizers.backends.sentencepiece import SentencePieceTokenizer
from tokenprism.tokenizers.tokenizer import Tokenizer

_LONGEST_SETTING = 2_000
_TOKEN_OPTIONS = ("special", "normalized", "lstrip", "rstrip", "single_word")


@dataclass(frozen=True)
class Contents:
    library: str
    """Stages can be compared only within one library."""
    ids: dict[str, int]
    stages: dict[str, Any] = field(default_factory=dict)
    """Each stage's settings, as JSON's types."""
    merges: bytes = b"[]"
    """As JSON, which is parsed only if it differs."""
    scores: dict[str, float] = field(default_factory=dict)
    token_options: dict[str, str] = field(default_factory=dict)
    """How each added token is matched."""


def contents_of(tokenizer: Tokenizer) -> Contents:
    own = _of_backend(tokenizer)
    if not (served := tokenizer.facts.served):
        return own
    # Its stages stand in for llama.cpp's, so only its entries, merges and scores are the file's own.
    used = (i for i in tokenizer.entries() if i not in served.unused)
    ids = {tokenizer.added_as(i) or tokenizer.piece(i): i for i in used}
    scores = {piece: score for piece, score in own.scores.items() if piece not in own.token_options}
    return Contents("llama.cpp", ids, merges=own.merges, scores=scores)


def _of_backend(tokenizer: Tokenizer) -> Contents:
    if isinstance(tokenizer, HuggingFaceTokenizer):
        return _of_pipeline(tokenizer.library)
    if isinstance(tokenizer, TiktokenTokenizer):
        letters = spell(bytes(range(256)))
        ids = {codecs.charmap_decode(data, "strict", letters)[0]: i for data, i in tokenizer.ranks.items()}
        return Contents(
            "tiktoken", ids | tokenizer.special_ids, {"pre_tokenizer": {"pattern": tokenizer.pattern}}
        )
    if isinstance(tokenizer, SentencePieceTokenizer):
        return _of_proto(tokenizer.proto)
    return Contents(type(tokenizer).__name__, {tokenizer.piece(i): i for i in tokenizer.entries()})


def _of_pipeline(library: Any) -> Contents:
    stages = {
        name: json.loads(stage.__getstate__(), object_hook=_shortened)
        for name in ("normalizer", "pre_tokenizer", "post_processor", "decoder")
        if (stage := getattr(library, name)) is not None
    }
    # A model's JSON has its options, its vocabulary and its merges, in that order.
    state, _key, merges = library.model.__getstate__().rpartition(b',"merges":[')
    state, merges = (state + b"}", b"[" + merges[:-1]) if state else (merges, b"[]")
    model = json.loads(state)
    vocabulary = model.pop("vocab")
    # An empty prefix and none at all are the same to the library.
    stages["model"] = {key: None if value == "" else value for key, value in model.items()}
    scores = dict(vocabulary) if isinstance(vocabulary, list) else {}
    ids = {piece: i for i, (piece, _score) in enumerate(vocabulary)} if scores else dict(vocabulary)

    added = library.get_added_tokens_decoder()
    ids.update({token.content: token_id for token_id, token in added.items()})
    options = {
        token.content: ", ".join(["added", *(option for option in _TOKEN_OPTIONS if getattr(token, option))])
        for token in added.values()
    }
    return Contents("tokenizers", ids, stages, merges, scores, options)


def _of_proto(proto: Any) -> Contents:
    def settings(message: Any, names: tuple[str, ...]) -> dict[str, Any]:
        return _shortened({name: getattr(message, name) for name in names})

    rules = (
        "name",
        "precompiled_charsmap",
        "add_dummy_prefix",
        "remove_extra_whitespaces",
        "escape_whitespaces",
    )
    model = ("model_type", "byte_fallback", "treat_whitespace_as_suffix", "unk_surface")
    stages = {
        "normalizer": settings(proto.normalizer_spec, rules),
        "model": settings(proto.trainer_spec, model),
        "decoder": settings(proto.denormalizer_spec, rules),
    }
    ids, scores, kinds = {}, {}, {}
    for token_id, entry in enumerate(proto.pieces):
        ids[entry.piece], scores[entry.piece] = token_id, entry.score
        if entry.type != entry.NORMAL:
            kinds[entry.piece] = entry.Type.Name(entry.type).lower()
    return Contents("sentencepiece", ids, stages, scores=scores, token_options=kinds)


def _shortened(settings: dict[str, Any]) -> dict[str, Any]:
    """A normalizer's table is binary and long, so its size and checksum stand for it."""
    short = dict(settings)
    for key, value in settings.items():
        if isinstance(value, bytes) or (isinstance(value, str) and len(value) > _LONGEST_SETTING):
            data = value if isinstance(value, bytes) else value.encode()
            short[key] = f"{len(data):,} bytes, CRC {zlib.crc32(data):08x}"
    return short
