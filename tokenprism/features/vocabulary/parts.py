"""A tokenizer's special tokens and files, each with what it is for."""

import json
from dataclasses import dataclass
from typing import Any

from tokenprism.i18n import N_
from tokenprism.tokenizers.sources.formats import read_json
from tokenprism.tokenizers.tokenizer import Tokenizer

_ROLES = {
    "bos_token": N_("start of text"),
    "eos_token": N_("end of text"),
    "cls_token": N_("classification"),
    "sep_token": N_("separator"),
    "pad_token": N_("padding"),
    "unk_token": N_("unknown"),
    "mask_token": N_("blank to fill in"),
}
_PURPOSES = {
    "tokenizer.json": N_(
        "The whole pipeline: every stage, the vocabulary, and any merges. It is enough to encode with."
    ),
    "tokenizer_config.json": N_(
        "Settings for transformers: the class, special tokens' roles, the length limit and any chat template."
    ),
    "config.json": N_("The model's settings. Its model_type says which tokenizer class to use."),
    "generation_config.json": N_("How the model generates. Its eos_token_id says where it stops."),
    "sentence_bert_config.json": N_(
        "Settings for sentence-transformers, which cuts a text at max_seq_length."
    ),
    "special_tokens_map.json": N_("Which special token has which role."),
    "added_tokens.json": N_("Tokens that were added after training, with their IDs."),
    "chat_template.jinja": N_("The template that turns messages into text."),
    "vocab.txt": N_("A WordPiece vocabulary: a piece on each line, whose number from 0 is its ID."),
    "vocab.json": N_("A BPE vocabulary: each piece with its ID."),
    "merges.txt": N_("BPE's merges, in the order in which they were learnt."),
    "tekken.json": N_(
        "Mistral's vocabulary: the split pattern, and each token's bytes and rank. Special tokens come "
        "before the ranks."
    ),
    ".model": N_("A SentencePiece model: pieces, scores and normalization rules, in binary."),
    ".vocab": N_("The same pieces and scores, for people to read."),
    ".tiktoken": N_("A rank file: each token's bytes in Base64, and its rank, which is its ID."),
}
_SHOWN_ITEMS = 6


@dataclass(frozen=True)
class Special:
    id: int
    piece: str
    roles: list[str]
    places: list[str]
    """Where it is inserted. Both lists are yet to be translated."""


@dataclass(frozen=True)
class File:
    name: str
    size: int
    purpose: str
    preview: str


def special_tokens(tokenizer: Tokenizer) -> list[Special]:
    roles, places = tokenizer.roles(), _insertions(tokenizer)
    template = tokenizer.conventions.chat_template or "" if tokenizer.has_model_inputs else ""
    found = []
    for token_id in sorted(tokenizer.control_ids | places.keys()):
        piece = tokenizer.piece(token_id)
        own = [role for role in _ROLES if roles.get(role) == piece]
        where = places.get(token_id, [])
        where += [N_("by the chat template")] if any(name in template for name in (piece, *own)) else []
        where += [N_("in a batch, to fill short rows")] if "pad_token" in own else []
        where += [N_("for text that it cannot spell")] if token_id == tokenizer.unknown_id else []
        found.append(Special(token_id, piece, [_ROLES[role] for role in own], where))
    return sorted(found, key=lambda special: not (special.roles or special.places))


def _insertions(tokenizer: Tokenizer) -> dict[int, list[str]]:
    places: dict[int, list[str]] = {}
    if tokenizer.has_model_inputs:
        names = {
            False: (N_("before the text"), N_("after the text")),
            True: (None, N_("between the two of a pair"), None),
        }
        for pair, by_texts_before in names.items():
            texts = 0
            for slot in tokenizer.frame(pair=pair, special_tokens=True):
                texts += slot.sequence is not None
                name = by_texts_before[min(texts, len(by_texts_before) - 1)]
                if slot.sequence is None and name and name not in places.get(slot.token_id, ()):
                    places.setdefault(slot.token_id, []).append(name)
    return places


def files(tokenizer: Tokenizer) -> list[File]:
    return [
        File(
            name,
            len(data),
            next(
                about
                for key, about in _PURPOSES.items()
                if name == key or (key[0] == "." and name.endswith(key))
            ),
            _preview(name, data, tokenizer),
        )
        for name, data in tokenizer.files().items()
    ]


def _preview(name: str, data: bytes, tokenizer: Tokenizer) -> str:
    if name.endswith(".json"):
        return json.dumps(_shortened(read_json(name, data), 0), ensure_ascii=False, indent=2)
    if name.endswith(".model"):
        return tokenizer.settings()
    head = "\n".join(data[:4_000].decode(errors="ignore").split("\n")[:12])
    return f"{head}\n…\n\n{tokenizer.settings()}" if name.endswith(".tiktoken") else head


def _shortened(value: Any, depth: int) -> Any:
    """JSON with its long lists and strings cut short."""
    if isinstance(value, dict):
        most = _SHOWN_ITEMS if len(value) > (100 if depth == 0 else 20) else len(value)
        kept = {key: _shortened(value[key], depth + 1) for key in list(value)[:most]}
        return kept | {"…": len(value) - most} if most < len(value) else kept
    if isinstance(value, list):
        return [_shortened(item, depth + 1) for item in value[:_SHOWN_ITEMS]] + [
            f"… {len(value) - _SHOWN_ITEMS}"
        ] * (len(value) > _SHOWN_ITEMS)
    return value[:300] + "…" if isinstance(value, str) and len(value) > 300 else value
