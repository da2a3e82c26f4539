import re

from playwright.sync_api import expect

from scripts.harness import paste, settle
from tests.browser.actions import choose, download, expect_count, upload
from tokenprism import parallel

CHINESE = parallel.built_in()["zh-Hans"][:3]


def test_text_and_tokenizer_survive_a_change_of_page(visit):
    page = visit()
    choose(page, "Tokenizer: pick one", "RoBERTa")
    settle(page)
    page.get_by_test_id("editor").fill("green tea")
    page.get_by_role("link", name="Compare").click()
    expect(page.get_by_test_id("aligned-view")).to_be_visible()
    expect(page.get_by_test_id("editor")).to_have_value("green tea")
    page.get_by_test_id("editor").press("End")
    page.keyboard.type(" 茶")
    page.get_by_role("link", name="Languages").click()
    expect(page.get_by_test_id("heat-map")).to_be_visible()
    page.get_by_role("link", name="Explore").click()
    expect(page.get_by_test_id("editor")).to_have_value("green tea 茶")
    expect_count(page, "green tea 茶", "roberta-base")


def test_hovering_a_character_lights_its_token_in_every_row(visit):
    page = visit("compare", tokenizer="gpt2,word,char", text="今天天气")
    page.locator(".tp-column").nth(3).hover()
    assert page.locator(".tp-lit").all_inner_texts() == ["天", "气2", "气", "气"]
    expect(page.get_by_test_id("token-details")).to_contain_text("天气")


def test_wrapped_rows_stay_level_with_their_labels_and_long_text_is_paged(visit):
    page = visit("compare", tokenizer="gpt2,whitespace,char", width=420)
    paste(page, "مرحبا ok 12\n" + "".join(CHINESE) * 5)
    page.keyboard.press("Control+Home")
    expect(page.get_by_text("Characters 0–199")).to_be_visible()
    places = page.locator(".tp-column").evaluate_all(
        """columns => {
            const labels = document.querySelector(".tp-labels"), box = labels.getBoundingClientRect();
            const step = 4 * parseFloat(getComputedStyle(labels).lineHeight);
            return columns.map(column => (column.getBoundingClientRect().top - box.top) / step);
        }"""
    )
    assert max(places) > 5
    assert all(abs(place - round(place)) < 0.03 for place in places)
    assert page.get_by_test_id("aligned-view").evaluate("view => view.scrollWidth <= view.clientWidth")


def test_failed_tokenizer_says_so_and_lost_text_does_not_win(visit):
    page = visit("compare", tokenizer="t5-small,not a name,word", text="今天天气很好")
    page.get_by_role("button", name="Load it from the Hub").click()
    rows = page.get_by_test_id("scores").locator("tbody tr")
    expect(rows).to_contain_text([re.compile(r"T5\s+2\s+⚠ 100%"), re.compile(r"Word\s+★ 3"), "not a Hub ID"])
    expect(page.get_by_test_id("failure")).to_contain_text("not a Hub ID")


def test_explore_takes_a_file_exactly_and_in_another_encoding(visit):
    page = visit()
    text = "\r\n".join(CHINESE)
    page.get_by_role("button", name="File").click()
    upload(page, a_txt=text.encode("gbk"))
    expect_count(page, text)
    expect(page.get_by_test_id("preview")).to_contain_text(CHINESE[0])
    choose(page, "Encoding", "latin-1")
    expect_count(page, text.encode("gbk").decode("latin-1"))


def test_file_of_many_texts_gives_totals_the_share_cut_and_a_download(visit):
    page = visit("compare", tokenizer="char,byte")
    page.get_by_role("tab", name="A file of many texts").click()
    upload(page, a_csv="Reviews\n\nid;review\n1;007\n2;=1+1\n3;茶叶\n".encode("utf-16"))
    page.get_by_role("spinbutton", name="Length limit").fill("4")
    page.keyboard.press("Enter")
    rows = page.get_by_test_id("scores").locator("tbody tr")
    expect(rows).to_have_text(
        [re.compile(r"Character\s+★ 9\s.*\s0%", re.S), re.compile(r"Byte\s+13\s.*33.3%", re.S)]
    )
    settle(page)
    assert download(page, "Download the counts").decode("utf-8-sig").splitlines() == [
        *("row,text,char tokens,byte tokens", "4,'007,3,3", "5,'=1+1,4,4", "6,茶叶,2,6")
    ]


def test_heat_map_cell_shows_its_sentences_and_base_can_change(visit):
    page = visit("languages", tokenizer="gpt2,t5-small")
    chinese = page.get_by_test_id("heat-map").get_by_role("row", name="Simplified Chinese")
    chinese.get_by_role("button").last.click()
    expect(page.get_by_text(re.compile("T5 does not know 9.* of the Simplified"))).to_be_visible()
    expect(page.get_by_test_id("sentence-pair")).to_contain_text(CHINESE[0][:4])
    choose(page, "Base language", "Simplified Chinese")
    expect(chinese.get_by_role("button").first).to_contain_text("1.00×")


def test_own_parallel_text_from_files_a_table_or_typing(visit):
    page = visit("languages", tokenizer="char,byte")
    page.get_by_role("radio", name="Type your own").click()
    expect(page.get_by_test_id("heat-map").locator("tbody tr")).to_have_count(3)
    page.get_by_role("radio", name="From files").click()
    upload(page, zho_dev="茶\n水\n".encode(), eng_dev=b"tea\nwater\nmilk\n")
    expect(page.get_by_test_id("stAlert")).to_contain_text("zho has 2 lines of text, but eng has 3")

    page = visit("languages", tokenizer="char,byte")
    page.get_by_role("radio", name="From files").click()
    upload(page, a_csv="id,<b>中文</b>,English\n1,茶,tea\n2,水,water\n".encode())
    rows = page.get_by_test_id("heat-map").locator("tbody tr")
    expect(rows).to_contain_text([re.compile(r"<b>中文</b>\s+0.25×.*0.75×", re.S), "English"])


def test_choices_show_their_values_after_a_change_of_page_or_source(visit):
    page = visit("languages", tokenizer="char,byte")
    page.get_by_role("radio", name="From files").click()
    settle(page)
    page.get_by_role("radio", name="Built in").click()
    expect(page.get_by_role("spinbutton", name="Context window")).to_have_value("8192")
    page.get_by_role("combobox", name="Language", exact=True).click()
    page.get_by_role("option", name="简体中文").click()
    page.get_by_role("link", name="对比").click()
    expect(page.get_by_test_id("aligned-view")).to_be_visible()
    expect(page.get_by_role("combobox", name="语言")).to_have_value("简体中文")
