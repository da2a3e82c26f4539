"""Put OpenAI's rank files in tiktoken's cache.

tiktoken would fetch them itself, but into the temporary folder, with no progress and no time-out.
"""

import hashlib
import os
import uuid
from pathlib import Path

import httpx2
import tiktoken
from huggingface_hub import constants, is_offline_mode

from tokenprism.backends.openai import TiktokenTokenizer
from tokenprism.catalog import CATALOG
from tokenprism.errors import NetworkError
from tokenprism.i18n import N_
from tokenprism.sources import hub
from tokenprism.tokenizer import Progress

URL = "https://openaipublic.blob.core.windows.net/encodings/{}.tiktoken"


def open_encoding(name: str, ranks: str, progress: Progress | None = None) -> TiktokenTokenizer:
    """The encoding `name`, whose rank file is that of the catalogue's entry `ranks`."""
    fetch(URL.format(ranks), CATALOG[ranks].sha256, progress)
    return TiktokenTokenizer(name, tiktoken.get_encoding(name))


def fetch(url: str, sha256: str, progress: Progress | None = None) -> Path:
    """The place in tiktoken's cache for `url`, downloaded unless an intact copy is there."""
    # The variable is the only way to tell tiktoken where its cache is.
    if not os.environ.get("TIKTOKEN_CACHE_DIR"):
        default = Path(constants.HF_HOME) / "tiktoken"
        os.environ["TIKTOKEN_CACHE_DIR"] = os.environ.get("DATA_GYM_CACHE_DIR") or str(default)
    path = Path(os.environ["TIKTOKEN_CACHE_DIR"]) / hashlib.sha1(url.encode()).hexdigest()
    if path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == sha256:
        return path

    filename = url.rpartition("/")[2]
    if is_offline_mode():
        raise hub.offline(filename)
    data = _download(url, filename, progress)
    if hashlib.sha256(data).hexdigest() != sha256:
        raise NetworkError(N_("{name} arrived damaged. Check any proxy, and try again."), name=filename)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(f".{uuid.uuid4().hex}")
        unfinished.write_bytes(data)
        unfinished.replace(path)
    except OSError as error:
        raise hub.cannot_save(filename, error) from error
    return path


def _download(url: str, filename: str, progress: Progress | None) -> bytes:
    data = bytearray()
    try:
        with httpx2.stream("GET", url, timeout=hub.TIMEOUT_SECONDS, follow_redirects=True) as response:
            response.raise_for_status()
            total = int(response.headers.get("content-length", 0)) or None
            for chunk in response.iter_bytes():
                data += chunk
                if progress:
                    progress(filename, response.num_bytes_downloaded, total)
    except httpx2.HTTPError as error:
        raise NetworkError(
            N_(
                "Could not download {url}. Check the network, or set TIKTOKEN_CACHE_DIR to a copy of "
                "tiktoken's cache from another machine."
            ),
            url=url,
        ) from error
    return bytes(data)
