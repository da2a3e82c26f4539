"""A tokenizer from a file or a folder on disk."""

from pathlib import Path

from tokenprism.errors import NotFoundError, TokenprismError
from tokenprism.i18n import N_
from tokenprism.notes import Note
from tokenprism.tokenizers.backends.sentencepiece import SentencePieceTokenizer
from tokenprism.tokenizers.sources import archive, bundle, folder, settings_files
from tokenprism.tokenizers.sources.gguf.header import is_gguf
from tokenprism.tokenizers.sources.gguf.opening import chunks_of, open_gguf
from tokenprism.tokenizers.sources.settings_files import SETTINGS
from tokenprism.tokenizers.tokenizer import Tokenizer

_OTHER_HALF = {"vocab.json": "merges.txt", "merges.txt": "vocab.json"}


def open_path(
    path: Path,
    shown: str,
    pattern: str | None = None,
    lowercase: bool | None = None,
    *,
    trust_remote_code: bool = False,
    private: bool = False,
) -> Tokenizer:
    """A `private` path is read as an upload is, so that it appears in no message or printed code."""
    if path.name == folder.PIPELINE and path.is_file() and settings_files.in_folder(path.parent):
        path = path.parent
    if path.is_dir() and trust_remote_code and folder.has_own_code(path):
        return folder.open_with_own_code(path, shown)
    if path.is_dir() and not private and ((path / folder.PIPELINE).is_file() or folder.has_own_code(path)):
        tokenizer: Tokenizer = folder.open_tokenizer(path, shown)
        tokenizer.facts = folder.facts_in(path)  # now, so that a broken file is named at once
        return tokenizer
    try:
        if served := _gguf_at(path):
            with served.open("rb") as stream:
                return open_gguf(chunks_of(stream), shown, served.name)
        contents = {file.name: _read(file) for file in _files_at(path)}
        if path.is_dir():
            contents |= settings_files.in_folder(path)
    except OSError as error:
        template = N_("Could not open {name} ({reason}). Check the path.")
        raise NotFoundError(template, name=shown, reason=error.strerror or "") from error
    tokenizer = bundle.open_files(contents or {shown: b""}, shown, pattern=pattern, lowercase=lowercase)
    if _has_settings_beside(path) and tokenizer.has_model_inputs:
        template = N_("{file} was read with the tokenizer_config.json beside it, as transformers reads it.")
        tokenizer.notes += (Note(template, {"file": path.name}),)
    elif _has_settings_beside(path) and isinstance(tokenizer, SentencePieceTokenizer):
        template = N_("{file} was read alone. For the IDs that its model gets, name its folder.")
        tokenizer.notes += (Note(template, {"file": path.name}),)
    return tokenizer


def _gguf_at(path: Path) -> Path | None:
    """The file itself if it is one, or the only one in a folder that has no other tokenizer."""
    if not path.is_dir():
        return path if path.suffix.lower() == ".gguf" or (path.is_file() and is_gguf(_start(path))) else None
    if any((path / name).is_file() for name in (folder.PIPELINE, folder.TEKKEN, *folder.VOCABULARIES)):
        return None
    if len(files := sorted(path.glob("*.gguf"))) > 1:
        names = ", ".join(file.name for file in files)
        raise TokenprismError(N_("{files} are each a tokenizer. Give one at a time."), files=names)
    return next(iter(files), None)


def _start(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(4096)


def _has_settings_beside(path: Path) -> bool:
    return path.suffix == ".model" and path.is_file() and path.with_name(SETTINGS).is_file()


def _files_at(path: Path) -> list[Path]:
    """A file with those that it needs; or those in a folder that could be a tokenizer's."""
    named, others = [path], []
    if path.is_dir():
        named = []
        others = [file for file in path.iterdir() if archive.may_belong(file.name)]
    elif path.name in _OTHER_HALF:
        others = [path.with_name(_OTHER_HALF[path.name])]
    # Beside a tokenizer.json the settings are that file's, and whoever names the .model means it alone.
    elif _has_settings_beside(path) and not path.with_name(folder.PIPELINE).is_file():
        others = [path.with_name(name) for name in settings_files.SETTINGS_FILES]
    most = archive.MOST_UNPACKED_MB * 1e6
    return named + [file for file in others if file.is_file() and file.stat().st_size < most]


def _read(file: Path) -> bytes:
    """Of a model's weights, which run to gigabytes, the start is enough to say what they are."""
    return _start(file) if file.suffix == ".safetensors" else file.read_bytes()
