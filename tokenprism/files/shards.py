"""The data files in a folder of shards."""

import glob
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from tokenprism.errors import NotFoundError, TokenprismError
from tokenprism.files.reading import named_format
from tokenprism.i18n import N_

_NOT_DATA = re.compile(
    r"[._].*|~\$.*|(?:readme|licen[cs]e|requirements)(?:[._-]\w+)?\.txt"
    r"|(?:dataset_infos?|dataset_dict|state|dataset-metadata|croissant)\.json|cache-.*\.arrow",
    re.IGNORECASE,
)
_UNOPENED = N_("Could not open {name} ({reason}). Check the path.")


def expanded(paths: Iterable[Path]) -> list[Path]:
    """With patterns such as `shard-*.jsonl` spelt out, since Windows' shells leave that to the program."""
    found = []
    for path in paths:
        matches = [] if os.path.lexists(path) else glob.glob(str(path), recursive=True)  # noqa: PTH207
        found += sorted(map(Path, matches), key=_natural) or [path]
    return found


def files_in(paths: Sequence[Path]) -> list[Path]:
    """Files as given, and for each folder its data files at any depth, with `part-2` before `part-10`."""
    files = []
    for path in expanded(paths):
        try:
            path.stat()
            found = sorted(_data_files(path), key=_natural) if path.is_dir() else [path]
        except OSError as error:
            name = str(error.filename or path)
            raise NotFoundError(_UNOPENED, name=name, reason=error.strerror or "") from error
        if not found:
            template = N_(
                "Found no data file in the folder {name}. Looked for JSON, JSON Lines, Parquet, Arrow, CSV, "
                "TSV, xlsx and .txt. Name a file of another suffix itself."
            )
            raise TokenprismError(template, name=str(path))
        files += found
    return files


def _data_files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise error

    seen = set()
    for parent, folders, names in os.walk(folder, onerror=refuse, followlinks=True):
        if (real := Path(parent).resolve()) in seen:  # a link back to a folder above
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "_")))
        for name in names:
            if (named_format(name) or name.lower().endswith(".gz")) and not _NOT_DATA.fullmatch(name):
                yield Path(parent, name)


def _natural(path: Path) -> list[list[str | int]]:
    return [
        [int(run) if at % 2 else run.casefold() for at, run in enumerate(re.split(r"([0-9]+)", part))]
        for part in path.parts
    ]
