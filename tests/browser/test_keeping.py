"""What a visitor has brought outlasts a network cut and a restart. The walk has Back and reloads."""

import re
from typing import NamedTuple

import pytest
from playwright.sync_api import expect

from scripts import harness
from scripts.harness import settle
from tests.browser.actions import PICKER, VOCABULARY, choose, expect_count, go_to, select, upload


class Case(NamedTuple):
    link: dict
    """Where the visitor starts."""
    box: str
    """The label of what the visitor then types into."""
    shows: str
    """A pattern for the page once `{}` is typed there, and its options are as the link set them."""


# One page for each way in which text is typed: the live editor, a figure, a turn and a widget.
CASES = {
    "explore": Case(
        {"tokenizer": "word", "text": "linked", "tab": "python"}, "Your text", "WordBreaker.*text = '{}'"
    ),
    "lessons": Case({"lesson": "ids"}, "Text", "joins the pieces: “{}”"),
    "chat": Case({"text": "linked", "tab": "text"}, "Text of turn 1", r"user\s*{}<\|im_end"),
    "vocabulary": Case(
        {"tokenizer": "gpt2", "text": "linked", "order": "shortest"}, "Text, piece or ID", "Ġ{}"
    ),
}


@pytest.fixture(scope="module")
def second_server():
    with harness.serve() as started:
        yield started


@pytest.fixture
def spare(second_server, visits):
    """To a browser, a server that has never seen it is one that has restarted."""
    visits.watch(second_server)
    return second_server


def connection_is(page, state):
    connected = page.locator("[data-test-connection-state=CONNECTED]")
    expect(connected).to_have_count(int(state == "up"))


@pytest.mark.parametrize("stem", CASES)
def test_work_outlasts_back_a_reload_a_cut_and_a_restart(visit, network, server, spare, stem):
    case = CASES[stem]
    page = visit(stem, **case.link)
    box = page.get_by_role("textbox", name=case.box)
    has_editor = page.get_by_test_id("editor").count() > 0

    def expect_work(text):
        expect(box).to_have_value(text)
        pattern = case.shows.replace("{}", text)
        expect(page.get_by_test_id("stMain")).to_contain_text(re.compile(pattern, re.S))

    box.fill("tea")
    expect_work("tea")
    assert "linked" not in page.url

    other = "Compare"
    go_to(page, other)
    page.go_back()
    expect_work("tea")
    page.go_forward()
    expect(page.get_by_role("heading", level=1)).to_have_text(other)
    page.go_back()
    expect_work("tea")
    page.reload()
    expect_work("tea")
    settle(page)

    text = "tea"
    for target, typed in [(server, "milk"), (spare, "coffee")]:
        network.lead_to(None)
        connection_is(page, "down")
        if has_editor:
            box.fill(text := typed)
            expect(page.get_by_test_id("out-of-date").locator("visible=true")).to_have_count(1)
        network.lead_to(target)
        connection_is(page, "up")
        settle(page)
        expect_work(text)
        expect(page.locator(".tp-stale, .tp-behind")).to_have_count(0)


def test_reload_shows_no_example_first_and_keeps_the_language_and_present(visit):
    page = visit()
    select(page, "Language", "简体中文")
    page.get_by_text("演示", exact=True).click()
    settle(page)
    page.get_by_test_id("editor").fill("茶")
    frames = []
    page.once("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
    page.reload()  # at once, before the page has rerun for the text
    expect_count(page, "茶", "xlm-roberta-base")
    expect(page.get_by_role("heading", level=1)).to_have_text("探索")
    expect(page.get_by_role("switch", name="演示")).to_be_checked()
    assert frames
    assert not any(b"surprisingly" in frame for frame in frames)


def test_first_visit_runs_the_page_once(visit):
    page = visit()
    page.context.clear_cookies()
    sent = []
    page.once("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.reload()
    expect(page.get_by_test_id("token-view")).to_be_visible()
    settle(page)
    assert len(sent) == 1


def test_upload_and_own_tokenizer_outlast_a_reload_and_are_named_when_gone(visit, network, spare):
    page = visit("build", tab="upload")
    upload(page, vocab_txt=VOCABULARY)
    expect(page.get_by_text("vocab.txt is ready")).to_be_visible()
    go_to(page, "Compare")
    page.get_by_role("tab", name="A file of many texts").click()
    expect(page.get_by_text("Plain text with a text on each line")).to_be_visible()
    upload(page, mine_txt=b"secretword\nsecret")
    own = page.get_by_test_id("scores").get_by_role("row", name="vocab.txt")
    expect(own).to_contain_text(re.compile(r"vocab.txt\s*★? ?3\s"))
    page.reload()
    expect(own).to_contain_text(re.compile(r"vocab.txt\s*★? ?3\s"))

    network.lead_to(spare)
    expect(page.get_by_test_id("stAlert")).to_contain_text(["no longer has mine.txt"])
    go_to(page, "Explore")
    expect(page.get_by_test_id("stAlert")).to_contain_text(["no longer has your tokenizer vocab.txt"])
    expect(page.get_by_test_id("token-view")).to_have_count(0)


def test_reset_brings_the_example_and_undo_the_visitors_work(visit):
    page = visit(text="tea")
    choose(page, PICKER, "RoBERTa")
    expect_count(page, "tea", "roberta-base")
    page.get_by_role("button", name="Reset").click()
    expect_count(page, "Tokenizers cut 今天天气很好 into surprisingly small pieces.")
    settle(page)
    page.reload()
    page.get_by_role("button", name="Undo").click()
    expect_count(page, "tea", "roberta-base")
