import json
import re
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import psutil
import pytest
from huggingface_hub import hf_hub_download
from playwright.sync_api import expect

from scripts import harness
from scripts.harness import settle
from tests.browser.actions import choose, download, expect_count

PICKER = "Tokenizer: pick one"


def test_share_link_brings_back_text_tokenizer_and_switches(visit):
    text = "a&b=c #d+e 爱\n*x* :smile: <b>"
    page = visit(text=text)
    choose(page, PICKER, "BERT cased")
    expect_count(page, text, "bert-base-cased")
    page.get_by_role("radio", name="Pieces").click()
    settle(page)
    page.get_by_role("button", name="Options").click()
    page.get_by_text("Add special tokens").click()
    expect(page.get_by_test_id("token-view")).not_to_contain_text("[CLS]")
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Share").click()
    query = dict(parse_qsl(urlsplit(page.get_by_test_id("stCode").inner_text()).query))
    assert query == {
        "tokenizer": "bert-base-cased",
        "text": text,
        "show": "pieces",
        "special_tokens": "0",
        "lang": "en",
    }
    other = visit(**query)
    expect(other.get_by_test_id("editor")).to_have_value(text)
    assert other.get_by_test_id("token-view").inner_html() == page.get_by_test_id("token-view").inner_html()


def test_findings_and_downloads_follow_the_typing(visit):
    page = visit(text="tea", tokenizer="bert-base-uncased")
    expect(page.get_by_test_id("findings")).to_contain_text("back exactly")
    page.get_by_test_id("editor").fill("Tea=爱")
    expect(page.get_by_test_id("findings")).to_contain_text("Tea → tea")
    settle(page)
    assert json.loads(download(page, "Download JSON"))["pieces"] == ["[CLS]", "tea", "=", "[UNK]", "[SEP]"]
    assert "2,'=,'=,1027" in download(page, "Download CSV").decode()


def test_decode_cost_and_python_tabs(visit):
    page = visit(text="Hi 爱")
    page.get_by_role("tab", name="Decode").click()
    pasted = page.get_by_label("Paste IDs or pieces")
    pasted.fill("ä½łå¥½")
    expect(page.get_by_test_id("decoded")).to_have_text("你好")
    pasted.fill("1，60000")
    expect(page.get_by_test_id("stAlert")).to_contain_text("ID 60000")

    page.get_by_role("tab", name="Cost").click()
    expect(page.get_by_text("4 of 1,024 tokens")).to_be_visible()
    page.get_by_label("Price per million tokens").fill("2.5")
    page.keyboard.press("Enter")
    expect(page.get_by_text("This text costs 0.00001; sent 1,000 times, 0.01.")).to_be_visible()

    page.get_by_role("tab", name="Python").click()
    expect(page.get_by_test_id("stCode")).to_contain_text("text = 'Hi 爱'")


@pytest.mark.parametrize(
    ("locale", "query", "title"),
    [
        ("zh-CN", {}, "个词元"),
        ("zh-HK", {}, "個詞元"),
        ("fr-FR", {}, "tokens"),
        ("zh-CN", {"lang": "en"}, "tokens"),
    ],
)
def test_language_comes_from_the_link_or_else_the_browser(visit, locale, query, title):
    expect(visit(locale=locale, **query).locator(".tp-headline")).to_contain_text(title)


def test_language_switch_keeps_the_text_and_tokenizer(visit):
    page = visit(tokenizer="word")
    page.get_by_test_id("editor").fill("今天天气很好")
    page.get_by_role("combobox", name="Language").click()
    page.get_by_role("option", name="繁體中文").click()
    expect(page.locator(".tp-headline")).to_have_text("3 個詞元")
    expect(page).to_have_url(re.compile("lang=zh-Hant"))
    page.get_by_test_id("editor").press("End")
    page.keyboard.type("!")
    expect(page.locator(".tp-headline")).to_have_text("4 個詞元")


def test_failed_and_slow_downloads_leave_the_app_usable(visit, hub):
    file = Path(hf_hub_download("google-bert/bert-base-uncased", "tokenizer.json"))
    hub.repos["some/bert"] = {"tokenizer.json": file.read_bytes()}
    hub.status = 503
    with harness.serve(env=hub.env) as cold:
        page = visit(at=cold, text="tea time")
        expect(page.get_by_test_id("stAlert")).to_contain_text("HTTP 503")
        expect(page.get_by_test_id("editor")).to_have_value("tea time")
        page.get_by_role("button", name="Use the word splitter").click()
        expect(page.get_by_test_id("token-count")).to_have_text("2")
        expect(page.get_by_text("no model uses them")).to_be_visible()

        hub.status = None
        hub.requests.clear()
        linked = visit(at=cold, tokenizer="some/bert")
        expect(linked.get_by_role("button", name="Load it from the Hub")).to_be_visible()
        assert hub.requests == []

        hub.may_finish.clear()
        choose(page, PICKER, "some/bert")
        expect(page.get_by_test_id("stProgress")).to_contain_text("Downloading")
        hub.may_finish.set()
        expect_count(page, "tea time", "bert-base-uncased")


def test_catalog_only_refuses_other_names(visit, hub):
    with harness.serve(env=hub.env | {"TOKENPRISM_CATALOG_ONLY": "1"}) as cold:
        page = visit("explore", at=cold, tokenizer="some/bert")
        expect(page.get_by_test_id("stAlert")).to_contain_text("only its catalogue")
        assert hub.requests == []


def test_explore_never_loads_torch(visit):
    with harness.serve() as cold:
        expect_count(visit(at=cold, text="Hi 爱"), "Hi 爱")
        libraries = " ".join(mapped.path for mapped in psutil.Process(cold.pid).memory_maps())
    assert "tokenizers" in libraries
    assert "libtorch" not in libraries
