import io
import re
from urllib.parse import parse_qsl, urlsplit
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from scripts import harness
from scripts.harness import settle
from tests.browser.actions import download, select
from tests.support import cli, load
from tokenprism.lessons import LESSONS


def shared(page):
    page.get_by_role("button", name="Share").click()
    link = page.get_by_test_id("stPopoverBody").get_by_test_id("stCode").inner_text()
    return dict(parse_qsl(urlsplit(link).query, keep_blank_values=True))


@pytest.mark.parametrize(
    ("path", "state", "shown"),
    [
        (
            "",
            {"text": "a the", "tab": "why", "token": "1", "step": "1", "tokenizer": "gpt2"},
            "Step 1: Ġ + t",
        ),
        ("compare", {"text": "茶", "tokenizer": "char,byte", "reference": "byte"}, "Cuts shared with Byte"),
        (
            "languages",
            {
                "tokenizer": "char,byte",
                "corpus": "typed",
                "table": '{"a": ["x"], "b": ["茶"]}',
                "cell": "byte",
            },
            "With Byte, b takes 3.00 times",
        ),
        (
            "batch",
            {
                "text": "a",
                "pairs": "b",
                "input": "pairs",
                "padding": "max_length",
                "max_length": "9",
                "padding_side": "left",
                "tokenizer": "roberta-base",
            },
            "shape [1, 9]",
        ),
        ("chat", {"messages": '[{"role":"system","content":"茶"}]', "generation_prompt": "0"}, "Tokens: 8,"),
        (
            "sentiment",
            {"text": "Fine.", "tab": "attention", "layer": "3", "head": "2"},
            "Without it, padding gets",
        ),
        ("algorithms", {"corpus": "classroom", "bpe_step": "4", "word": "wit"}, "Merge 4 makes wi"),
        (
            "vocabulary",
            {"tokenizer": "gpt2", "text": "", "scripts": "Hani", "order": "longest", "page": "2"},
            "50,257. Chinese characters",
        ),
        (
            "build",
            {"tab": "extend", "tokens": "<x>", "series_to": "<loc_1>", "template": "<x> $A"},
            "After: 30,525 entries",
        ),
        ("lessons", {"lesson": "unknown", "present": "1"}, "That is no saving"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.islower() else "",
)
def test_link_sets_a_pages_state_and_share_gives_it_back(visit, path, state, shown):
    page = visit(path, **state)
    expect(page.get_by_text(shown).first).to_be_visible()
    assert shared(page).items() >= state.items()


def test_share_link_is_copied_even_on_plain_http(visit):
    page = visit(text="茶")
    # As on any address but loopback, where a page has no `navigator.clipboard`.
    page.add_init_script("window.realClipboard = navigator.clipboard; delete Navigator.prototype.clipboard")
    page.reload()
    settle(page)
    page.get_by_role("button", name="Share").click()
    link = page.get_by_test_id("stPopoverBody").get_by_test_id("stCode")
    link.hover()
    page.get_by_test_id("stPopoverBody").get_by_role("button", name="Copy to clipboard").click()
    assert page.evaluate("realClipboard.readText()") == link.locator("code").inner_text()


def test_table_does_not_offer_streamlits_csv_which_leaves_formulas_live(visit):
    page = visit(text="=1+1")
    page.get_by_test_id("stDataFrame").hover()
    expect(page.get_by_role("button", name="Fullscreen")).to_be_visible()
    expect(page.get_by_role("button", name="CSV")).to_have_text([re.compile("Download CSV")])


def test_streamlits_own_words_follow_the_language_and_a_visitors_stay(visit):
    page = visit("languages", lang="zh-Hans", tokenizer="char", corpus="typed", table='{"No results": ["a"]}')
    expect(page.get_by_role("button", name="移除 No results")).to_have_count(1)
    page.get_by_role("combobox", name="分词器").fill("a/$&")
    expect(page.get_by_role("option")).to_have_text("添加：a/$&")
    page.keyboard.press("Tab")
    page.get_by_role("button", name="主菜单").click()
    expect(page.get_by_test_id("stMainMenuList")).to_contain_text("深色")
    page.keyboard.press("Escape")

    select(page, "语言", "繁體中文")
    expect(page.get_by_role("button", name="主選單")).to_be_visible()
    select(page, "語言", "English")
    expect(page.get_by_role("button", name="Main menu")).to_be_visible()
    expect(page.get_by_role("button", name="Remove No results")).to_have_count(1)


def test_state_too_long_for_a_link_is_said_to_be(visit):
    page = visit()
    harness.paste(page, "茶" * 4_000)
    expect(page.get_by_test_id("character-count")).to_have_text("4,000")
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("the limit is 32,000")


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("", {}),
        ("compare", {"tokenizer": "word,byte"}),
        ("batch", {"tokenizer": "bert-base-chinese"}),
        ("", {"tab": "why", "tokenizer": "o200k_base"}),
    ],
    ids=["tokens", "comparison", "batch", "merges"],
)
def test_view_is_saved_as_svg_png_and_html_with_its_chinese(visit, path, query):
    if "o200k_base" in query.values():
        load("o200k_base")
    page = visit(path, text="你好<&", **query)
    buttons = page.locator(".tp-save").last
    svg = ElementTree.fromstring(download(buttons, "SVG"))
    assert {element.tag.rpartition("}")[2] for element in svg.iter()} <= {
        "svg",
        "defs",
        "pattern",
        "rect",
        "line",
        "text",
    }
    assert {"你", "好"} <= set("".join(svg.itertext()))
    png = Image.open(io.BytesIO(download(buttons, "PNG")))
    assert png.size == (3 * int(svg.get("width")), 3 * int(svg.get("height")))
    assert len(png.getcolors(1 << 24)) > 50

    html = download(buttons, "HTML").decode()
    page.context.set_offline(True)
    page.set_content(html)
    expect(page.locator(".tp-picture")).to_contain_text("好")
    assert not re.search(r"<script|<link|url\(|@import", html)


def test_presenting_enlarges_the_type_and_folds_the_controls(visit):
    page = visit()
    height = page.locator(".tp-chip").first.bounding_box()["height"]
    page.get_by_text("Present", exact=True).click()
    expect(page.get_by_role("combobox", name="Tokenizer")).to_be_hidden()
    assert page.locator(".tp-chip").first.bounding_box()["height"] > 1.25 * height
    page.get_by_text("Controls", exact=True).click()
    expect(page.get_by_role("combobox", name="Tokenizer")).to_be_visible()


def test_after_download_every_lesson_and_its_page_work_with_the_network_off(visit, hub):
    cache = {name: hub.env[name] for name in ("HF_HOME", "HF_HUB_CACHE")}
    assert cli("download", env=cache).returncode == 0
    hub.status = 503
    with harness.serve(env=hub.env) as offline:
        page = visit("lessons", at=offline)
        for lesson in LESSONS.values():
            expect(page.get_by_role("heading", level=2)).to_have_text(lesson.question)
            expect(page.locator(".st-key-lesson-words .tp-say")).to_have_count(2, timeout=60_000)
            settle(page)
            link = page.get_by_role("link", name="Try it yourself")
            assert urlsplit(link.evaluate("link => link.href")).path == f"/{lesson.page}"
            link.click()
            expect(page.get_by_role("heading", level=1)).to_have_text(lesson.page.title())
            if lesson.texts:
                expect(page.get_by_test_id("editor").first).to_have_value("\n".join(lesson.texts))
            settle(page)
            expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
            page.go_back()
            expect(page.get_by_role("heading", level=2)).to_have_text(lesson.question)
            if lesson.name != "chat":
                page.get_by_role("button", name="Next lesson").click()
    assert hub.requests == []
