import re

from playwright.sync_api import expect

from scripts.harness import settle
from tests.browser.actions import choose


def test_clicked_word_is_followed_through_the_stages_and_merges(visit):
    page = visit(text="Hi the 爱")
    page.get_by_test_id("token-view").get_by_text("爱").click()
    expect(page.get_by_test_id("byte-table")).to_contain_text(re.compile(r"E7\s*88\s*B1.*13328", re.S))
    page.get_by_test_id("stages").get_by_role("button", name="Ġthe").click()
    standing = page.get_by_test_id("merge-tree").locator(".tp-standing bdi")
    expect(standing).to_have_text(["Ġthe"])
    page.get_by_role("button", name="Back").click()
    expect(standing).to_have_text(["Ġt", "he"])


def test_each_algorithm_shows_its_own_steps_and_a_rule_shows_none(visit):
    page = visit(text="iPhone", tokenizer="bert-base-chinese")
    page.get_by_role("tab", name="Why this split").click()
    expect(page.get_by_text("Not even ##P is in the vocabulary")).to_be_visible()
    choose(page, "Tokenizer: pick one", "T5")
    expect(page.get_by_test_id("lattice").locator(".tp-standing bdi")).to_have_text(["▁iPhone"])
    expect(page.get_by_test_id("paths")).to_have_count(2)
    choose(page, "Tokenizer: pick one", "byte")
    expect(page.get_by_test_id("stAlert")).to_contain_text("no steps to replay")


def test_training_steps_plays_and_pauses(visit):
    page = visit("algorithms")
    page.get_by_role("button", name="Forward").click()
    expect(page.get_by_text("Symbols in use fell from 12 to 11")).to_be_visible()
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_text("Merge 4 makes wi")).to_be_visible()
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    settle(page)
    stopped = page.get_by_test_id("corpus").inner_text()
    page.wait_for_timeout(1_500)
    assert page.get_by_test_id("corpus").inner_text() == stopped


def test_own_corpus_trains_in_every_tab(visit):
    page = visit("algorithms", text="茶叶 茶叶 茶杯 <b>")
    expect(page.get_by_text("Merge 1 makes 茶叶")).to_be_visible()
    page.get_by_role("textbox", name="Split a new word").fill("茶叶水")
    expect(page.get_by_test_id("splits").locator("tr").first).to_contain_text("茶叶[UNK]</w>")
    for tab, test_id in (
        ("WordPiece", "candidates"),
        ("Unigram", "round"),
        ("Five methods", "stPlotlyChart"),
    ):
        page.get_by_role("tab", name=tab).click()
        settle(page)
        expect(page.get_by_role("tab", name=tab)).to_have_attribute("aria-selected", "true")
        expect(page.get_by_test_id(test_id).first).to_be_visible()
