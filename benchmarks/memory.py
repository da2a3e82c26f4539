"""The server's memory through 1,000 edits on Explore: `python -m benchmarks.memory`."""

import psutil

from benchmarks.keystroke import CLOCK, open_with
from benchmarks.texts import prose
from scripts.harness import chromium, serve, settle

EDITS = 1_000


def main() -> None:
    text = prose("en", 5_000) + prose("zh-Hans", 5_000)
    with chromium() as browser, serve() as server:
        page, process = open_with(browser, server.url, text), psutil.Process(server.pid)
        print("| Edits | Resident memory |\n|--:|--:|")
        for edit in range(EDITS + 1):
            if edit % 250 == 0:
                print(f"| {edit:,} | {process.memory_info().rss / 1e6:.0f} MB |", flush=True)
            page.evaluate(CLOCK, ["x", f"{len(text) + edit + 1:,}"])
            page.keyboard.press("x")
            page.evaluate("window.painted")
            if edit % 20 == 0:
                settle(page)  # a pause, after which the whole page reruns
        print("torch loaded:", any("libtorch" in mapped.path for mapped in process.memory_maps()))


if __name__ == "__main__":
    main()
