"""The one way in which a command writes a file or a folder.

The place is tried before the work starts, by making a draft beside it. The draft is renamed once it is whole.
"""

import secrets
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_

_HEAD_BYTES = 1_000


@contextmanager
def html_file(path: Path, kind: str, inputs: Iterable[Path]) -> Iterator[Callable[[str], None]]:
    """A function that saves a page. An earlier file is replaced only if it is a page of the same `kind`."""
    with _writing(path):
        is_device = path.exists() and not (path.is_file() or path.is_dir())  # such as /dev/stdout
        if path.exists() and not is_device:
            _check_replaceable(path, kind, inputs)
        place = path.resolve()
        draft = path if is_device else _draft_in(place.parent)
        if not is_device:
            draft.touch()

    def save(html: str) -> None:
        with _writing(path):
            draft.write_text(html, encoding="utf-8")
            if not is_device:
                if place.exists():
                    shutil.copymode(place, draft)
                draft.replace(place)

    try:
        yield save
    finally:
        if not is_device:
            draft.unlink(missing_ok=True)


def _check_replaceable(path: Path, kind: str, inputs: Iterable[Path]) -> None:
    if any(each.exists() and each.samefile(path) for each in inputs):
        template = N_("{name} is one of the inputs, so it was not replaced. Name a new file for the output.")
        raise TokenprismError(template, name=str(path))
    with path.open("r+b") as earlier:  # for writing too, so that a read-only file is refused
        if f'<meta name="tokenprism-{kind}"'.encode() not in earlier.read(_HEAD_BYTES):
            template = N_(
                "{name} exists and is not an earlier output of this command, so it was not replaced. Name a "
                "new file for the output."
            )
            raise TokenprismError(template, name=str(path))


@contextmanager
def new_folder(path: Path) -> Iterator[Callable[[Mapping[str, bytes]], None]]:
    """A function that saves all of the files or none."""
    with _writing(path):
        place = path.resolve()
        if place.exists() and (not place.is_dir() or any(place.iterdir())):
            raise TokenprismError(N_("{name} is not an empty folder. Name a new one."), name=str(path))
        draft = _draft_in(next(folder for folder in (place, *place.parents) if folder.exists()))
        draft.mkdir()

    def save(files: Mapping[str, bytes]) -> None:
        with _writing(path):
            for name, data in files.items():
                (draft / name).write_bytes(data)
            if not place.exists():
                place.parent.mkdir(parents=True, exist_ok=True)
                draft.rename(place)
                return
            # A folder that is there may be a mount, or someone's working directory, so it has to stay.
            for name in sorted(files, key=lambda name: name.startswith("tokenizer.")):
                (draft / name).rename(place / name)

    try:
        yield save
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _draft_in(folder: Path) -> Path:
    return folder / f".tokenprism-{secrets.token_hex(4)}"


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        template = N_("Could not write to {name} ({reason}). Name another place.")
        raise TokenprismError(template, name=str(path), reason=error.strerror or "") from error
