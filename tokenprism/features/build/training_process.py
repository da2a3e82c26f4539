"""Run a library's trainer in a process of its own, where it can be watched, bounded and stopped."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import IO

import psutil

from tokenprism.errors import TokenprismError
from tokenprism.features.build import training_worker
from tokenprism.i18n import N_
from tokenprism.tokenizers.counting import batches
from tokenprism.work.worker import OverMemoryError, Worker, WorkerEndedError

_FAILED = N_("Training failed ({reason}). Try more text, or another vocabulary size.")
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
    log = _Log(size)
    with Worker(training_worker.__file__, most_mb=limit, background=True, log=log.follow) as worker:

        def report(*, is_reading: bool) -> None:
            if watch:
                watch(Status(is_reading, log.share, worker.megabytes))

        try:
            worker.send(job)
            for batch in batches(texts):
                report(is_reading=True)
                worker.send(batch)
            worker.send(None)
            answer: bytes | str = worker.receive(watch=lambda: report(is_reading=False))
        except OverMemoryError:
            template = N_(
                "Training was stopped, since it needed more than {limit:,} MB of memory. Train on a "
                "part of the corpus, or on a machine with more."
            )
            raise MemoryLimitError(template, limit=limit) from None
        except WorkerEndedError:
            template = N_(
                "The system ended the training, as it does when memory runs out. Train on a part of the "
                "corpus, or on a machine with more."
            )
            raise MemoryLimitError(template) from None
    if isinstance(answer, str):
        raise TokenprismError(_FAILED, reason=answer)
    return answer


class _Log:
    def __init__(self, size: int) -> None:
        self._size = size
        self.share: float | None = None

    def follow(self, lines: IO[bytes]) -> None:
        first = 0
        for line in lines:
            if merges := _MERGES.search(line):
                self.share = min(int(merges[1] or merges[2]) / self._size, 1)
            elif candidates := _CANDIDATES.search(line):
                left = int(candidates[1])
                first = first or left
                self.share = min(max(first - left, 0) / max(first - self._size, 1), 1)
