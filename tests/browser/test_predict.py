import re

from playwright.sync_api import expect

from scripts.harness import settle


def test_a_click_appends_an_id_and_typing_starts_anew(visit):
    page = visit("predict", text="Once upon a ")
    view = page.get_by_test_id("next-tokens")
    expect(view.get_by_test_id("healing")).to_contain_text(re.compile(r"·time\s+0\.992"), timeout=60_000)
    view.get_by_role("button", name="vern", exact=True).click()
    expect(view.locator("tbody th").first).to_have_text("acular")
    page.get_by_role("textbox", name="Prompt").fill("The link is http")
    expect(view.locator("tbody th").first).to_have_text("://")
    expect(page.get_by_role("button", name="Remove the last token")).to_be_disabled()


def test_double_click_appends_once_and_the_second_prompt_follows_after_an_example(visit):
    page = visit("predict")
    view, prompts = page.get_by_test_id("next-tokens"), page.get_by_test_id("editor")
    page.get_by_text("A cut URL").click()
    expect(page.locator(".tp-say code")).to_have_text(["://", "·//"])
    expect(view.locator("tbody tr:first-child th")).to_have_text(["://", "·//"])
    page.get_by_text("Trailing space").click()
    expect(view.get_by_role("button", name="U+00A0", exact=True)).to_be_visible()
    view.get_by_role("button", name="·time", exact=True).dblclick(delay=200)
    settle(page)
    expect(view.locator(".tp-chip.tp-appended")).to_have_count(1)
    prompts.first.fill("Green tea")
    expect(prompts.last).to_have_value("Green tea ")
