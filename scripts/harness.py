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
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, BrowserContext, Page, sync_playwright

APP = (sys.executable, "-m", "tokenprism", "app", "--no-browser", "--port")
# The first has no window of its own to draw, which saves much time.
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, _BROWSERS)), None)
_LAUNCH: dict[str, Any] = {
    "executable_path": CHROMIUM,
    # Chromium refuses to start its sandbox as root.
    "chromium_sandbox": not (hasattr(os, "geteuid") and os.geteuid() == 0),
    # Without a graphics card it would emulate one, which takes more time than the page.
    "args": ["--disable-gpu"],
}
# Tests want the least CPU time, not the shortest pause: no animation, no second compiler, few collections.
_THRIFTY = [
    "--force-prefers-reduced-motion",
    "--js-flags=--single-threaded --no-turbofan --no-flush-bytecode"
    " --min-semi-space-size=64 --max-semi-space-size=64 --initial-old-space-size=1024"
    " --no-lazy-feedback-allocation --invocation-count-for-maglev=5000",
]
_START_SECONDS = 60


class Server:
    """`command` runs in `folder`, with a free port as its last argument."""

    def __init__(self, command: Sequence[str], env: Mapping[str, str], folder: Path) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._command, self._env, self.log = [*command, str(self.port)], env, folder / "log"
        self._last_output = ""

    def start(self) -> None:
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                self._command, cwd=self.log.parent, env={**os.environ, **self._env}, stdout=log, stderr=log
            )
        self.pid = self._process.pid
        deadline = time.monotonic() + _START_SECONDS
        while not _listens(self.port):
            if self._process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start:\n{self.output()}")
            time.sleep(0.05)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self.output()

    def output(self) -> str:
        """All that it has printed, also once it has stopped and its folder is gone."""
        if self.log.exists():
            self._last_output = self.log.read_text(encoding="utf-8", errors="replace")
        return self._last_output


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def serve(command: Sequence[str] = APP, env: Mapping[str, str] | None = None) -> Iterator[Server]:
    # With Rich, Streamlit prints an exception in a coloured box, in which "Traceback" is hard to find.
    plain = {"STREAMLIT_LOGGER_ENABLE_RICH": "false", "PYTHONUNBUFFERED": "1"}
    with tempfile.TemporaryDirectory() as folder:
        server = Server(command, {**plain, **(env or {})}, Path(folder))
        try:
            server.start()
            yield server
        finally:
            server.stop()


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**_LAUNCH)


@contextmanager
def chromium_with_cache() -> Iterator[BrowserContext]:
    """One profile, which keeps Streamlit's scripts compiled. A tab opens pages faster once it is used."""
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as profile:
        options: dict[str, Any] = _LAUNCH | {"args": [*_LAUNCH["args"], *_THRIFTY]}
        context = playwright.chromium.launch_persistent_context(profile, **options)
        yield context
        context.close()


def settle(page: Page) -> None:
    """Wait until the server has had nothing to do for a moment."""
    page.evaluate("delete window.quietSince")
    page.wait_for_function(
        """() => {
            const editors = [...document.querySelectorAll(".tp-editor")];
            const busy = window.answerIsDue
                || !document.querySelector("[data-test-script-state=notRunning]")
                || document.querySelector("[data-testid=stSkeleton]")
                || editors.some((root) => !(root.editor?.revision >= 0));
            window.quietSince = busy ? undefined : (window.quietSince ?? Date.now());
            return Date.now() - window.quietSince > 350;
        }""",
        polling=50,
        timeout=120_000,
    )


def paste(page: Page, text: str) -> None:
    """Put a long text in the editor at once, with the caret at its end."""
    page.get_by_test_id("editor").first.evaluate(
        "(area, text) => { area.focus(); area.value = text; area.dispatchEvent(new Event('input')) }", text
    )
