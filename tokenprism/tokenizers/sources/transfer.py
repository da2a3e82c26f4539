"""Download a file that is not on the Hub, and word what can go wrong with any download."""

import uuid
from pathlib import Path

import httpx2
import huggingface_hub
import socksio

from tokenprism.errors import NetworkError, TokenprismError
from tokenprism.i18n import N_
from tokenprism.tokenizers.tokenizer import Progress

FAILURES = (httpx2.HTTPError, httpx2.InvalidURL, socksio.SOCKSError)
"""What a request raises where the network or a server fails."""


def client(name: str) -> httpx2.Client:
    """huggingface_hub's shared client, if `name` may be downloaded."""
    if huggingface_hub.is_offline_mode():
        raise NetworkError(
            N_("{name} has not been downloaded, and HF_HUB_OFFLINE is set. Unset it for the first download."),
            name=name,
        )
    try:
        return huggingface_hub.get_session()
    except (ValueError, OSError, httpx2.InvalidURL) as error:
        # The library's message is left out, since a proxy's address can hold a password.
        template = N_(
            "Could not download {name}: a network setting is not understood. ALL_PROXY, HTTPS_PROXY and "
            "HTTP_PROXY take http://host:port or socks5://host:port. Check NO_PROXY and SSL_CERT_FILE too."
        )
        raise NetworkError(template, name=name) from error


def download(url: str, path: Path, filename: str, progress: Progress | None) -> None:
    """Save `url` at `path`, whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{path.name}.{uuid.uuid4().hex[:8]}.incomplete")
    timeout = huggingface_hub.constants.HF_HUB_DOWNLOAD_TIMEOUT
    try:
        with (
            unfinished.open("wb") as file,
            client(filename).stream("GET", url, timeout=timeout, follow_redirects=True) as response,
        ):
            total = int(response.raise_for_status().headers.get("content-length", 0)) or None
            for chunk in response.iter_bytes():
                file.write(chunk)
                if progress:
                    progress(filename, file.tell(), total)
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)


def was_cut(name: str, count: int) -> NetworkError:
    template = N_("The download of {name} was cut {count} times. Check the network, and try again.")
    return NetworkError(template, name=name, count=count)


def arrived_damaged(name: str) -> NetworkError:
    return NetworkError(N_("{name} arrived damaged. Check any proxy, and try again."), name=name)


def cannot_save(name: str, error: OSError) -> TokenprismError:
    return TokenprismError(
        N_("Could not save {name} ({reason}). Free some space, or make the cache folder writable."),
        name=name,
        reason=error.strerror or "",
    )
