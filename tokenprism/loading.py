"""From a name or a path to a tokenizer."""

import difflib
import os
from functools import partial
from pathlib import Path

from tokenprism import catalog
from tokenprism.backends.splitters import SPLITTERS
from tokenprism.errors import GatedError, NotFoundError
from tokenprism.i18n import N_
from tokenprism.tokenizer import Progress, Tokenizer

# tiktoken's other encodings add special tokens to the rank file of a catalogue entry.
_SHARED_RANKS = {"p50k_edit": "p50k_base", "o200k_harmony": "o200k_base"}


def load(name: str | os.PathLike[str], *, progress: Progress | None = None) -> Tokenizer:
    """Load a catalogue name, tiktoken name, Hub ID, saved folder or `tokenizer.json`.

    A catalogue name wins over a folder of the same name; pass a `Path` to mean the folder.
    `progress(filename, done, total)` is called during a download.

    >>> load("byte").encode("爱").ids
    [231, 136, 177]
    """
    if isinstance(name, str) and (catalog.find(name) or not os.path.exists(name)):  # noqa: PTH110
        # `Path.exists` takes "" for the current folder, and raises on a very long name.
        return load_named(name, progress)
    from tokenprism.sources import folder

    return folder.open_tokenizer(Path(name), os.fspath(name))


def load_named(name: str, progress: Progress | None = None) -> Tokenizer:
    """As `load`, but a name is never read as a path. This is the one for a visitor's input."""
    entry = catalog.find(name)
    if entry and entry.source == "splitter":
        return SPLITTERS[entry.name]()

    # Imported here so that the splitters start without the download libraries.
    from tokenprism.sources import folder, hub, rank_files

    if name in _SHARED_RANKS:
        return rank_files.open_encoding(name, _SHARED_RANKS[name], progress)
    if entry and entry.source == "tiktoken":
        return rank_files.open_encoding(entry.name, entry.name, progress)
    name, repo = (entry.name, entry.repo) if entry else (name, name)
    try:
        completed = partial(hub.fetch, repo, with_model_settings=True)
        return folder.open_tokenizer(hub.fetch(repo, progress), name, repo=repo, completed=completed)
    except (NotFoundError, GatedError) as error:
        if entry:
            raise
        raise _with_suggestion(error, name) from error.__cause__


def _with_suggestion(error: NotFoundError | GatedError, name: str) -> NotFoundError | GatedError:
    if isinstance(error, GatedError) and "status" not in error.values:
        return error
    known = [alias for entry in catalog.CATALOG.values() for alias in (entry.name, entry.repo) if alias]
    for close in difflib.get_close_matches(name[:200], known, n=1, cutoff=0.85):
        return NotFoundError(
            N_("Found no tokenizer named {name}. Check the spelling: did you mean {close}?"),
            name=name,
            close=close,
        )
    return error
