"""The far end of a `Worker`. It imports nothing of this project, so that a small program starts at once.

The program is a file with `serve(messages)`, which yields its answers.
"""

import os
import pickle
import runpy
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from queue import Queue
from typing import IO

_PIPE_BYTES = 1 << 16


def write(pipe: IO[bytes], message: object) -> None:
    data = pickle.dumps(message)
    for part in (memoryview(len(data).to_bytes(8)), memoryview(data)):
        while part:
            part = part[pipe.write(part) :]


def pickles_in(pipe: IO[bytes]) -> Iterator[bytes]:
    """Until the other process ends."""
    while (size := int.from_bytes(_read(pipe, 8))) and (data := _read(pipe, size)):
        yield data


def _read(pipe: IO[bytes], size: int) -> bytes:
    """All of them, or none."""
    parts = []
    while size and (part := pipe.read(min(size, _PIPE_BYTES))):
        parts.append(part)
        size -= len(part)
    return b"" if size else b"".join(parts)


def _listen(inbox: Queue[bytes]) -> None:
    try:
        for data in pickles_in(os.fdopen(0, "rb", buffering=0)):
            inbox.put(data)
    finally:
        os._exit(1)  # the parent has gone


def main(program: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's own handler would wait for a library's call
    answers = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)  # a library, or a tokenizer's own code, may print
    inbox: Queue[bytes] = Queue(2)
    threading.Thread(target=_listen, args=[inbox], daemon=True).start()
    with suppress(BrokenPipeError, MemoryError):
        for answer in runpy.run_path(program)["serve"](map(pickle.loads, iter(inbox.get, None))):
            write(answers, answer)
    os._exit(0)


if __name__ == "__main__":
    main(sys.argv[1])
