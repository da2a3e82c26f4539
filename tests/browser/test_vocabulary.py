import re

from playwright.sync_api import expect

from tests.browser.actions import download, go_to


def test_vocabulary_is_searched_a_page_at_a_time_and_has_its_other_tabs(visit):
    page = visit("vocabulary", text="你好")
    rows = page.get_by_test_id("entries").locator("tbody tr")
    expect(rows).to_contain_text(["你好"])
    page.get_by_label("Text, piece or ID").fill("")
    expect(page.get_by_text("250,002 of 250,002")).to_be_visible()
    expect(rows).to_have_count(25)
    for tab, test_id, text in (
        ("Composition", "gb2312", "One token"),
        ("Overlap", "overlap", "Only in GPT-2"),
        ("Special tokens", "special", "between the two of a pair"),
    ):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_test_id(test_id)).to_contain_text(text)


def test_text_in_no_entry_is_drawn_as_its_tokens(visit):
    page = visit("vocabulary", tokenizer="gpt2", text="你")
    expect(page.locator(".tp-view")).to_contain_text(re.compile(r"你\s*E4\sBD\s*A0"))


def test_what_changed_opens_on_what_was_built_lists_all_and_names_one_that_is_gone(visit):
    page = visit("build", tab="extend", tokens="龙井茶", series_from="<x0>", series_to="<x149>")
    page.get_by_role("button", name="Keep this tokenizer").click()
    expect(page.get_by_text("is ready")).to_be_visible()
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_text("Whoever opens this link will lack")).to_contain_text("uncased-edited")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="What changed").click()
    changes = page.get_by_test_id("diff")
    expect(changes).to_contain_text("bert-base-uncased → bert-base-uncased-edited")
    page.get_by_role("button", name="Page 2").click()
    expect(changes).to_contain_text(re.compile("<x149>.*101 to 151 of 151", re.S))
    assert len(download(page, "All changed entries").splitlines()) == 1 + 151

    page.go_back()
    page.get_by_role("textbox", name="New tokens").fill("普洱茶")
    expect(page.get_by_text("is ready")).to_have_count(0)
    page.get_by_role("button", name="✕").click()
    page.get_by_test_id("stPopoverBody").get_by_role("button").click()
    expect(page.get_by_role("button", name="✕")).to_have_count(0)
    go_to(page, "Vocabulary")
    expect(page.get_by_test_id("stAlert")).to_contain_text("You do not have bert-base-uncased-edited")
    expect(changes).to_have_count(0)
