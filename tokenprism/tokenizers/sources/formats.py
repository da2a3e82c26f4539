"""Tell tokenizers' files apart by what is in them: Llama 3's `tokenizer.model` is a rank file."""

import io
import json
import re
from enum import Enum, auto
from typing import Any

from tokenprism.errors import TokenprismError, library_failure
from tokenprism.files import text
from tokenprism.i18n import N_
from tokenprism.tokenizers.sources.gguf.header import is_gguf
from tokenprism.tokenizers.sources.settings_files import MORE_TEMPLATES, is_settings_file
from tokenprism.tokenizers.tokenizer import DAMAGED

_RANK_LINE = re.compile(
    rb"(?:\xef\xbb\xbf)?(?:[A-Za-z0-9+/]{4})*[A-Za-z0-9+/]{2}[A-Za-z0-9+/=]{2} [0-9]+ *\r?\n"
)
# A list of pieces, whose first is its text and then a score or a type.
_SENTENCEPIECE = re.compile(rb"\n[\x03-\x7f]\n[\x01-\x7f][^\n]{1,127}[\x15\x18]")


class Format(Enum):
    """In the order in which they are preferred."""

    PIPELINE = auto()
    TEKKEN = auto()
    SENTENCEPIECE = auto()
    RANKS = auto()
    VOCAB_JSON = auto()
    VOCAB_TXT = auto()
    MERGES = auto()
    OTHER = auto()


def settings_name(name: str) -> str | None:
    """A settings file's usual name. Among loose files, any other template is an additional one."""
    return next(filter(is_settings_file, (name.lower(), name, f"{MORE_TEMPLATES}/{name}")), None)


def is_ranks(data: bytes) -> bool:
    return bool(_RANK_LINE.match(data))


def format_of(name: str, data: bytes) -> Format:
    if settings_name(name):
        return Format.OTHER
    if is_gguf(data):
        raise TokenprismError(
            N_("{name} is a GGUF file, which holds a whole tokenizer. Give it alone."), name=name
        )
    if _SENTENCEPIECE.match(data):
        return Format.SENTENCEPIECE
    if is_ranks(data):
        return Format.RANKS
    if name.lower().endswith(".json") or re.match(rb'[\W\x00]{0,8}\{[\s\x00]*"', data):
        parsed = read_json(name, data)
        if isinstance(parsed.get("model"), dict):
            return Format.PIPELINE
        if isinstance(parsed.get("config"), dict) and isinstance(parsed.get("vocab"), list):
            return Format.TEKKEN
        return (
            Format.VOCAB_JSON
            if parsed and all(type(value) is int for value in parsed.values())
            else Format.OTHER
        )
    if b"\x00" in data[:4096] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return Format.OTHER
    lines = read_lines(name, data)
    if lines and (
        lines[0].startswith("#version")
        or (len(lines) > 1 and all(len(line.split(" ")) == 2 for line in lines))
    ):
        return Format.MERGES
    one_piece_each = len(lines) > 1 and not any(
        " " in line.strip() or "\t" in line.strip() for line in lines[:200]
    )
    return (
        Format.VOCAB_TXT if one_piece_each and ("[UNK]" in lines or "vocab" in name.lower()) else Format.OTHER
    )


def read_json(name: str, data: bytes) -> dict[str, Any]:
    with library_failure(DAMAGED, file=name):
        parsed = json.loads(data)
    return parsed if isinstance(parsed, dict) else {}


def read_lines(name: str, data: bytes) -> list[str]:
    lines = (
        [line.rstrip("\r\n ") for line in text.lines(io.BytesIO(data), name, text.detect(data, name))]
        if data
        else []
    )
    while lines and not lines[-1]:
        lines.pop()
    return lines
