"""Measure rows in a process of its own, where the work does not compete for the app's Python lock.

The worker reads the job as a pickle, and answers with pickles: lists of rows, and then None or an error.
"""

import gc
import os
import pickle
import secrets
import signal
import subprocess
import sys
from collections.abc import Generator, Sequence
from contextlib import suppress
from itertools import islice

import psutil

from tokenprism import priority
from tokenprism.checking.measuring import Measured, measure
from tokenprism.checking.sources import Source
from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_
from tokenprism.tokenizer import Tokenizer

_ROWS_A_MESSAGE = 250
# A row's digest is Python's hash, and must be the same in the worker that takes up a stopped check.
_HASH_SEED = str(secrets.randbits(32))
_ENDED = N_(
    "The check ended early, as it does when memory runs out. Check a part of the rows, or use a machine with "
    "more."
)


def measure_in_worker(
    tokenizer: Tokenizer, sources: Sequence[Source], chat_template: str | None = None, *, skip: int = 0
) -> Generator[Measured, None, None]:
    """As `measure`. Closing the generator ends the worker."""
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    env = os.environ | {"PYTHONHASHSEED": _HASH_SEED, "PYTHONPATH": os.pathsep.join(sys.path)}
    with psutil.Popen(command, stdin=pipe, stdout=pipe, env=env) as worker, priority.lowered_soon(worker):
        try:
            job = pickle.dumps((tokenizer, sources, chat_template, skip))
            with suppress(OSError), worker.stdin:  # a worker that has ended shows in its missing answer
                worker.stdin.write(job)
            del job
            while isinstance(answer := pickle.load(worker.stdout), list):
                yield from (Measured(sources[source], *rest) for source, *rest in answer)
        except (EOFError, pickle.UnpicklingError):
            answer = TokenprismError(_ENDED)
        finally:
            with suppress(psutil.NoSuchProcess):
                worker.kill()
    if answer:
        raise answer


def _work() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it with the server, and prints nothing
    gc.set_threshold(100_000)  # a batch is thousands of short-lived objects, and hardly a cycle
    answers, sys.stdout = sys.stdout.buffer, sys.stderr  # a tokenizer's own code may print

    def send(answer: object) -> None:
        pickle.dump(answer, answers)
        answers.flush()

    try:
        tokenizer, sources, chat_template, skip = pickle.load(sys.stdin.buffer)
        numbers = {source: number for number, source in enumerate(sources)}
        rows = measure(tokenizer, sources, chat_template, skip=skip)
        while some := [(numbers[row.source], *row[1:]) for row in islice(rows, _ROWS_A_MESSAGE)]:
            send(some)
    except TokenprismError as error:
        send(error)
    else:
        send(None)


if __name__ == "__main__":
    with suppress(BrokenPipeError, EOFError):  # the server has gone
        _work()
