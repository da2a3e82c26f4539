import re

from playwright.sync_api import expect

from scripts.harness import paste, settle
from tests.browser.actions import select, upload
from tests.support import load
from tokenprism import batch
from tokenprism.features.batch.view import GRID_SCRIPT, grid_data, grid_html
from tokenprism.view.render import stylesheet


def test_batch_shows_shape_cut_text_and_ragged_rows(visit):
    page = visit("batch", text="one two three four five six seven\n<b>")
    expect(page.get_by_text("shape [2, 9], of which 22.2% is padding")).to_be_visible()
    expect(page.locator(".tp-grid-row").last.locator(".tp-role-3")).to_have_count(4)
    select(page, "Truncation", "Longest first")
    expect(page.get_by_test_id("cut-text").locator("del")).to_have_text("seven")
    expect(page.get_by_test_id("stCode").first).to_contain_text("tensor([[ 101, 2028")
    select(page, "Padding", "None")
    expect(page.get_by_test_id("notices")).to_contain_text("5 to 8 tokens, so they make no tensor")


def test_missing_pad_token_and_model_inputs_are_explained_with_a_way_on(visit):
    page = visit("batch", tokenizer="word", text="爱\ntea")
    expect(page.get_by_test_id("stAlert")).to_contain_text("has no model inputs")
    page.get_by_role("button", name="Use GPT-2").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("has no pad token")
    page.get_by_text("Pad with its end token,").click()
    expect(page.locator(".tp-grid-row .tp-role-3")).to_contain_text(["50256"])
    expect(page.locator(".tp-grid-row").first).to_contain_text("爱 B1")


def test_grid_of_64_rows_of_512_holds_only_what_is_in_sight(visit):
    page = visit("batch")
    paste(page, "\n".join(f"{'tea ' * 509}{row}" for row in range(64)))
    expect(page.get_by_text("shape [64, 512]")).to_be_visible()
    grid = page.get_by_test_id("batch-grid")
    expect(grid).to_contain_text("Row 3")  # the example has fewer
    grid.evaluate("box => box.scrollTo(box.scrollWidth, box.scrollHeight)")
    expect(page.locator(".tp-grid-row").last).to_contain_text(re.compile(r"Row 63.*63\d+1\[SEP\]102"))
    assert grid.locator(".tp-grid-token").count() < 500


def test_pairs_come_from_two_columns_of_a_file(visit):
    page = visit("batch")
    page.get_by_role("radio", name="File").click()
    upload(page, a_tsv=b"text\tanswer\nis it tea\tyes\nmilk\tno\n")
    settle(page)
    select(page, "Second texts", "answer")
    expect(page.locator(".tp-grid-row .tp-role-1")).to_contain_text(["yes", "no"])


def test_grid_is_drawn_without_streamlit(profile):
    tokenizer = load("bert-base-uncased")
    data = grid_data(batch(tokenizer, ["green tea", "tea"], padding=True), ["attention_mask"])
    with profile.new_page() as page:
        page.set_content(f"<style>{stylesheet()}</style>{grid_html()}")
        page.add_script_tag(path=GRID_SCRIPT)
        page.evaluate("data => new Grid(document.querySelector('.tp')).update(data)", data)
        expect(page.locator(".tp-grid-row").last.locator("bdi")).to_have_text(
            ["[CLS]", "tea", "[SEP]", "[PAD]"]
        )


def test_shorter_file_starts_from_its_own_first_row(visit):
    page = visit("batch", input="file")
    upload(page, long_txt=b"one\ntwo\nthree\nfour")
    page.get_by_role("spinbutton", name="From row").fill("4")
    page.keyboard.press("Enter")
    expect(page.locator(".tp-grid-row .tp-role-0")).to_have_text([re.compile("^four")])
    upload(page, short_txt=b"tea\nmilk")
    expect(page.locator(".tp-grid-row .tp-role-0")).to_contain_text(["tea", "milk"])


def test_unknown_text_is_warned_of_with_a_tokenizer_that_reads_it(visit):
    page = visit("batch", text="tea\n爱喝茶")
    expect(page.get_by_test_id("notices")).to_contain_text("does not know 100% of the characters in row 1")
    page.get_by_role("button", name="Use BERT Chinese").click()
    expect(page.locator(".tp-grid-row").last.locator(".tp-role-0")).to_contain_text(list("爱喝茶"))
    expect(page.get_by_test_id("notices")).to_have_count(0)


def test_selected_words_become_the_answer(visit):
    page = visit("batch")
    page.get_by_role("radio", name="Question and answer").click()
    expect(page.get_by_test_id("windows").locator("mark").first).to_contain_text("in a tin")
    settle(page)
    page.get_by_test_id("context").dblclick(position={"x": 45, "y": 12})
    expect(page.get_by_role("textbox", name="Answer", exact=True)).to_have_value("shop")
    expect(page.get_by_test_id("windows").locator("li").first).to_contain_text("start_positions 9")
