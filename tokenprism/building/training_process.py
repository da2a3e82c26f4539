"""Run a library's trainer in a process of its own, where it can be watched, bounded and stopped."""

import pickle
import re
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import IO

import psutil

from tokenprism import priority
from tokenprism.building import training_worker
from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_

_FAILED = N_("Training failed ({reason}). Try more text, or another vocabulary size.")
_LOOK_SECONDS = 0.05
_BATCH_CHARACTERS = 100_000
# What the libraries print: merges made, by each of the two, and pieces left of Unigram's candidates.
_MERGES = re.compile(rb'"Compute merges".*"current":(\d+)|Merged: freq=\d+ merges=(\d+)')
_CANDIDATES = re.compile(rb"EM sub_iter=\d+ size=(\d+)")


class MemoryLimitError(TokenprismError):
    """A smaller corpus would do."""


@dataclass(frozen=True)
class Status:
    is_reading: bool
    """Whether it is still taking in the corpus."""
    share: float | None
    """How much of the vocabulary is learnt. None until the library says, which its Unigram never does."""
    megabytes: int


Watch = Callable[[Status], None]
"""Called many times a second, on the caller's thread. What it raises ends the training."""


def run(job: object, texts: Iterable[str], size: int, most_mb: int | None, watch: Watch | None) -> bytes:
    """The model's file. Without `most_mb`, it may take the memory that the machine has free."""
    limit = most_mb or psutil.virtual_memory().available // 10**6
    # -P keeps the worker's own folder off its path.
    command, pipe, log = [sys.executable, "-P", training_worker.__file__], subprocess.PIPE, _Log(size)
    model = bytearray()
    with psutil.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe) as worker, priority.lowered_soon(worker):
        # Daemons, since Python would wait for a pool's threads, and so for the training, before it exits.
        readers = [
            threading.Thread(target=read, daemon=True)
            for read in (lambda: model.extend(worker.stdout.read()), lambda: log.follow(worker.stderr))
        ]
        for reader in readers:
            reader.start()

        def look(*, is_reading: bool) -> None:
            if (megabytes := _megabytes(worker)) > limit:
                template = N_(
                    "Training was stopped, since it needed more than {limit:,} MB of memory. Train on a "
                    "part of the corpus, or on a machine with more."
                )
                raise MemoryLimitError(template, limit=limit)
            if watch:
                watch(Status(is_reading, log.share, megabytes))

        try:
            _send(worker, job)
            for batch in _batches(texts):
                look(is_reading=True)
                if not _send(worker, batch):
                    break
            _send(worker, None)
            while reading := [reader for reader in readers if reader.is_alive()]:
                look(is_reading=False)
                reading[0].join(_LOOK_SECONDS)
            status = worker.wait()
        finally:
            with suppress(psutil.NoSuchProcess):
                worker.kill()
            with suppress(OSError):  # closing tries the unwritten rest again
                worker.stdin.close()
            for reader in readers:
                reader.join()
    if status == 1:
        raise TokenprismError(_FAILED, reason=log.last_line)
    if status:
        template = N_(
            "The system ended the training, as it does when memory runs out. Train on a part of the corpus, "
            "or on a machine with more."
        )
        raise MemoryLimitError(template)
    return bytes(model)


def _megabytes(worker: psutil.Popen) -> int:
    try:
        # On Windows, a virtual environment's python is a launcher, and the real one its child.
        family = [worker, *(worker.children() if psutil.WINDOWS else ())]
        return int(sum(each.memory_info().rss for each in family)) // 10**6
    except psutil.NoSuchProcess:
        return 0


def _send(worker: psutil.Popen, message: object) -> bool:
    """False if the worker has ended, for a reason that its status and log will give."""
    try:
        pickle.dump(message, worker.stdin)
        worker.stdin.flush()
    except OSError:
        return False
    return True


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    characters = 0
    for text in texts:
        batch.append(text)
        if (characters := characters + len(text)) >= _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    yield batch


class _Log:
    def __init__(self, size: int) -> None:
        self._size = size
        self.share: float | None = None
        self.last_line = ""

    def follow(self, lines: IO[bytes]) -> None:
        first = 0
        for line in lines:
            self.last_line = line.decode(errors="replace").strip()
            if merges := _MERGES.search(line):
                self.share = min(int(merges[1] or merges[2]) / self._size, 1)
            elif candidates := _CANDIDATES.search(line):
                left = int(candidates[1])
                first = first or left
                self.share = min(max(first - left, 0) / max(first - self._size, 1), 1)
