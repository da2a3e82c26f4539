"""Keep a few of the processes that run chat templates, for their template's next use."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tokenprism.features.chat import template_worker
from tokenprism.work.worker import Worker

MOST_WAITING = 2
WAITING_SECONDS = 60

_waiting: dict[Worker, tuple[str, threading.Timer]] = {}
"""The oldest first, each with its template and the timer that retires it. Whoever pops one owns it."""


@contextmanager
def worker_for(source: str) -> Iterator[Worker]:
    """Starting one takes far longer than rendering a chat, so it waits for the next keystroke or call.

    A worker serves one template only, so that no template can leave anything behind for another.
    """
    idle = (each for each, (served, _timer) in list(_waiting.items()) if served == source and each.is_alive)
    worker = next(filter(_take, idle), None) or Worker(
        template_worker.__file__, most_mb=template_worker.MOST_MB
    )
    try:
        yield worker
    finally:
        if worker.is_alive:
            timer = threading.Timer(WAITING_SECONDS, _retire, [worker])
            timer.daemon = True
            _waiting[worker] = (source, timer)
            timer.start()
            _retire(*list(_waiting)[:-MOST_WAITING])
        else:
            worker.stop()


def _take(worker: Worker) -> bool:
    if held := _waiting.pop(worker, None):
        held[1].cancel()
    return held is not None


def _retire(*workers: Worker) -> None:
    for worker in filter(_take, workers):
        worker.stop()
