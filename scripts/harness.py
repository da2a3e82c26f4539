"""A server and a browser on loopback, for tests and benchmarks."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

APP = (sys.executable, "-m", "tokenprism", "app", "--no-browser", "--port")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
_START_SECONDS = 60


@dataclass(frozen=True)
class Server:
    url: str
    pid: int
    log: Path


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def serve(command: Sequence[str] = APP, env: Mapping[str, str] | None = None) -> Iterator[Server]:
    """Run `command`, with a free port as its last argument, in an empty folder."""
    port = free_port()
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder) / "log").open("wb") as output:
        process = subprocess.Popen(
            [*command, str(port)], cwd=folder, env={**os.environ, **(env or {})}, stdout=output, stderr=output
        )
        try:
            deadline = time.monotonic() + _START_SECONDS
            while not _listens(port):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield Server(f"http://127.0.0.1:{port}", process.pid, log)
        finally:
            process.kill()
            process.wait()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        # Chromium refuses to start its sandbox as root.
        yield playwright.chromium.launch(executable_path=CHROMIUM, chromium_sandbox=not as_root)


def settle(page: Page) -> None:
    """Wait until the server has had nothing to do for a moment."""
    page.evaluate("delete window.quietSince")
    page.wait_for_function(
        """() => {
            const editors = [...document.querySelectorAll(".tp-editor")];
            const busy = !document.querySelector("[data-test-script-state=notRunning]")
                || document.querySelector("[data-testid=stSkeleton]")
                || editors.some((root) => !(root.editor?.revision >= 0));
            window.quietSince = busy ? undefined : (window.quietSince ?? Date.now());
            return Date.now() - window.quietSince > 350;
        }""",
        timeout=120_000,
    )


def paste(page: Page, text: str) -> None:
    """Put a long text in the editor at once, with the caret at its end."""
    page.get_by_test_id("editor").evaluate(
        "(area, text) => { area.focus(); area.value = text; area.dispatchEvent(new Event('input')) }", text
    )
