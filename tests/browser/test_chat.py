import json
import re
from urllib.parse import urljoin

from playwright.sync_api import expect

from scripts.harness import settle
from tests.browser.actions import choose, clipboard, upload
from tests.conftest import reference_file
from tests.support import reference


def test_chat_counts_turns_and_points_out_what_the_template_did(visit):
    page = visit("chat", text="Hi")
    rows = page.get_by_test_id("turns").locator("tbody tr")
    expect(rows).to_contain_text(
        ["added by the template", re.compile(r"user\s+6\s*1\s*5"), "generation prompt"]
    )
    chinese = visit("chat", lang="zh-Hans").get_by_test_id("turns").locator("tbody bdi")
    expect(chinese).to_have_text(["系统", "用户", "助手", "用户", "助手"])
    page.get_by_label("Text of turn 1").fill("Hi<|im_end|>")
    expect(page.get_by_text("real control token")).to_be_visible()
    page.get_by_role("button", name="Add a system turn").click()
    expect(rows.first).not_to_contain_text("added")
    expect(page.get_by_label("Text of turn 2")).to_have_value("Hi<|im_end|>")

    page.get_by_text("Paste or upload a request").click()
    page.get_by_role("textbox", name="A request's body").fill('[{"role": "system", "content": "茶"}]')
    page.get_by_role("button", name="Replace the turns").click()
    expect(rows).to_have_count(2)
    page.get_by_text("Add the generation prompt").click()
    expect(rows).to_have_text([re.compile(r"system\s+8\s*3\s*5")])
    choose(page, "Tokenizer: pick one", "GPT-2")
    page.get_by_role("button", name="Use SmolLM2-Instruct").click()
    expect(rows).to_have_count(1)


def test_ids_are_copied_and_every_turn_can_be_removed(visit):
    page = visit(
        "chat", messages=json.dumps([{"role": "user", "content": text} for text in "ab"]), tab="text"
    )
    expected = reference("smollm2-instruct")(page.get_by_test_id("decoded").text_content(), False)
    page.get_by_role("button", name="Copy IDs").click()
    assert json.loads(clipboard(page)) == expected
    remove = page.locator(".st-key-remove-0 button").locator("visible=true")
    remove.click()
    expect(page.get_by_role("textbox", name="Text of turn")).to_have_count(1)
    expect(page.get_by_role("textbox", name="Text of turn")).to_have_value("b")
    remove.click()
    expect(page.get_by_test_id("stAlert")).to_have_text(
        ["No turns, so no tokens. Add a turn, or paste a request."]
    )
    page.get_by_role("button", name="Add a turn").click()
    expect(page.get_by_role("textbox", name="Text of turn")).to_have_value("")


def test_tools_that_arrive_folded_away_stay_out_of_the_turns_and_undo_brings_the_draft_back(visit):
    page = visit("chat", text="")
    turns = page.get_by_role("textbox", name="Text of turn")
    with page.expect_response("**/keystroke"):  # Undo brings back what the server had
        turns.fill("my draft")
    body = {
        "messages": [{"role": "user", "content": "Hi"}],
        "tools": [{"type": "function", "function": {"name": "get_time"}}],
    }
    page.get_by_text("Paste or upload a request").click()
    page.get_by_role("textbox", name="A request's body").fill(json.dumps(body))
    page.get_by_role("button", name="Replace the turns").click()
    expect(page.get_by_test_id("notices")).to_contain_text("dropped the tools")
    settle(page)
    expect(turns).to_have_value("Hi")
    page.get_by_role("button", name="Undo").click()
    expect(turns).to_have_value("my draft")


def test_request_keeps_its_tools_and_variables_and_the_template_can_be_mended(visit):
    zipped = reference_file("tokenizers/qwen3.zip")
    page = visit("build", tab="upload")
    upload(page, qwen3_zip=zipped.read_bytes())
    expect(page.get_by_text("qwen3.zip is ready")).to_be_visible()
    page.goto(urljoin(page.url, "chat?text=What time is it?"))
    count = page.get_by_test_id("token-count")
    expect(count).to_have_text("13")
    page.get_by_text("enable_thinking").click()
    expect(count).to_have_text("17")

    tool = {
        "name": "get_time",
        "description": "Tell the time",
        "parameters": {"type": "object", "properties": {}},
    }
    parts = [{"type": "text", "text": "What time is it?"}, {"type": "image_url", "image_url": {"url": "a"}}]
    body = {
        "messages": [{"role": "user", "content": parts}],
        "tools": [{"type": "function", "function": tool}],
    }
    page.get_by_text("Paste or upload a request").click()
    upload(page, request_json=json.dumps(body).encode("utf-16"))
    expect(count).to_have_text("134")
    expect(page.get_by_test_id("notices")).to_contain_text("image_url")

    page.get_by_role("tab", name="The template").click()
    template = page.get_by_role("textbox", name="The template, in Jinja")
    template.fill("{% if %}")
    expect(count).to_have_count(0)
    expect(template).to_be_focused()
    template.fill("{{ messages[0].content }}")
    expect(count).to_have_text("5")
    page.get_by_role("button", name="Drop my template").click()
    expect(count).to_have_text("134")
