"""Faults in a vocabulary's entries."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import tokenizers

from tokenprism.features.vocabulary.doctor.diagnosis import Symptom
from tokenprism.i18n import N_
from tokenprism.notes import Note
from tokenprism.tokenizers.backends.huggingface import HuggingFaceTokenizer
from tokenprism.tokenizers.backends.sentencepiece import NORMAL, SentencePieceTokenizer
from tokenprism.tokenizers.replay.pipeline import Chunk
from tokenprism.tokenizers.tokenizer import Tokenizer

_RESERVED = re.compile(r"\[unused\d+\]|<0x[0-9A-F]{2}>|<unused\d+>|madeupword\d+|<[ST]>")
_MARKER = re.compile(r"<.*\w.*>|\[.*\w.*\]")
_MOST_NAMED = 100


def entry_faults(tokenizer: Tokenizer) -> Iterator[Symptom]:
    rows = tokenizer.facts.embedding_rows
    if beyond := [at for at in tokenizer.entries() if rows and at >= rows]:
        template = N_("{token} has the ID {id}, but config.json gives the model {rows:,} rows.")
        yield _about("too_many_entries", tokenizer, beyond, template, rows=rows)
    if isinstance(tokenizer, HuggingFaceTokenizer):
        yield from _added_faults(tokenizer)
    lost, source = list(_unreachable(tokenizer)), str(tokenizer.chat_settings.chat_template or "")
    markers = [at for at in lost if _MARKER.fullmatch(piece := tokenizer.piece(at)) and piece in source]
    for kind, ids in (("split_marker", markers), ("unreachable", sorted({*lost} - {*markers}))):
        if ids:
            yield _about(
                kind, tokenizer, ids, N_("The text of {token}, ID {id}, is split into other tokens.")
            )


def _about(kind: str, tokenizer: Tokenizer, ids: Sequence[int], template: str, **values: object) -> Symptom:
    example = Note(template, {"token": tokenizer.label(ids[0]), "id": ids[0], **values})
    return Symptom(kind, len(ids), names=Counter(map(tokenizer.label, ids[:_MOST_NAMED])), example=example)


def _added_faults(tokenizer: HuggingFaceTokenizer) -> Iterator[Symptom]:
    library = tokenizer.library
    added = {at: token.content for at, token in sorted(library.get_added_tokens_decoder().items())}
    # llama.cpp writes an added token as it is spelt.
    if tokenizer.algorithm == "byte-level BPE" and not tokenizer.facts.served:
        decoded = {at: library.decode([at], skip_special_tokens=False) for at in added}
        if broken := [at for at in added if decoded[at] not in (added[at], tokenizer.piece(at))]:
            template = N_("{token}, ID {id}, comes back as {text}.")
            yield _about("undecodable", tokenizer, broken, template, text=decoded[broken[0]])
    words = {at: text for at, text in added.items() if at not in tokenizer.control_ids}
    if twins := {
        at: old
        for at, old in zip(words, entries_for(tokenizer, list(words.values())), strict=True)
        if old not in (None, at)
    }:
        template = N_("{token} was added as ID {id}, but it was ID {old} already.")
        yield _about("duplicate_entry", tokenizer, list(twins), template, old=next(iter(twins.values())))


def entries_for(tokenizer: HuggingFaceTokenizer, texts: Sequence[str]) -> list[int | None]:
    """For each text, the entry of the model's own that it is as a whole, if any."""
    bare = tokenizers.Tokenizer(tokenizer.library.model)
    bare.normalizer, bare.pre_tokenizer = tokenizer.library.normalizer, tokenizer.library.pre_tokenizer
    rows = (encoding.ids for encoding in bare.encode_batch_fast(list(texts)))
    return [ids[0] if len(ids) == 1 and ids[0] != tokenizer.unknown_id else None for ids in rows]


def _unreachable(tokenizer: Tokenizer) -> Iterator[int]:
    """A model that splits an entry's own spelling never gives it. tiktoken looks a word up first."""
    unused = tokenizer.facts.served.unused if tokenizer.facts.served else frozenset()
    if isinstance(tokenizer, HuggingFaceTokenizer):
        added = tokenizer.library.get_added_tokens_decoder()
        for at in tokenizer.entries():
            piece = tokenizer.piece(at)
            is_apart = at in added or at in unused or at == tokenizer.unknown_id or _RESERVED.fullmatch(piece)
            if not is_apart and not _is_reached(tokenizer, piece):
                yield at
    elif isinstance(tokenizer, SentencePieceTokenizer) and tokenizer.algorithm in ("BPE", "Unigram"):
        for at, entry in enumerate(tokenizer.proto.pieces):
            if (
                entry.type == NORMAL
                and at not in unused
                and tokenizer.pipeline.replay(Chunk(0, entry.piece))[0] != [at]
            ):
                yield at


def _is_reached(tokenizer: HuggingFaceTokenizer, piece: str) -> bool:
    library = tokenizer.library
    if isinstance(library.model, tokenizers.models.WordPiece):
        text = piece.removeprefix(library.model.continuing_subword_prefix)
        return text != piece or len(library.encode(text, add_special_tokens=False).ids) == 1
    if getattr(library.model, "continuing_subword_prefix", None) or getattr(
        library.model, "end_of_word_suffix", None
    ):
        return True  # its spelling is not what the model is handed, so nothing can be told from that
    return len(library.model.tokenize(piece)) == 1
