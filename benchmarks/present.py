"""A key through a long figure, in Present and outside it: `python -m benchmarks.present`."""

import statistics

from playwright.sync_api import Page, expect

from benchmarks.visitors import print_row
from scripts.harness import chromium, serve, settle

COURSE = b"# Merges\n## BPE\n![](/algorithms?tab=bpe&corpus=en)\n"
TARGET = 3
KEYS = 15
# All the time in which the tab is busy after a key, since fitting the type comes after a delay.
_CLOCK = """() => {
    window.busy = new Promise((resolve) => addEventListener("keydown", async ({ timeStamp }) => {
        const frame = () => new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
        await frame();
        let total = performance.now() - timeStamp;
        for (const end = performance.now() + 400; performance.now() < end; ) {
            const before = performance.now();
            await frame();
            total += Math.max(performance.now() - before - 20, 0);
        }
        resolve(total);
    }, { capture: true, once: true }));
}"""


def median_ms(page: Page, key: str) -> float:
    times: list[float] = []
    step = page.locator(".tp-stepper output")
    while len(times) < KEYS:
        before = step.inner_text()
        page.evaluate(_CLOCK)
        page.keyboard.press(key)
        busy = page.evaluate("window.busy")
        if step.inner_text() != before:  # another press has only scrolled
            times.append(busy)
    return float(statistics.median(times))


def main() -> None:
    with serve() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{server.url}/lessons")
        page.get_by_role("button", name="Your own course").click(timeout=120_000)
        settle(page)
        page.locator("input[type=file]").set_input_files(
            {"name": "a.md", "mimeType": "text/plain", "buffer": COURSE}
        )
        expect(page.locator(".tp-stepper")).to_be_visible(timeout=120_000)
        page.keyboard.press("Escape")
        settle(page)
        page.get_by_role("button", name="Forward").focus()
        outside = median_ms(page, "Enter")
        page.get_by_text("Present", exact=True).click()
        expect(page.get_by_test_id("slide")).to_be_visible()
        settle(page)
        inside = median_ms(page, "PageDown")
    print_row("Outside Present", "In Present", "Ratio", "Target")
    print_row(f"{outside:.0f} ms", f"{inside:.0f} ms", f"{inside / outside:.2f}", TARGET)


if __name__ == "__main__":
    main()
