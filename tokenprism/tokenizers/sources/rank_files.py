"""OpenAI's encodings, with their rank files kept as tiktoken's cache keeps them.

tiktoken would fetch them itself, but with no progress and no time-out, and into the temporary folder
unless an environment variable says otherwise.
"""

import base64
import hashlib
import importlib.util
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import tiktoken
from huggingface_hub import constants

from tokenprism.errors import NetworkError
from tokenprism.i18n import N_
from tokenprism.tokenizers.backends.openai import TiktokenTokenizer
from tokenprism.tokenizers.sources import transfer
from tokenprism.tokenizers.tokenizer import Progress


def open_encoding(name: str, progress: Progress | None = None) -> TiktokenTokenizer:
    def read_ranks(url: str, expected_hash: str) -> dict[bytes, int]:
        lines = map(bytes.split, fetch(url, expected_hash, progress).read_bytes().splitlines())
        return {base64.b64decode(token): int(rank) for token, rank in lines}

    return TiktokenTokenizer(name, tiktoken.Encoding(**_definition(name, read_ranks)))


def is_cached(name: str) -> bool:
    intact = []

    def check(url: str, expected_hash: str) -> dict[bytes, int]:
        intact.append(_is_intact(_cache_path(url), expected_hash))
        return {}

    _definition(name, check)
    return all(intact)


def fetch(url: str, sha256: str, progress: Progress | None = None) -> Path:
    """The place in the cache for `url`, downloaded unless an intact copy is there."""
    path, filename = _cache_path(url), url.rpartition("/")[2]
    if _is_intact(path, sha256):
        return path
    transfer.client(filename)
    try:
        transfer.download(url, path, filename, progress)
    except transfer.FAILURES as error:
        template = N_(
            "Could not download {url}. Check the network, or set TIKTOKEN_CACHE_DIR to a copy of "
            "tiktoken's cache from another machine."
        )
        raise NetworkError(template, url=url) from error
    except OSError as error:
        raise transfer.cannot_save(filename, error) from error
    if not _is_intact(path, sha256):
        path.unlink(missing_ok=True)
        raise transfer.arrived_damaged(filename)
    return path


def _definition(name: str, read_ranks: Callable[[str, str], dict[bytes, int]]) -> dict[str, Any]:
    # A private copy of tiktoken's definitions, so that the caller's own tiktoken is left as it was.
    spec = importlib.util.find_spec("tiktoken_ext.openai_public")
    assert spec and spec.loader
    spec.loader.exec_module(definitions := importlib.util.module_from_spec(spec))
    vars(definitions)["load_tiktoken_bpe"] = read_ranks
    return dict(definitions.ENCODING_CONSTRUCTORS[name]())


def _cache_path(url: str) -> Path:
    named = os.environ.get("TIKTOKEN_CACHE_DIR") or os.environ.get("DATA_GYM_CACHE_DIR")
    return Path(named or Path(constants.HF_HOME) / "tiktoken") / hashlib.sha1(url.encode()).hexdigest()


def _is_intact(path: Path, sha256: str) -> bool:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest() == sha256
    except OSError:
        return False
