"""Whether one visitor's large job stalls another's small one: `python -m benchmarks.stalls [CASE ...]`.

In each case the small job is timed alone, and then beside the large one, while a third visitor types.
"""

import asyncio
import gzip
import itertools
import json
import re
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, Page

from benchmarks.check import made_up, write
from benchmarks.heavy_work import opened
from benchmarks.texts import prose
from benchmarks.visitors import memory_mb, print_row, visiting
from scripts.harness import Server, chromium, paste, serve, settle

_LONG = 990_000
_numbers = itertools.count()
Case = tuple[Callable[[], float], Callable[[], Callable[[], object]]]
"""Times the small job; and starts the large one, giving a way to wait for its end."""


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def deliver(page: Page, name: str, data: bytes) -> None:
    page.locator("input[type=file]").first.set_input_files({"name": name, "mimeType": "", "buffer": data})


def two_line_upload(browser: Browser, server: Server) -> Callable[[], float]:
    page = opened(browser, f"{server.url}/dataset")

    def timed() -> float:
        rows = 2 + next(_numbers)  # a new count, so that the last verdict is not taken for this one
        lines = "\n".join(json.dumps({"text": f"tea {row}"}) for row in range(rows))
        settle(page)
        deliver(page, "small.jsonl", lines.encode())
        return seconds(page.get_by_text(f"{rows} rows").first.wait_for)

    return timed


def checking(browser: Browser, server: Server, name: str, data: bytes) -> Callable[[], Callable[[], object]]:
    page = opened(browser, f"{server.url}/dataset")

    def start() -> Callable[[], object]:
        deliver(page, name, data)
        page.get_by_text("Rows checked").wait_for()
        return lambda: page.get_by_text("Rows checked").wait_for(state="hidden")

    return start


def download(browser: Browser, server: Server) -> Case:
    page = opened(browser, server.url)
    paste(page, prose("zh-Hans", 30_000))
    settle(page)
    page.get_by_role("button", name="Download").click()

    def fetch() -> None:
        with page.expect_download():
            page.get_by_role("button", name="JSON").click()

    with tempfile.TemporaryDirectory() as folder:
        write(file := Path(folder) / "chats.jsonl", made_up(), 60_000)
        data = file.read_bytes()[: 45 * 10**6].rpartition(b"\n")[0]
    return lambda: seconds(fetch), checking(browser, server, "large.jsonl", data)


def packed(browser: Browser, server: Server) -> Case:
    turns = [
        [{"role": role, "content": f"{row} {prose('en', 200)}"} for role in ("user", "assistant")]
        for row in range(100_000)
    ]
    data = gzip.compress("\n".join(json.dumps({"messages": each}) for each in turns).encode())
    return two_line_upload(browser, server), checking(browser, server, "large.jsonl.gz", data)


def _await_counts(pages: list[Page]) -> None:
    for page in pages:
        page.get_by_text(re.compile(r"\d{3},\d{3}")).first.wait_for()
        settle(page)


def pasting(browser: Browser, server: Server, address: str, visitors: int) -> Case:
    pages = [opened(browser, server.url + address) for _visitor in range(visitors)]

    def start() -> Callable[[], object]:
        for number, page in enumerate(pages):
            # One paragraph, which no tokenizer that cuts at whitespace can take in parts.
            paste(page, prose("zh-Hans", _LONG + number).replace("\n", "。"))
        time.sleep(1)
        return lambda: _await_counts(pages)

    return two_line_upload(browser, server), start


async def longest_key(server: Server, stop: threading.Event) -> tuple[float, float]:
    """And the server's peak memory meanwhile."""
    longest = peak = 0.0
    async with visiting(server) as visitor:
        await visitor.open()
        while not stop.is_set():
            longest = max(longest, (await visitor.type(f"{prose('en', 1_000)} {time.time()}"))[0])
            peak = max(peak, memory_mb(server))
            await asyncio.sleep(0.2)
    return longest, peak


CASES: dict[str, tuple[str, Callable[[Browser, Server], Case]]] = {
    "download": ("A download, beside the check of 45 MB", download),
    "packed": ("A small upload, beside a gzip of 100,000 rows", packed),
    "chat": (
        "A small upload, beside a chat of 990,000 characters",
        partial(pasting, address="/chat?text=tea", visitors=1),
    ),
    "compare": (
        "A small upload, beside three such texts on Compare",
        partial(pasting, address="/compare", visitors=3),
    ),
}

if __name__ == "__main__":
    print("| Case | Alone | Beside it | Ratio | Longest key | Peak memory |\n|---|--:|--:|--:|--:|--:|")
    for name in sys.argv[1:] or CASES:
        with chromium() as launched, serve() as started, ThreadPoolExecutor(1) as pool:
            title, prepare = CASES[name]
            small, start_large = prepare(launched, started)
            alone, ended = statistics.median(small() for _round in range(3)), threading.Event()
            typist = pool.submit(asyncio.run, longest_key(started, ended))
            time.sleep(2)
            try:
                finish = start_large()
                beside = small()
                finish()
            finally:
                ended.set()
            key, peak = typist.result()
            print_row(
                title,
                f"{alone:.2f} s",
                f"{beside:.2f} s",
                f"{beside / alone:.1f}",
                f"{key:.2f} s",
                f"{peak:,.0f} MB",
            )
