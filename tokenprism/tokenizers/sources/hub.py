"""Fetch the files that a tokenizer or a model needs from the Hub, once."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path
from typing import TypeVar

from tokenprism.errors import NotFoundError, TokenprismError
from tokenprism.i18n import N_
from tokenprism.tokenizers import catalog, hub_id, names
from tokenprism.tokenizers.hub_id import HubId
from tokenprism.tokenizers.sources import folder, hub_files, own_code, visitor_cache
from tokenprism.tokenizers.sources.formats import GGUF
from tokenprism.tokenizers.sources.hub_files import Copy
from tokenprism.tokenizers.tokenizer import Progress

T = TypeVar("T")

WEIGHTS = ("model.safetensors", "pytorch_model.bin")
MOST_WEIGHTS_GB = 3
_CODE_AND_DATA = (".py", ".json", ".txt", ".model", ".tiktoken", ".jinja")
_WITH_PIPELINE = (*folder.ALL_SETTINGS, folder.PIPELINE)
_WITHOUT_PIPELINE = (*folder.EXTRAS, *folder.VOCABULARIES, folder.TEKKEN)


def place_of(name: str) -> HubId:
    if not (place := hub_id.parse(name)):
        template = N_("{name} is not in the catalogue, and is not a Hub ID, which has the form owner/model.")
        raise NotFoundError(template, name=name)
    if place.subfolder.lower().endswith(".gguf"):
        raise TokenprismError(GGUF, name=name)
    return place


def cached(name: str, *, with_model_settings: bool = False) -> Path | None:
    """The folder of a tokenizer, if the cache has enough to open it. Never uses the network."""
    for place in _copies(name):
        if not (path := _folder_of(place)):
            continue
        needed = [folder.SETTINGS, folder.MODEL_SETTINGS] if with_model_settings else []
        if not (path / folder.PIPELINE).is_file():
            needed += (
                [folder.SETTINGS, "merges.txt"] if (path / "vocab.json").is_file() else [folder.SETTINGS]
            )
        if hub_files.are_known(place, needed):
            return path
    return None


def fetch(name: str, progress: Progress | None = None, *, with_model_settings: bool = False) -> Path:
    """The folder of a repository's tokenizer files, downloaded unless they are cached.

    Another program may have cached some of them. `tokenizer.json` alone is enough to encode with; for
    anything else, the Hub is asked about the rest.
    """

    def get(place: Copy) -> Path:
        if pipeline := hub_files.cached(place, folder.PIPELINE):
            if not with_model_settings or hub_files.are_known(place, _WITH_PIPELINE):
                return pipeline.parent
        elif (path := _folder_of(place)) and hub_files.are_known(place, _WITH_PIPELINE + _WITHOUT_PIPELINE):
            return path
        try:
            found = hub_files.look_up(place, _WITH_PIPELINE)
            if not found[folder.PIPELINE]:
                found |= hub_files.look_up(place, _WITHOUT_PIPELINE)
            hub_files.save(place, found, progress)
        except TokenprismError:
            if not (path := cached(name, with_model_settings=with_model_settings)):
                raise
            return path
        if not (path := _folder_of(place)):
            raise _no_tokenizer(place)
        return path

    return _from_first(_copies(name), get)


def fetch_weights(name: str, progress: Progress | None = None) -> Path:
    """The folder of a model's weights and settings."""

    def get(place: Copy) -> Path:
        for filename in WEIGHTS:
            if hub_files.cached(place, filename):
                return _fetch_file(place, folder.MODEL_SETTINGS, progress).parent
        for filename in WEIGHTS:
            about = hub_files.look_up(place, [filename])[filename]
            if about and (about.size or 0) <= MOST_WEIGHTS_GB * 1e9:
                hub_files.save(place, {filename: about}, progress)
                return _fetch_file(place, folder.MODEL_SETTINGS, progress).parent
        template = N_(
            "{name} has no PyTorch weights in one file of at most {limit} GB. Pick a smaller model."
        )
        raise NotFoundError(template, name=name, limit=MOST_WEIGHTS_GB)

    return _from_first(_copies(name, of_weights=True), get)


def fetch_file(name: str, filename: str, progress: Progress | None = None) -> Path:
    return _from_first(_copies(name), lambda place: _fetch_file(place, filename, progress))


def fetch_with_code(name: str, progress: Progress | None = None) -> Path | None:
    """The folder of a tokenizer that has its own code, with the small files that this may read."""
    place = Copy(*astuple(place_of(name)))  # the operator has named it
    stated = _fetch_if_there(place, folder.SETTINGS, progress)
    if not stated or not (modules := own_code.modules(folder.read_settings(stated.parent))):
        return None
    if not any(stated.with_name(Path(module).name).is_file() for module in modules):
        filenames = [filename for filename in hub_files.listed(place) if filename.endswith(_CODE_AND_DATA)]
        # The class comes last, so that an interrupted download is not taken for a whole one.
        filenames.sort(key=lambda filename: filename in modules)
        hub_files.save(place, hub_files.look_up(place, filenames), progress)
    return _fetch_file(place, folder.SETTINGS, progress).parent


def _copies(name: str, *, of_weights: bool = False) -> list[Copy]:
    """Where to look, in order. Only what the operator offers is downloaded into the operator's cache."""
    own = Copy(*astuple(place_of(name)))
    is_offered = str(own) in catalog.MODELS or (
        not of_weights and (catalog.find(str(own)) or names.trusts(name))
    )
    if visitor_cache.most_mb is None or is_offered:
        return [own]
    return [replace(own, cache="borrowed"), replace(own, cache="visitors")]


def _from_first(copies: list[Copy], get: Callable[[Copy], T]) -> T:
    """Files are never mixed from two copies, since the libraries read them from one folder."""
    *borrowed, last = copies
    for place in borrowed:
        with suppress(hub_files.NotCachedError):
            return get(place)
    if last.cache == "visitors":
        visitor_cache.note_use(last)
    return get(last)


def _fetch_file(place: Copy, filename: str, progress: Progress | None) -> Path:
    if not (path := _fetch_if_there(place, filename, progress)):
        template = N_(
            "The Hub has no {file} under {name}. A mirror may not carry it: try another HF_ENDPOINT."
        )
        raise NotFoundError(template, name=str(place), file=filename)
    return path


def _fetch_if_there(place: Copy, filename: str, progress: Progress | None) -> Path | None:
    if not hub_files.are_known(place, [filename]):
        hub_files.save(place, hub_files.look_up(place, [filename]), progress)
    return hub_files.cached(place, filename)


def _folder_of(place: Copy) -> Path | None:
    for filename in (folder.PIPELINE, *folder.VOCABULARIES, folder.TEKKEN):
        if path := hub_files.cached(place, filename):
            return path.parent
    return None


def _no_tokenizer(place: Copy) -> TokenprismError:
    stated = hub_files.cached(place, folder.SETTINGS)
    if stated and folder.has_own_code(stated.parent):
        return own_code.refusal(str(place))
    if "gguf" in place.repo.lower():
        return TokenprismError(GGUF, name=str(place))
    template = N_(
        "The Hub has no tokenizer files under {name}. Check the spelling, name the base model, or add the "
        "subfolder that has them, as in owner/model/tokenizer."
    )
    return NotFoundError(template, name=str(place))
