"""Time a whole process, start-up included."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

_KEPT_BYTES = 10**7


class Run(NamedTuple):
    seconds: float
    megabytes: float
    """The peak of the largest process."""
    printed: bytes
    """The start of its output."""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:,.0f} MB"


def measured(module: str, *arguments: str | Path) -> Run:
    """Exit status 3 is a verdict, and no failure."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        with subprocess.Popen([sys.executable, "-m", module, *arguments], stdout=output) as process:
            _pid, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if os.waitstatus_to_exitcode(status) not in (0, 3):
            raise RuntimeError(f"{module} failed")
        output.seek(0)
        return Run(seconds, usage.ru_maxrss / 1e3, output.read(_KEPT_BYTES))
