"""The one way to run work in a process of its own, with limits on its time and memory."""

import io
import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, Self

import psutil

from tokenprism.work import child

SECONDS_AT_FULL_PRIORITY = 2.0
"""A short job is over before that, so a busy server does not starve it."""
LOW_PRIORITY = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)
_LOOK_SECONDS = 0.05


class WorkerEndedError(Exception):
    """No answer will come: the worker ran out of time, or the system ended it."""


class OverMemoryError(WorkerEndedError):
    """The worker passed its `most_mb`."""


class Worker:
    """Runs the `serve` of the file `program`; see `child`. The process ends with its parent."""

    def __init__(
        self,
        program: str,
        *,
        most_mb: float = math.inf,
        background: bool = False,
        env: Mapping[str, str] | None = None,
        log: Callable[[IO[bytes]], None] | None = None,
    ) -> None:
        """A `background` worker soon yields the processor to the app. `log` reads what it prints."""
        self._most_mb, self.megabytes, self._parent = most_mb, 0, os.getpid()
        self._yields_at = time.monotonic() + SECONDS_AT_FULL_PRIORITY if background else math.inf
        self._process = psutil.Popen(
            [sys.executable, "-P", child.__file__, program],  # -P keeps the file's folder off the path
            bufsize=0,  # a buffer has a lock, which a forked process could find taken for ever
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if log else None,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), **(env or {})},
        )
        self._answers: SimpleQueue[bytes | None] = SimpleQueue()
        # Daemons, since Python would otherwise wait for them, and so for the work, before it exits.
        self._readers = [threading.Thread(target=self._listen, daemon=True)]
        if log:
            lines = io.BufferedReader(self._process.stderr)
            self._readers.append(threading.Thread(target=log, args=[lines], daemon=True))
        for reader in self._readers:
            reader.start()

    @property
    def is_alive(self) -> bool:
        """A forked process shares the pipes, but has no reader."""
        return self._readers[0].is_alive() and self._process.poll() is None

    def send(self, message: object) -> None:
        self._look()
        with suppress(OSError, ValueError):  # a worker that has ended shows in its missing answer
            child.write(self._process.stdin, message)

    def receive(self, seconds: float = math.inf, watch: Callable[[], None] = lambda: None) -> Any:
        """The next answer. `watch` is called many times a second. Whatever is raised stops the worker."""
        deadline = time.monotonic() + seconds
        try:
            while time.monotonic() < deadline:
                self._look()
                watch()
                with suppress(Empty):
                    if (data := self._answers.get(timeout=_LOOK_SECONDS)) is None:
                        break
                    return pickle.loads(data)
            raise WorkerEndedError
        except BaseException:
            self.stop()  # or it would give this answer to the next question
            raise

    def stop(self) -> None:
        if os.getpid() != self._parent:
            return
        with suppress(psutil.NoSuchProcess):
            self._process.kill()
        for reader in self._readers:
            reader.join()
        for pipe in filter(None, (self._process.stdin, self._process.stdout, self._process.stderr)):
            pipe.close()
        self._process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def _listen(self) -> None:
        for data in child.pickles_in(self._process.stdout):
            self._answers.put(data)
        self._answers.put(None)

    def _look(self) -> None:
        with suppress(psutil.NoSuchProcess):
            # On Windows, a virtual environment's python is a launcher, and the real one its child.
            family = [self._process, *(self._process.children() if psutil.WINDOWS else ())]
            self.megabytes = sum(each.memory_info().rss for each in family) // 10**6
            if time.monotonic() > self._yields_at:
                self._yields_at = math.inf
                self._lower_priority()
        if self.megabytes > self._most_mb:
            self.stop()
            raise OverMemoryError

    def _lower_priority(self) -> None:
        """With the processes that the worker has started. On Linux, each thread has its own priority."""
        for process in (self._process, *self._process.children(recursive=True)):
            for number in [thread.id for thread in process.threads()] if psutil.LINUX else [process.pid]:
                with suppress(psutil.NoSuchProcess, psutil.AccessDenied):  # it has ended, or is lower already
                    psutil.Process(number).nice(LOW_PRIORITY)
