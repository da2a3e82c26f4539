"""Fetch a repository's tokenizer files into the Hugging Face cache, once."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import httpx2
import huggingface_hub as hub
from huggingface_hub import constants
from huggingface_hub import errors as hub_errors
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]
from tqdm import tqdm

from tokenprism.errors import GatedError, NetworkError, NotFoundError, TokenprismError
from tokenprism.i18n import N_
from tokenprism.sources import folder
from tokenprism.tokenizer import Progress

TIMEOUT_SECONDS = 10
WEIGHTS = ("model.safetensors", "pytorch_model.bin")
MOST_WEIGHTS_GB = 3
_CODE_AND_DATA = (".py", ".json", ".txt", ".model", ".tiktoken", ".jinja")


def cached(repo: str) -> Path | None:
    """The folder of a repository's files, if the cache has enough of them. Never uses the network."""
    try:
        validate_repo_id(repo)
    except hub_errors.HFValidationError:
        raise NotFoundError(
            N_("{name} is not in the catalogue, and is not a Hub ID, which has the form owner/model."),
            name=repo,
        ) from None
    for filename in (folder.PIPELINE, *folder.VOCABULARIES):
        path = hub.try_to_load_from_cache(repo, filename)
        if isinstance(path, str) and folder.is_complete(Path(path).parent):
            return Path(path).parent
    return None


def fetch(repo: str, progress: Progress | None = None, *, with_model_settings: bool = False) -> Path:
    """The folder of a repository's tokenizer files, downloaded unless they are cached.

    Another program may have cached `tokenizer.json` alone, which is enough to encode with.
    """
    found = cached(repo)
    if found and (not with_model_settings or (found / folder.MODEL_SETTINGS).is_file()):
        return found
    return _download(repo, _files_to_fetch, progress)


def fetch_weights(repo: str, progress: Progress | None = None) -> Path:
    """The folder of a model's weights and settings."""
    for filename in WEIGHTS:
        path = hub.try_to_load_from_cache(repo, filename)
        if isinstance(path, str) and Path(path).with_name(folder.MODEL_SETTINGS).is_file():
            return Path(path).parent
    return _download(repo, _weights_to_fetch, progress)


def fetch_file(repo: str, filename: str, progress: Progress | None = None) -> Path:
    path = hub.try_to_load_from_cache(repo, filename)
    return (
        Path(path)
        if isinstance(path, str)
        else _download(repo, lambda _repo: [filename], progress) / filename
    )


def fetch_with_code(repo: str, progress: Progress | None = None) -> Path:
    """The folder of a repository's tokenizer with its Python files, which may read any of its small files."""
    cached(repo)  # refuses what is no Hub ID
    path = hub.try_to_load_from_cache(repo, folder.SETTINGS)
    if isinstance(path, str) and any(Path(path).parent.glob("*.py")):
        return Path(path).parent

    def choose(repo: str) -> list[str]:
        names = [
            name for name in hub.list_repo_files(repo) if "/" not in name and name.endswith(_CODE_AND_DATA)
        ]
        return sorted(names, key=lambda name: name.endswith(".py")) or [folder.SETTINGS]

    return _download(repo, choose, progress)


def _download(repo: str, choose: Callable[[str], list[str]], progress: Progress | None) -> Path:
    if hub.is_offline_mode():
        raise offline(repo)
    try:
        paths = [
            hub.hf_hub_download(repo, filename, tqdm_class=_reporter(filename, progress))
            for filename in choose(repo)
        ]
    except (httpx2.HTTPError, httpx2.InvalidURL, OSError) as error:
        raise _explain(error, repo) from error
    return Path(paths[-1]).parent


def _weights_to_fetch(repo: str) -> list[str]:
    for filename in WEIGHTS:
        if (found := _metadata(repo, filename)) and (found.size or 0) <= MOST_WEIGHTS_GB * 1e9:
            return [folder.MODEL_SETTINGS, filename]
    template = N_("{name} has no PyTorch weights in one file of at most {limit} GB. Pick a smaller model.")
    raise NotFoundError(template, name=repo, limit=MOST_WEIGHTS_GB)


def offline(name: str) -> NetworkError:
    return NetworkError(
        N_("{name} has not been downloaded, and HF_HUB_OFFLINE is set. Unset it for the first download."),
        name=name,
    )


def _files_to_fetch(repo: str) -> list[str]:
    """In an order that leaves an interrupted download incomplete to `folder.is_complete`."""
    if _metadata(repo, folder.PIPELINE):
        return [*(filename for filename in folder.ALL_SETTINGS if _metadata(repo, filename)), folder.PIPELINE]
    names = [*folder.VOCABULARIES, *folder.EXTRAS, *folder.ALL_SETTINGS]
    present = [filename for filename in names if _metadata(repo, filename)]
    if set(present).isdisjoint(folder.VOCABULARIES):
        raise NotFoundError(
            N_("The Hub has no tokenizer files under {name}. Check the spelling, or name the base model."),
            name=repo,
        )
    return present


def _metadata(repo: str, filename: str) -> hub.HfFileMetadata | None:
    # `hf_hub_download` retries for half a minute before it reports a dead network; this asks once.
    try:
        return hub.get_hf_file_metadata(hub.hf_hub_url(repo, filename), timeout=TIMEOUT_SECONDS)
    except hub_errors.HfHubHTTPError as error:
        # Mirrors answer a plain 404, without the header that says what is missing.
        if error.response.status_code != 404 or isinstance(error, hub_errors.RepositoryNotFoundError):
            raise
        return None


def _explain(error: Exception, repo: str) -> TokenprismError:
    host = constants.ENDPOINT
    if isinstance(error, hub_errors.GatedRepoError):
        return GatedError(
            N_("{name} is gated. Accept its licence on the Hub, set HF_TOKEN to your token, and restart."),
            name=repo,
        )
    if isinstance(error, hub_errors.RepositoryNotFoundError):
        return NotFoundError(
            N_("The Hub has no repository {name}. Check the spelling; if it is private, set HF_TOKEN."),
            name=repo,
        )
    if isinstance(error, hub_errors.HfHubHTTPError):
        status = error.response.status_code
        if status in (401, 403):
            template = N_(
                "{host} refused {name} (HTTP {status}). Check the spelling and HF_TOKEN. "
                "A mirror may not carry it: try another HF_ENDPOINT."
            )
            return GatedError(template, name=repo, host=host, status=status)
        template = N_("{host} answered HTTP {status} for {name}. Try later, or set HF_ENDPOINT to a mirror.")
        return NetworkError(template, name=repo, host=host, status=status)
    if isinstance(error, OSError) and error.errno:
        return cannot_save(repo, error)
    return NetworkError(
        N_("Could not reach {host} to download {name}. Check the network, or set HF_ENDPOINT to a mirror."),
        name=repo,
        host=host,
    )


def cannot_save(name: str, error: OSError) -> TokenprismError:
    return TokenprismError(
        N_("Could not save {name} ({reason}). Free some space, or make the cache folder writable."),
        name=name,
        reason=error.strerror or "",
    )


def _reporter(filename: str, progress: Progress | None) -> type[tqdm] | None:
    """A progress bar that tells `progress` instead of drawing. None leaves the Hub's own bar."""
    if progress is None:
        return None
    report = progress
    # In its usual steps of 10 MB, a tokenizer would arrive before the first report.
    constants.DOWNLOAD_CHUNK_SIZE = min(constants.DOWNLOAD_CHUNK_SIZE, 128 * 1024)

    class Reporter(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*args, **{**options, "file": io.StringIO(), "disable": False})

        def update(self, n: int = 1) -> None:
            super().update(n)
            report(filename, self.n, self.total)

    return Reporter
