import json
import re

from playwright.sync_api import expect

from scripts.harness import settle
from tests.browser.actions import CHINESE, choose, go_to, upload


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


def test_files_add_up_across_a_change_of_page(visit):
    page = visit("languages", tokenizer="char,byte", corpus="files")
    rows = page.get_by_test_id("heat-map").locator("tbody th")
    upload(page, en_txt=b"tea", zh_txt="茶".encode())
    expect(rows).to_have_text(["en", "zh"])
    go_to(page, "Explore")
    page.go_back()
    expect(rows).to_have_count(2)
    upload(page, de_txt=b"Tee")
    expect(rows).to_have_text(["en", "zh", "de"])


def test_column_that_is_removed_and_added_again_keeps_to_its_rows(visit):
    table = {"a": ["x", "yy"], "b": ["x", "yy"], "c": ["long one", "zzzz"]}
    page = visit("languages", tokenizer="char,byte", corpus="typed", table=json.dumps(table))
    page.get_by_role("button", name="Remove c", exact=True).click()
    expect(page.get_by_test_id("heat-map").locator("tbody tr")).to_have_count(2)
    settle(page)
    grid = page.get_by_test_id("stDataFrame")
    grid.click(position={"x": 16, "y": 52})  # the first row's box
    grid.get_by_role("button", name="Delete row").click()
    expect(page.get_by_test_id("sentence-pair")).to_contain_text("2 tokens")
    page.reload()
    settle(page)
    choose(page, "Languages: type a name", "c")
    expect(page.get_by_test_id("heat-map").locator("tbody tr").last).to_contain_text("2.00×")


def test_corrected_table_or_language_takes_the_earlier_ones_place(visit):
    page = visit("languages", tokenizer="char,byte", corpus="files")
    rows = page.get_by_test_id("heat-map").locator("tbody tr")
    upload(page, first_csv="en,zh\ntea,茶\n".encode())
    expect(rows).to_contain_text(["en", "0.33×"])
    upload(page, corrected_csv="en,zh\ntea,绿茶\n".encode())
    expect(rows).to_contain_text(["en", "0.67×"])
    upload(page, en_txt=b"milk", de_txt=b"Milch")
    expect(rows).to_contain_text(["en", "1.25×"])
    upload(page, de_txt=b"Vollmilch")
    expect(rows).to_contain_text(["en", "2.25×"])
    expect(rows).to_have_count(2)
