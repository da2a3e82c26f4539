"""A visitor's training, which takes its turn in the background and goes on if the visitor leaves."""

import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future

from tokenprism import settings
from tokenprism.errors import TokenprismError
from tokenprism.features.build import training
from tokenprism.features.build.extending import Extension
from tokenprism.features.build.training import Recipe
from tokenprism.features.build.training_process import Status
from tokenprism.tokenizers.tokenizer import Tokenizer
from tokenprism.work.queue import QUEUE
from tokenprism.work.shared_results import SharedResults

_SIZE_A_CHARACTER = 30
"""For the queue: learning from a text takes about this many times as long as counting it."""


class _Stopped(BaseException):
    """No failure: whoever waits for the same shared result takes the training over."""


class Run:
    """It learns from one in `every` stretches of the texts. Give `shared` only for built-in ones."""

    def __init__(
        self,
        texts: Sequence[str],
        recipe: Recipe | Extension,
        every: int = 1,
        shared: SharedResults | None = None,
    ) -> None:
        self.recipe, self.every, self.most_mb = recipe, every, settings.training_mb()
        self.model: Future[Tokenizer] = Future()
        """It is cancelled once a stopped run has ended."""
        self.place = 0
        """In the queue; 0 while it trains."""
        self.status = Status(is_reading=True, share=None, megabytes=0)
        self._characters, self._read = sum(map(len, texts)), 0
        self._started, self._stop = time.monotonic(), threading.Event()
        # A daemon, so that Ctrl-C ends the server; the worker then ends by itself.
        threading.Thread(target=self._work, args=[texts, shared], daemon=True).start()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def share_read(self) -> float:
        return min(self._read / max(2 * self._characters, 1), 1)

    def stop(self) -> None:
        self._stop.set()

    def _work(self, texts: Sequence[str], shared: SharedResults | None) -> None:
        try:
            self.model.set_result(
                shared.get(
                    "training", (texts, self.recipe, self.every), lambda: self._learn(texts), may_keep=True
                )
                if shared
                else self._learn(texts)
            )
        except _Stopped:
            self.model.cancel()
        except TokenprismError as error:
            self.model.set_exception(
                type(error)(error.template, **error.values)
            )  # its frames hold the corpus
        except Exception as error:
            self.model.set_exception(error)

    def _learn(self, texts: Sequence[str]) -> Tokenizer:
        with QUEUE.turn(_SIZE_A_CHARACTER * self._characters, self._wait):
            self.place, self._started = 0, time.monotonic()
            return self.recipe.learn(lambda: self._pass_over(texts), self.most_mb, self._watch)

    def _pass_over(self, texts: Sequence[str]) -> Iterator[str]:
        for number, stretch in enumerate(training.stretches(texts)):
            self._read += len(stretch)
            if number % self.every == 0:
                self._leave_if_stopped()
                yield stretch

    def _wait(self, place: int) -> None:
        self.place = place
        self._leave_if_stopped()

    def _watch(self, status: Status) -> None:
        self.status = status
        self._leave_if_stopped()

    def _leave_if_stopped(self) -> None:
        if self._stop.is_set():
            raise _Stopped
