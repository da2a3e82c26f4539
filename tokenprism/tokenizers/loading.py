"""From a name, a path or a library's object to a tokenizer."""

import os
from contextlib import closing
from functools import partial
from pathlib import Path

from tokenprism import settings
from tokenprism.errors import GatedError, NotFoundError, TokenprismError
from tokenprism.i18n import N_
from tokenprism.tokenizers import catalog, names
from tokenprism.tokenizers.backends.splitters import SPLITTERS
from tokenprism.tokenizers.tokenizer import Progress, Tokenizer


def load(
    name: str | os.PathLike[str] | object,
    *,
    pattern: str | None = None,
    lowercase: bool | None = None,
    trust_remote_code: bool = False,
    progress: Progress | None = None,
) -> Tokenizer:
    """Load a catalogue name, OpenAI model or encoding, Hub ID or URL, folder, zip, file or `ollama:NAME`.

    A tokenizer of transformers or `tokenizers` is copied as it is now.
    A catalogue name wins over a folder of the same name; pass a `Path` to mean the folder.
    `pattern` names a rank file's split pattern, and `lowercase` is for a bare `vocab.txt`.
    `progress(filename, done, total)` is called during a download.

    >>> load("byte").encode("爱").ids
    [231, 136, 177]
    """
    if isinstance(name, str) and name.startswith(names.OLLAMA):
        from tokenprism.tokenizers.sources.gguf import ollama

        return ollama.open_ollama(name)
    if isinstance(name, str) and (catalog.find(name) or not os.path.exists(name)):  # noqa: PTH110
        # `Path.exists` takes "" for the current folder, and raises on a very long name.
        return load_named(name, progress, pattern=pattern, trust_remote_code=trust_remote_code)
    # The sources are imported on use, so that the splitters start without their libraries.
    if not isinstance(name, str | os.PathLike):
        from tokenprism.tokenizers.sources import live

        return live.from_object(name)
    from tokenprism.tokenizers.sources import paths

    return paths.open_path(
        Path(name), os.fspath(name), pattern, lowercase, trust_remote_code=trust_remote_code
    )


def load_named(
    name: str,
    progress: Progress | None = None,
    *,
    pattern: str | None = None,
    trust_remote_code: bool = False,
) -> Tokenizer:
    """As `load`, but a name is never read as a path. This is the one for a visitor's input."""
    if local := settings.local_tokenizers().get(name):
        from tokenprism.tokenizers.sources import paths

        return paths.open_path(local, name, trust_remote_code=names.trusts(name), private=True)
    meant = names.canonical(name)
    if meant in SPLITTERS:
        return SPLITTERS[meant]()
    if refusal := names.refusal(meant):
        raise refusal

    from tokenprism.tokenizers.sources import rank_files

    tokenizer: Tokenizer
    if names.is_encoding(meant):
        tokenizer = rank_files.open_encoding(meant, progress)
    else:
        try:
            tokenizer = _load_from_hub(meant, progress, pattern, trust_remote_code or names.trusts(meant))
        except (NotFoundError, GatedError) as error:
            raise _with_suggestion(error, meant) from error.__cause__
    tokenizer.notes += names.notes(name)
    return tokenizer


def is_on_disk(name: str) -> bool:
    """Whether `load_named` can do without the network. It asks nobody."""
    meant = names.canonical(name)
    if meant in SPLITTERS or name in settings.local_tokenizers():
        return True
    from tokenprism.tokenizers.sources import hub, rank_files

    try:
        return (
            rank_files.is_cached(meant)
            if names.is_encoding(meant)
            else bool(hub.cached(names.repository(meant)))
        )
    except TokenprismError:
        return False


def is_outdated(name: str, tokenizer: Tokenizer) -> bool:
    """Whether the repository was pushed to since `load_named` gave this tokenizer."""
    if tokenizer.commit is None:
        return False
    from tokenprism.tokenizers.sources import hub

    return hub.latest_commit(names.repository(name)) not in (None, tokenizer.commit)


def _load_from_hub(name: str, progress: Progress | None, pattern: str | None, trusted: bool) -> Tokenizer:
    from tokenprism.tokenizers.sources import folder, hub, paths

    repo = names.repository(name)
    place = hub.place_of(repo)
    if place.subfolder.lower().endswith(".gguf"):
        from tokenprism.tokenizers.sources.gguf.opening import open_gguf

        with closing(hub.ranges(repo, progress)) as chunks:
            return open_gguf(chunks, name, place.subfolder.rpartition("/")[2])
    hub.refresh(repo, progress)
    tokenizer: Tokenizer
    if trusted and (path := hub.fetch_with_code(repo, progress)):
        tokenizer = folder.open_with_own_code(path, name, place)
    elif folder.is_complete(path := hub.fetch(repo, progress)) or folder.has_own_code(path):
        completed = partial(hub.fetch, repo, with_model_settings=True)
        tokenizer = folder.open_tokenizer(path, name, place=place, completed=completed)
    else:
        tokenizer = paths.open_path(path, name, pattern, private=True)
    tokenizer.commit = hub.commit_held(repo)
    return tokenizer


def _with_suggestion(error: NotFoundError | GatedError, name: str) -> NotFoundError | GatedError:
    # A mirror refuses a name that it does not know; the Hub calls only real repositories gated.
    exists = "revision" in error.values or (isinstance(error, GatedError) and "status" not in error.values)
    is_listed = catalog.find(str(error.values.get("name", ""))) or "@" in name or name.count("/") > 1
    if exists or is_listed or not (close := names.closest(name)):
        return error
    template = N_("Found no tokenizer named {name}. Check the spelling: did you mean {close}?")
    return NotFoundError(template, name=name, close=close)
