"""Start and stop the processes that run chat templates, and keep a few for their template's next use."""

import io
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tokenprism.chats import template_worker

MOST_WAITING = 2
WAITING_SECONDS = 60


class Worker:
    """It serves one template only, so that no template can leave anything behind for another."""

    def __init__(self, source: str) -> None:
        # -P keeps the worker's own folder off its path.
        command = [sys.executable, "-P", template_worker.__file__]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, bufsize=0
        )
        assert self._process.stdin and self._process.stdout
        self._questions = self._process.stdin
        self._answers = io.BufferedReader(self._process.stdout)  # type: ignore[type-var]
        self._source, self._killed = source, False

    def serves(self, source: str) -> bool:
        """A forked process would share the pipes, but to it `poll` says that the worker has ended."""
        return source == self._source and not self._killed and self._process.poll() is None

    def ask(self, question: bytes, seconds: float) -> bytes | None:
        """The line that answers a line, or None if the worker ran out of time or memory."""
        data, deadline = memoryview(question + b"\n"), threading.Timer(seconds, self._kill)
        deadline.start()
        line = b""
        try:
            with suppress(OSError):  # a worker that was stopped shows in its missing answer
                while data:
                    data = data[self._questions.write(data) :]
            line = self._answers.readline()
        finally:
            deadline.cancel()
            # It may be dying, or, after an interrupt, give this answer to the next question.
            if not (is_whole := line.endswith(b"\n")):
                self._kill()
        return line if is_whole else None

    def stop(self) -> None:
        with self._process:
            self._kill()

    def _kill(self) -> None:
        self._killed = True
        self._process.kill()


_waiting: dict[Worker, threading.Timer] = {}
"""The oldest first, each with the timer that retires it. A worker belongs to the thread that pops it."""


@contextmanager
def worker_for(source: str) -> Iterator[Worker]:
    """Starting one takes far longer than rendering a chat, so it waits for the next keystroke or call."""
    taken = (each for each in list(_waiting) if each.serves(source) and _take(each))
    worker = next(taken, None) or Worker(source)
    try:
        yield worker
    finally:
        if worker.serves(source):
            _keep(worker)
        else:
            worker.stop()


def _keep(worker: Worker) -> None:
    timer = threading.Timer(WAITING_SECONDS, _retire, [worker])
    timer.daemon = True
    _waiting[worker] = timer
    timer.start()
    _retire(*list(_waiting)[:-MOST_WAITING])


def _take(worker: Worker) -> bool:
    if timer := _waiting.pop(worker, None):
        timer.cancel()
    return timer is not None


def _retire(*workers: Worker) -> None:
    for worker in filter(_take, workers):
        worker.stop()
