"""Tokenizers from a vocabulary alone, without the settings that a saved folder has."""

import base64

import tiktoken
import tokenizers

from tokenprism.errors import TokenprismError, library_failure
from tokenprism.i18n import N_
from tokenprism.notes import Note
from tokenprism.text.byte_alphabet import spell
from tokenprism.tokenizers.backends import pipelines
from tokenprism.tokenizers.backends.openai import TiktokenTokenizer
from tokenprism.tokenizers.backends.split_patterns import PATTERNS
from tokenprism.tokenizers.sources.formats import read_json, read_lines
from tokenprism.tokenizers.tokenizer import DAMAGED, Tokenizer

_KNOWN_BY_SIZE = {
    50_256: ("r50k", "gpt2"),
    50_257: ("Whisper", "gpt2"),
    50_280: ("p50k", "gpt2"),
    100_256: ("cl100k", "cl100k"),
    128_000: ("Llama 3", "llama3"),
    151_329: ("GLM-4", "llama3"),
    151_643: ("Qwen", "qwen"),
    199_998: ("o200k", "o200k"),
    200_000: ("Llama 4", "o200k"),
    248_044: ("Qwen3.5", "qwen3.5"),
}
"""By the number of ranks: whose file it is, and its pattern."""


def from_vocab_txt(name: str, file: str, data: bytes, lowercase: bool | None) -> Tokenizer:
    pieces = read_lines(file, data)
    if "[UNK]" not in pieces:
        raise TokenprismError(
            N_("{file} has no [UNK] line, which WordPiece needs. Check that it is whole."), file=file
        )
    if lowercase is None:
        lowercase = (
            sum(piece != piece.lower() for piece in pieces if piece[:1] not in "[<") < len(pieces) / 100
        )
    model = tokenizers.models.WordPiece(
        {piece: number for number, piece in enumerate(pieces)}, unk_token="[UNK]"
    )
    library = pipelines.bert(model, lowercase=lowercase)
    pipelines.mark_special(library, pieces)
    return pipelines.wrap(name, library)


def from_vocab_and_merges(name: str, vocab: tuple[str, bytes], merges: tuple[str, bytes]) -> Tokenizer:
    vocabulary = read_json(*vocab)
    if spell(b" ") not in vocabulary or any(piece.endswith("</w>") for piece in vocabulary):
        template = N_("{file} is not in GPT-2's form. Add the tokenizer_config.json that goes with it.")
        raise TokenprismError(template, file=vocab[0])
    with library_failure(DAMAGED, file=merges[0]):
        lines = (line.split(" ") for line in read_lines(*merges) if line and not line.startswith("#version"))
        pairs = [(left, right) for left, right in lines]
        made = {left + right for left, right in pairs}
        if (
            sum(len(piece) > 1 and piece not in made and piece[0] not in "<[" for piece in vocabulary)
            > len(vocabulary) / 100
        ):
            raise ValueError("it lacks the merges for part of the vocabulary")
        library = pipelines.byte_level(tokenizers.models.BPE(vocabulary, pairs))
    pipelines.mark_special(library, vocabulary)
    return pipelines.wrap(name, library)


def from_ranks(name: str, file: str, data: bytes, pattern: str | None) -> Tokenizer:
    """`pattern` is one of `PATTERNS`; without it, the file's length tells the well-known ones apart."""
    if pattern is not None and pattern not in PATTERNS:
        template = N_("{option} cannot be {value}. Use one of {allowed}.")
        raise TokenprismError(template, option="pattern", value=pattern, allowed=", ".join(PATTERNS))
    with library_failure(DAMAGED, file=file):
        lines = [line.split() for line in data.removeprefix(b"\xef\xbb\xbf").splitlines() if line.strip()]
        # Whisper's file ends in an empty token, written as "=".
        ranks = {
            b"" if token == b"=" else base64.b64decode(token, validate=True): int(rank)
            for token, rank in lines
        }
        check_ranks(ranks, len(lines))
        pattern, notes = (pattern, ()) if pattern else _pattern_for(file, len(ranks))
        library = tiktoken.Encoding(name, pat_str=PATTERNS[pattern], mergeable_ranks=ranks, special_tokens={})
    tokenizer = TiktokenTokenizer(name, library, filename=file)
    tokenizer.notes = notes
    return tokenizer


def check_ranks(ranks: dict[bytes, int], listed: int) -> None:
    """Refuse what would make tiktoken panic later. `listed` is the number of entries in the file."""
    if len(set(ranks.values())) < listed:
        raise ValueError("a token or a rank is there twice")
    if any(bytes([byte]) not in ranks for byte in range(256)):
        raise ValueError("some single bytes have no rank")
    if not 0 <= min(ranks.values()) <= max(ranks.values()) < 2 * len(ranks):
        raise ValueError("the ranks do not count up from 0")


def _pattern_for(file: str, size: int) -> tuple[str, tuple[Note, ...]]:
    if size not in _KNOWN_BY_SIZE:
        template = N_(
            "{file} does not say how text is cut into chunks, and its length is that of no well-known file. "
            "Choose its split pattern: on the Build page, with --pattern, or with pattern= in Python. They "
            "are {allowed}."
        )
        raise TokenprismError(template, file=file, allowed=", ".join(PATTERNS))
    model, pattern = _KNOWN_BY_SIZE[size]
    if size % 1_000:
        return pattern, ()
    # Anyone may have trained a vocabulary of a round size.
    template = N_(
        "{file} has as many ranks as that of {model}, so it gets that model's split pattern, {pattern}."
    )
    return pattern, (Note(template, {"file": file, "model": model, "pattern": pattern}),)
