"""A tokenizer from files that anyone may have sent. No code in them is run, and no path in them is read."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import tokenizers

from tokenprism.errors import NotFoundError, TokenprismError, library_failure
from tokenprism.i18n import N_
from tokenprism.tokenizers.backends import pipelines
from tokenprism.tokenizers.backends.huggingface import HuggingFaceTokenizer
from tokenprism.tokenizers.backends.sentencepiece import SentencePieceTokenizer
from tokenprism.tokenizers.model_settings import Conventions
from tokenprism.tokenizers.sources import archive, bare_files, folder, own_code, tekken
from tokenprism.tokenizers.sources.formats import SETTINGS_FILES, TEMPLATE_FILE, Format, format_of, read_json
from tokenprism.tokenizers.tokenizer import DAMAGED, Tokenizer

_PROBE = "Hello, wörld 123 爱 \U0010fffd"
_HARMLESS = {
    "tokenizer_class",
    "model_type",
    "chat_template",
    "padding_side",
    "truncation_side",
    "model_input_names",
    "added_tokens_decoder",
    *("src_lang", "tgt_lang", "language", "language_codes", "task"),
}
_USUAL_NAMES = {
    Format.PIPELINE: ["tokenizer.json"],
    Format.SENTENCEPIECE: [name for name in folder.VOCABULARIES if name.endswith(".model")],
    Format.VOCAB_JSON: ["vocab.json"],
    Format.VOCAB_TXT: ["vocab.txt"],
    Format.MERGES: ["merges.txt"],
}

Files = Mapping[str, bytes]
Found = dict[Format, tuple[str, bytes]]


def open_files(
    files: Files, name: str, *, pattern: str | None = None, lowercase: bool | None = None
) -> Tokenizer:
    """`pattern` is for a rank file, and `lowercase` for a `vocab.txt` without settings."""
    zipped = [archive.folders_in(data, file) for file, data in files.items() if archive.is_zip(data)]
    for some in (*(inner for each in zipped for inner in each), {} if zipped else files):
        if found := _sort(some):
            settings = {
                file.lower(): data
                for file, data in some.items()
                if file.lower() in (*SETTINGS_FILES, TEMPLATE_FILE)
            }
            tokenizer = _open(found, settings, name, pattern, lowercase)
            first = next(iter(found.values()))[0]
            _try_out(tokenizer, first)
            said = read_json(folder.SETTINGS, settings.get(folder.SETTINGS, b"{}"))
            tokenizer.notes += own_code.notes(name, said, first)
            return tokenizer
    template = N_(
        "Found no tokenizer in {files}. Give tokenizer.json, vocab.txt, vocab.json with merges.txt, "
        "a SentencePiece .model, a tiktoken rank file or tekken.json."
    )
    raise NotFoundError(template, files=", ".join(files))


def _sort(files: Files) -> Found:
    """One file of each format, the preferred format first."""
    formats, faults = {}, []
    for file, data in files.items():
        try:
            formats[file] = format_of(file, data)
        except TokenprismError as error:
            faults.append((file, error))
    # A damaged file matters if it is all there is, or if its name says that it is part of the tokenizer.
    for file, fault in faults:
        if set(formats.values()) <= {Format.OTHER} or file.lower().startswith(
            ("tokenizer", "vocab", "merges", "tekken")
        ):
            raise fault
    found: Found = {}
    for kind in list(Format)[:-1]:
        alike = [file for file in formats if formats[file] is kind]
        if len(alike) > 1 and not found:
            raise TokenprismError(
                N_("{files} are each a tokenizer. Give one at a time."), files=", ".join(alike)
            )
        if alike:
            found[kind] = (alike[0], files[alike[0]])
    return found


def _open(found: Found, settings: Files, name: str, pattern: str | None, lowercase: bool | None) -> Tokenizer:
    kind, (file, data) = next(iter(found.items()))
    given = {key: read_json(key, value) for key, value in settings.items() if key != TEMPLATE_FILE}
    if kind is Format.PIPELINE:
        return _from_pipeline(file, data, settings, name, given.get(folder.SETTINGS, {}))
    if kind is Format.TEKKEN:
        return tekken.from_tekken(name, file, data)
    if kind is Format.RANKS:
        return bare_files.from_ranks(name, file, data, pattern)
    has_own_code = own_code.modules(given.get(folder.SETTINGS, {}))
    if has_own_code and kind is not Format.SENTENCEPIECE:
        raise TokenprismError(
            N_("{name} needs its own code, and an upload's code never runs. Give its tokenizer.json."),
            name=name,
        )
    says_class = "tokenizer_class" in given.get(folder.SETTINGS, {}) or "model_type" in given.get(
        folder.MODEL_SETTINGS, {}
    )
    if kind is Format.MERGES or (kind is Format.VOCAB_JSON and Format.MERGES not in found):
        raise TokenprismError(
            N_("{file} is half a tokenizer. Give vocab.json and merges.txt together."), file=file
        )
    if kind is Format.SENTENCEPIECE:
        native = SentencePieceTokenizer(name, data, file)
        # Without its code, a class that transformers lacks is best shown by its model alone.
        if has_own_code or not (says_class or given.get(folder.SETTINGS)):
            return native
    if says_class or kind is Format.SENTENCEPIECE:
        with _on_disk(found, settings) as path:
            built = folder.open_tokenizer(path, name)
            return pipelines.wrap(
                name, built.library, replace(built.conventions, source=pipelines.FOLDER), built.max_length
            )
    if kind is Format.VOCAB_JSON:
        return bare_files.from_vocab_and_merges(name, (file, data), found[Format.MERGES])
    said = given.get(folder.SETTINGS, {}).get("do_lower_case")
    return bare_files.from_vocab_txt(
        name, file, data, said if lowercase is None and isinstance(said, bool) else lowercase
    )


def _from_pipeline(file: str, data: bytes, settings: Files, name: str, said: dict[str, Any]) -> Tokenizer:
    with library_failure(DAMAGED, file=file):
        library = tokenizers.Tokenizer.from_str(json.dumps(read_json(file, data)))
    if not settings:
        return pipelines.wrap(name, library)
    conventions = partial(_conventions, pipelines.abridged(library), settings, name)
    return HuggingFaceTokenizer(
        name, library, setup=pipelines.SETUP, conventions=conventions, max_length=folder.length_limit(said)
    )


def _conventions(abridged: tokenizers.Tokenizer, settings: Files, name: str) -> Conventions:
    with _on_disk({Format.PIPELINE: (folder.PIPELINE, abridged.to_str().encode())}, settings) as path:
        return folder.read_conventions(lambda: path, name, pipelines.FOLDER)


@contextmanager
def _on_disk(found: Found, settings: Files) -> Iterator[Path]:
    """transformers reads only folders. This one has names of our choosing, and lasts a moment."""
    with tempfile.TemporaryDirectory() as temporary:
        path = Path(temporary)
        for kind, (_file, data) in found.items():
            for usual in _USUAL_NAMES.get(kind, ()):
                (path / usual).write_bytes(data)
        for file, data in settings.items():
            if file != TEMPLATE_FILE:
                kept = {
                    key: value for key, value in read_json(file, data).items() if _is_harmless(key, value)
                }
                data = json.dumps(kept).encode()
            (path / file).write_bytes(data)
        yield path


def _is_harmless(key: str, value: object) -> bool:
    """Other settings can name a file on the server, or code."""
    is_number = isinstance(value, int | None) and not key.endswith(("file", "files"))
    return is_number or key in _HARMLESS or key.endswith(("_token", "_special_tokens"))


def _try_out(tokenizer: Tokenizer, file: str) -> None:
    """Some damage shows only in use."""
    try:
        with library_failure(DAMAGED, file=file):
            encoding = tokenizer.encode(_PROBE)
            tokenizer.decode(encoding.ids)
            list(encoding.tokens(0, len(encoding.ids)))
            if (
                isinstance(tokenizer, HuggingFaceTokenizer)
                and (tokenizer.vocab_size or 0) > 2 * tokenizer.library.get_vocab_size() + 1_000
            ):
                raise ValueError("most of its IDs are unused")
    except TokenprismError as error:
        raise TokenprismError(DAMAGED, file=file, reason=str(error.values.get("reason", error))) from error
