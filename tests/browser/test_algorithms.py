from playwright.sync_api import expect

from scripts.harness import settle


def test_training_steps_plays_and_pauses(visit):
    page = visit("algorithms")
    page.get_by_role("button", name="Forward").click()
    expect(page.get_by_text("11 different symbols, down from 12")).to_be_visible()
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
