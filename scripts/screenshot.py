"""Take the README's picture again: `python -m scripts.screenshot`."""

from pathlib import Path

from scripts.harness import chromium, serve, settle

if __name__ == "__main__":
    with chromium() as browser, serve() as server:
        page = browser.new_page(viewport={"width": 1280, "height": 640})
        page.goto(server.url)
        page.locator(".tp-partial").first.hover()
        settle(page)
        page.screenshot(path=Path(__file__).parent.parent / "docs" / "explore.png")
