"""Make a worker yield the processor to the app, once it has run for a while."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

SECONDS_AT_FULL_PRIORITY = 2.0
LOW = getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 10)


@contextmanager
def lowered_soon(worker: psutil.Process) -> Iterator[None]:
    """A short job is over before that, so a busy server does not starve it."""
    timer = threading.Timer(SECONDS_AT_FULL_PRIORITY, _lower, [worker])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def _lower(worker: psutil.Process) -> None:
    """With the processes that it has started. On Linux, each thread has a priority of its own."""
    with suppress(psutil.NoSuchProcess):
        for process in (worker, *worker.children(recursive=True)):
            for number in [thread.id for thread in process.threads()] if psutil.LINUX else [process.pid]:
                with suppress(psutil.NoSuchProcess, psutil.AccessDenied):  # it has ended, or is lower already
                    psutil.Process(number).nice(LOW)
