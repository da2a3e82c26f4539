"""A tokenizer from files that anyone may have sent. No code in them is run, and no path in them is read."""

import hashlib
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
from tokenprism.notes import Note
from tokenprism.tokenizers.backends import pipelines
from tokenprism.tokenizers.backends.huggingface import HuggingFaceTokenizer
from tokenprism.tokenizers.backends.sentencepiece import SentencePieceTokenizer
from tokenprism.tokenizers.model_settings import Conventions
from tokenprism.tokenizers.sources import archive, bare_files, folder, own_code, settings_files, tekken
from tokenprism.tokenizers.sources.formats import Format, format_of, read_json, settings_name
from tokenprism.tokenizers.sources.gguf.header import is_gguf
from tokenprism.tokenizers.sources.gguf.opening import open_gguf
from tokenprism.tokenizers.sources.settings_files import MODEL_SETTINGS, SETTINGS
from tokenprism.tokenizers.tokenizer import DAMAGED, Tokenizer

_PROBE = "Hello, wörld 123 爱 \U0010fffd"
_XLM_R = "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865"
"""The SHA-256 of its published `sentencepiece.bpe.model`."""
_AS_XLM_R = N_(
    "{file} is XLM-R's, so these are the IDs that the model gets. sentencepiece alone gives IDs one lower, "
    "and no start or end token."
)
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
    if len(files) == 1 and is_gguf(data := next(iter(files.values()))):
        return open_gguf([data], name, next(iter(files)))
    zipped = [archive.folders_in(data, file) for file, data in files.items() if archive.is_zip(data)]
    for some in (*(inner for each in zipped for inner in each), {} if zipped else files):
        if found := _sort(some):
            settings = {usual: data for file, data in some.items() if (usual := settings_name(file))}
            given, first = settings_files.parsed(settings), next(iter(found.values()))[0]
            tokenizer = _open(found, settings, name, pattern, lowercase)
            _try_out(tokenizer, first)
            tokenizer.facts = settings_files.facts_of(given)
            tokenizer.notes += own_code.notes(name, given[SETTINGS], first)
            return tokenizer
    template = N_(
        "Found no tokenizer in {files}. Give tokenizer.json, vocab.txt, vocab.json with merges.txt, "
        "a SentencePiece .model, a tiktoken rank file, tekken.json or a GGUF file."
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
    given = settings_files.parsed(settings)
    if kind is Format.PIPELINE:
        return _from_pipeline(file, data, settings, name)
    if kind is Format.TEKKEN:
        return tekken.from_tekken(name, file, data)
    if kind is Format.RANKS:
        return bare_files.from_ranks(name, file, data, pattern)
    has_own_code = own_code.modules(given[SETTINGS])
    if has_own_code and kind is not Format.SENTENCEPIECE:
        raise TokenprismError(
            N_("{name} needs its own code, and an upload's code never runs. Give its tokenizer.json."),
            name=name,
        )
    says_class = "tokenizer_class" in given[SETTINGS] or "model_type" in given[MODEL_SETTINGS]
    if kind is Format.MERGES or (kind is Format.VOCAB_JSON and Format.MERGES not in found):
        raise TokenprismError(
            N_("{file} is half a tokenizer. Give vocab.json and merges.txt together."), file=file
        )
    if hashlib.sha256(data).hexdigest() == _XLM_R and not says_class:
        settings = {
            **settings,
            SETTINGS: json.dumps({**given[SETTINGS], "tokenizer_class": "XLMRobertaTokenizer"}).encode(),
        }
        tokenizer = _open(found, settings, name, pattern, lowercase)
        tokenizer.notes += (Note(_AS_XLM_R, {"file": file}),)
        return tokenizer
    if kind is Format.SENTENCEPIECE:
        native = SentencePieceTokenizer(name, data, file)
        # Without its code, a class that transformers lacks is best shown by its model alone.
        if has_own_code or not (says_class or given[SETTINGS]):
            return native
    if says_class or kind is Format.SENTENCEPIECE:
        with _on_disk(found, settings) as path:
            built = folder.open_tokenizer(path, name)
            return pipelines.wrap(name, built.library, replace(built.conventions, source=pipelines.FOLDER))
    if kind is Format.VOCAB_JSON:
        return bare_files.from_vocab_and_merges(name, (file, data), found[Format.MERGES])
    said = given[SETTINGS].get("do_lower_case")
    return bare_files.from_vocab_txt(
        name, file, data, said if lowercase is None and isinstance(said, bool) else lowercase
    )


def _from_pipeline(file: str, data: bytes, settings: Files, name: str) -> Tokenizer:
    with library_failure(DAMAGED, file=file):
        whole = json.dumps(read_json(file, data))
        library = tokenizers.Tokenizer.from_str(whole)
    if not settings.keys() - {settings_files.GENERATION, settings_files.SENTENCES}:
        return pipelines.wrap(name, library)

    def built() -> Any:
        with _on_disk({Format.PIPELINE: (folder.PIPELINE, whole.encode())}, settings) as path:
            return folder.through_transformers(path, name)

    setup = pipelines.SETUP + folder.add_declared(library, settings_files.parsed(settings), built)
    conventions = partial(_conventions, pipelines.abridged(library), settings, name)
    harmless = {file: data for file, data in _harmless(settings).items() if file.endswith(".json")}
    return HuggingFaceTokenizer(name, library, setup=setup, conventions=conventions, settings_files=harmless)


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
        for file, data in _harmless(settings).items():
            (path / file).parent.mkdir(exist_ok=True)
            (path / file).write_bytes(data)
        yield path


def _harmless(settings: Files) -> dict[str, bytes]:
    kept = {
        file: json.dumps({key: value for key, value in said.items() if _is_harmless(key, value)}).encode()
        for file, said in settings_files.parsed(settings).items()
    }
    return {file: kept.get(file, data) for file, data in settings.items()}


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
