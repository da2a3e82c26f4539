import re

from playwright.sync_api import expect

from scripts import harness
from scripts.harness import paste, settle
from tests.browser.actions import choose, select, upload
from tests.small_models import chinese_classifier, files_of


def test_batch_shows_shape_cut_text_and_ragged_rows(visit):
    page = visit("batch", text="one two three four five six seven\n<b>")
    expect(page.get_by_text("shape [2, 9], of which 22.2% is padding")).to_be_visible()
    expect(page.locator(".tp-grid-row").last.locator(".tp-role-3")).to_have_count(4)
    select(page, "Truncation", "Longer text first")
    expect(page.get_by_test_id("cut-text").locator("del")).to_have_text("seven")
    expect(page.get_by_test_id("stCode").first).to_contain_text("tensor([[ 101, 2028")
    select(page, "Padding", "None")
    expect(page.get_by_test_id("stAlert")).to_contain_text("5 to 8 tokens, so they make no tensor")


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
    grid.evaluate("box => box.scrollTo(box.scrollWidth, box.scrollHeight)")
    expect(page.locator(".tp-grid-row").last).to_contain_text(re.compile(r"Row 63.*63\d+10\[SEP\]102"))
    assert grid.locator(".tp-grid-token").count() < 500


def test_pairs_come_from_two_columns_of_a_file(visit):
    page = visit("batch")
    page.get_by_role("radio", name="From a file").click()
    upload(page, a_tsv=b"text\tanswer\nis it tea\tyes\nmilk\tno\n")
    settle(page)
    select(page, "Second texts", "answer")
    expect(page.locator(".tp-grid-row .tp-role-1")).to_contain_text(["yes", "no"])


def test_sentiment_shows_the_classroom_logits_and_its_experiments(visit):
    page = visit("sentiment", text="We are SI Dream Engineering Team.")
    expect(page.get_by_test_id("prediction")).to_contain_text(re.compile(r"-2\.9865.*3\.1730.*0\.9979", re.S))
    page.get_by_text("Enter rows of IDs instead").click()
    padded = page.get_by_test_id("mask-table").get_by_role("row", name="[200, 200, 0]")
    expect(padded.get_by_role("cell")).to_contain_text(
        ["[0.5803, -0.4125]"] * 2 + [re.compile(r"\[1.337[34], -1.2163\]")]
    )

    page.get_by_role("tab", name="Attention").click()
    expect(page.get_by_text("With the mask, padding gets 0% of the attention")).to_be_visible()
    expect(page.get_by_text(re.compile(r"Without it, padding gets \d+\.\d%"))).to_be_visible()
    page.get_by_role("tab", name="Which words mattered").click()
    expect(page.get_by_test_id("token-view").last).to_contain_text(re.compile(r"Dream[-+]\d\.\d\d"))
    page.get_by_role("tab", name="Embeddings").click()
    expect(page.get_by_test_id("neighbours").locator("tbody th").first).to_have_text("were")


def test_text_that_the_model_cannot_read_or_hold_is_flagged(visit):
    page = visit("sentiment", text="菜很好吃\n" + "tea " * 600)
    expect(page.get_by_test_id("stAlert")).to_contain_text(["never sees the last 90", "answer means little"])


def test_chinese_model_loads_by_its_own_name_and_others_only_after_a_click(visit, hub):
    hub.repos["uer/roberta-base-finetuned-dianping-chinese"] = files_of(chinese_classifier())
    with harness.serve(env=hub.env) as cold:
        page = visit("sentiment", at=cold, model="some/model", text="菜很好\n真差")
        expect(page.get_by_role("button", name="Download and load it")).to_be_visible()
        assert hub.requests == []
        select(page, "Model: pick one", "RoBERTa Dianping · Chinese restaurant reviews")
        expect(page.get_by_test_id("prediction").locator("td b")).to_have_text(["好评", "差评"])


def test_chat_counts_turns_and_points_out_what_the_template_did(visit):
    page = visit("chat", text="Hi")
    rows = page.get_by_test_id("turns").locator("tbody tr")
    expect(rows).to_contain_text(
        ["added by the template", re.compile(r"user\s+1\s+5\s+6"), "generation prompt"]
    )
    chinese = visit("chat", lang="zh-Hans").get_by_test_id("turns").locator("tbody bdi")
    expect(chinese).to_have_text(["系统", "用户", "助手", "用户", "助手"])
    page.get_by_label("Text of turn 1").fill("Hi<|im_end|>")
    expect(page.get_by_test_id("stAlert").last).to_contain_text("real control token")
    page.get_by_role("button", name="Add a system turn").click()
    expect(rows.first).not_to_contain_text("added")
    expect(page.get_by_label("Text of turn 2")).to_have_value("Hi<|im_end|>")

    page.get_by_text("Paste messages as JSON").click()
    page.get_by_role("textbox", name="Messages").fill('[{"role": "system", "content": "茶"}]')
    page.get_by_role("button", name="Replace the turns").click()
    page.get_by_text("Add the generation prompt").click()
    expect(rows).to_have_text([re.compile(r"system\s+3\s+5\s+8")])
    choose(page, "Tokenizer: pick one", "GPT-2")
    page.get_by_role("button", name="Use SmolLM2-Instruct").click()
    expect(rows).to_have_count(1)
