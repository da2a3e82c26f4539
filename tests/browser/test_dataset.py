import csv
import gzip
import io
import json

from playwright.sync_api import expect

from tests.browser.actions import download, upload


def test_uploaded_set_gets_a_verdict_and_a_click_shows_the_row(visit):
    rows = [{"instruction": f"茶{number}？", "output": "好。"} for number in range(5)]
    rows[3]["output"] = "好<|im_end|>。"
    rows[1]["output"] = ""
    page = visit("dataset")
    upload(page, train_gz=gzip.compress(json.dumps(rows, ensure_ascii=False).encode()))
    expect(page.get_by_test_id("verdict")).to_contain_text("1 row has an error")
    page.get_by_role("button", name="Control token in the data").click()
    expect(page.get_by_role("group", name="Rows").get_by_role("button")).to_have_text(["4"])
    expect(page.get_by_test_id("row")).to_contain_text("a control token in your text")
    listed = csv.DictReader(io.StringIO(download(page, "Findings (CSV)").decode("utf-8-sig")))
    assert [(row["row"], row["kind"]) for row in listed][:2] == [("2", "empty"), ("4", "typed_control_token")]


def test_large_set_shows_no_old_report_holds_up_no_small_one_and_can_be_stopped(visit):
    large = "".join(f'{{"instruction": "Tea {number}?", "output": "Yes."}}\n' for number in range(200_000))
    page, other = visit("dataset"), visit("dataset")
    upload(page, large_jsonl=large.encode())
    expect(page.get_by_text("Rows checked")).to_be_visible()
    expect(page.get_by_test_id("verdict")).to_have_count(0)
    expect(page.get_by_role("button", name="How it is read")).to_have_count(1)
    upload(other, small_txt=b"tea\ncoffee\n")
    expect(other.get_by_text("Read as plain text")).to_be_visible()
    expect(other.get_by_test_id("verdict")).to_contain_text("5 tokens")
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Stopped. All that follows")).to_be_visible()
    expect(page.get_by_test_id("verdict")).to_be_visible()
