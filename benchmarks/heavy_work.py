"""What heavy work costs the others: `python -m benchmarks.heavy_work [beside] [leaving]`.

`beside`: one visitor types while a second trains a tokenizer and a third checks a data set. Each is begun
again whenever it ends, or reaches its memory limit. `leaving`: four visitors bring the longest text, download
its tokens, and go.
"""

import asyncio
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from playwright.sync_api import Browser, Page, expect

from benchmarks.check import made_up, write
from benchmarks.texts import prose
from benchmarks.visitors import Typing, memory_mb, p95, print_row, typing, with_peak_memory
from components.shell.housekeeping import ROUND_SECONDS
from components.shell.streamlit_dom.sessions import GRACE_SECONDS
from scripts.harness import Server, chromium, paste, serve, settle
from tokenprism.text.limits import MAX_CHARACTERS

_CHATS, _CORPUS_LINES = 50_000, 100_000
_EDITS = 60
_PATIENCE_MS = 600_000


def opened(browser: Browser, url: str) -> Page:
    page = browser.new_page(reduced_motion="reduce")
    page.set_default_timeout(_PATIENCE_MS)
    page.goto(url)
    page.get_by_role("heading", level=1).wait_for()
    settle(page)
    return page


def write_corpus(file: Path) -> None:
    """Sentences that do not repeat, since a trainer's work grows with the number of different words."""
    draw, characters = random.Random(0), prose("zh-Hans", 2_000).replace("\n", "")
    lines = ("".join(draw.choices(characters, k=60)) for _ in range(_CORPUS_LINES))
    file.write_text("\n".join(lines), encoding="utf-8")


def typed(server: Server, seconds: int) -> tuple[Typing, float]:
    """On a thread of its own, because Playwright has this one's event loop."""
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(asyncio.run, with_peak_memory(server, typing(server, 1, seconds))).result()


def beside(browser: Browser, server: Server) -> None:
    with tempfile.TemporaryDirectory() as folder:
        write(chats := Path(folder) / "chats.jsonl", made_up(), _CHATS)
        write_corpus(corpus := Path(folder) / "corpus.txt")
        trainer = opened(browser, f"{server.url}/build?corpus=file&vocab_size=30000")
        checker = opened(browser, f"{server.url}/dataset")
        trainer.locator("input[type=file]").set_input_files(corpus)
        expect(train := trainer.get_by_role("button", name="Train", exact=True)).to_be_enabled(
            timeout=_PATIENCE_MS
        )
        settle(trainer)
        alone, _peak = typed(server, 20)
        stops = [
            page.get_by_test_id("stMain").get_by_role("button", name="Stop", exact=True)
            for page in (trainer, checker)
        ]
        busy, peak, trainings = Typing(), 0.0, 0
        while len(busy.times) < _EDITS:
            if not stops[1].is_visible():
                settle(checker)
                checker.locator("input[type=file]").set_input_files(chats)
                checker.get_by_text("Rows checked").wait_for()
            if not stops[0].is_visible():
                train.click()
                stops[0].wait_for()
                trainings += 1
            some, most = typed(server, 3)
            peak = max(peak, most)
            if all(stop.is_visible() for stop in stops):  # otherwise part of it was typed in peace
                busy = Typing(busy.times + some.times, busy.answers + some.answers, busy.reruns + some.reruns)
    lone, slow = statistics.median(alone.times), p95(busy.times)
    print("| Figure | Value |\n|---|--:|")
    print_row("Edits while both were at work, and trainings begun", f"{len(busy.times)}, {trainings}")
    print_row("Errors, and answers with other IDs", busy.errors + busy.wrong)
    print_row("Alone: median", f"{1e3 * lone:.0f} ms")
    print_row("Beside them: median", f"{1e3 * statistics.median(busy.times):.0f} ms")
    print_row("Beside them: 95th percentile", f"{1e3 * slow:.0f} ms, {slow / lone:.1f} times the lone median")
    print_row("Peak memory", f"{peak:,.0f} MB")


def leaving(browser: Browser, server: Server) -> None:
    def visit(text: str) -> tuple[Page, int]:
        page = opened(browser, server.url)
        paste(page, text)
        expect(page.get_by_test_id("character-count")).to_have_text(f"{len(text):,}", timeout=_PATIENCE_MS)
        settle(page)
        page.get_by_role("button", name="Download").click()
        with page.expect_download() as started:
            page.get_by_role("button", name="JSON").click()
        return page, Path(started.value.path()).stat().st_size

    visit(prose("zh-Hans", 1_000))[0].close()
    before = memory_mb(server)
    visits = [visit(prose(language, MAX_CHARACTERS)) for language in ("en", "zh-Hans", "zh-Hant", "ja")]
    during = memory_mb(server)
    for page, _size in visits:
        page.close()
    time.sleep(wait := GRACE_SECONDS + ROUND_SECONDS + 5)
    after = memory_mb(server)
    print("| Figure | Value |\n|---|--:|")
    print_row("Before", f"{before:,.0f} MB")
    print_row("While all four are there", f"{during:,.0f} MB")
    print_row(f"{wait} s after they have gone", f"{after:,.0f} MB, {after / before:.2f} times that before")
    print_row("The largest JSON download", f"{max(size for _page, size in visits) / 1e6:,.0f} MB")


if __name__ == "__main__":
    scenarios = {"beside": beside, "leaving": leaving}
    for name in sys.argv[1:] or scenarios:
        with chromium() as launched, serve() as started:
            scenarios[name](launched, started)
        print()
