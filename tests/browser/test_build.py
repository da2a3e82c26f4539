import io
import re
import zipfile
from pathlib import Path

import psutil
import sentencepiece
from huggingface_hub import hf_hub_download
from playwright.sync_api import expect

from scripts import harness
from scripts.harness import settle
from tests import own_code
from tests.browser.actions import choose, download, select, upload
from tokenprism.building import saving

VOCABULARY = "[PAD]\n[UNK]\n[CLS]\n[SEP]\nsecret\n##word\n茶\n".encode()


def test_vocabulary_is_searched_a_page_at_a_time_and_has_its_other_tabs(visit):
    page = visit("vocabulary", text="你好")
    rows = page.get_by_test_id("entries").locator("tbody tr")
    expect(rows).to_contain_text(["你好"])
    page.get_by_label("Text, piece or ID").fill("")
    expect(page.get_by_text("250,002 of 250,002")).to_be_visible()
    expect(rows).to_have_count(25)
    for tab, test_id, text in (
        ("What it is made of", "gb2312", "One token"),
        ("Overlap", "overlap", "Only in GPT-2"),
        ("Special tokens", "special", "between the two of a pair"),
    ):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_test_id(test_id)).to_contain_text(text)


def test_text_in_no_entry_is_drawn_as_its_tokens(visit):
    page = visit("vocabulary", tokenizer="gpt2", text="你")
    expect(page.locator(".tp-view")).to_contain_text(re.compile(r"你\s*E4\sBD\s*A0"))


def test_upload_works_on_other_pages_and_for_that_visitor_alone(visit):
    page = visit("build")
    page.get_by_role("tab", name="Upload").click()
    upload(page, vocab_txt=VOCABULARY.replace(b"[UNK]", b"unk"))
    expect(page.get_by_test_id("stAlert")).to_contain_text("vocab.txt has no [UNK]")

    page = visit("build")
    page.get_by_role("tab", name="Upload").click()
    upload(page, vocab_txt=VOCABULARY)
    page.get_by_role("button", name="Open in Explore").click()
    expect(page.get_by_role("heading", name="Explore")).to_be_visible()
    settle(page)
    page.get_by_test_id("editor").fill("secretword")
    expect(page.get_by_test_id("id-list")).to_have_text("[2, 4, 5, 3]")

    other = visit(tokenizer="own:vocab.txt", text="secretword")
    expect(other.get_by_test_id("stAlert")).to_contain_text("only that visitor")
    expect(other.get_by_test_id("token-view")).to_have_count(0)


def test_trained_sentencepiece_model_downloads_and_races(visit):
    page = visit("build")
    expect(page.get_by_text("An example: byte-level BPE with 2,000 entries")).to_be_visible()
    select(page, "Algorithm", "SentencePiece · BPE")
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text("is ready: BPE, with 2,000 entries")).to_be_visible()
    settle(page)
    assert (
        sentencepiece.SentencePieceProcessor(model_proto=download(page, "tokenizer.model")).vocab_size()
        == 2_000
    )
    page.get_by_role("tab", name="Fast against slow").click()
    choose(page, "Tokenizer: pick one", "sentencepiece-bpe")
    settle(page)
    page.get_by_role("button", name="Time them").click()
    expect(page.get_by_test_id("race").locator("tbody tr")).to_contain_text(["the same"] * 3)


def test_t5_is_converted_given_location_tokens_and_downloaded(visit):
    page = visit("build")
    page.get_by_role("tab", name="Convert").click()
    page.get_by_role("button", name="Take T5").click()
    expect(page.get_by_text(re.compile(r"The IDs agree on \d+ of 23"))).to_be_visible()
    page.get_by_role("button", name="Keep the fast tokenizer").click()
    expect(page.get_by_text("is ready: Unigram, with 32,000")).to_be_visible()
    page.get_by_role("tab", name="Add tokens").click()
    settle(page)
    expect(page.get_by_role("combobox", name="Tokenizer")).to_have_value(re.compile("t5-spiece.model-fast"))
    page.get_by_role("textbox", name="Template for one text").fill("$A </s>")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("token-view").last).to_contain_text(re.compile("<loc_12>32012.*</s>1", re.S))
    page.get_by_role("button", name="Keep this tokenizer").click()
    settle(page)
    assert b"<loc_99>" in zipfile.ZipFile(io.BytesIO(download(page, "Folder for transformers"))).read(
        "tokenizer/tokenizer.json"
    )


def test_operator_names_the_folders_and_the_code_and_a_visitor_cannot(visit, hub, tmp_path):
    saving.write({"vocab.txt": VOCABULARY}, tmp_path / "offered" / "tiny")
    hub.repos["own/code"] = own_code.repository(tmp_path / "trusted")
    hub.repos["own/other"] = own_code.repository(tmp_path / "untrusted")
    flags = ["--tokenizers-dir", str(tmp_path / "offered"), "--trust-remote-code", "own/code"]
    with harness.serve([*harness.APP[:-1], *flags, "--port"], env=hub.env) as cold:
        page = visit(at=cold, tokenizer="local:tiny", text="茶")
        expect(page.get_by_test_id("id-list")).to_have_text("[2, 6, 3]")
        choose(page, "Tokenizer: pick one", "own/code")
        expect(page.get_by_test_id("id-list")).to_have_text("[1, 5]")
        expect(page.get_by_text("It gives no offsets")).to_be_visible()
        path = Path(hf_hub_download("openai-community/gpt2", "tokenizer.json"))
        for name, message in (
            (str(path), "is not in the catalogue"),
            ("local:../offered/tiny", "is not in the catalogue"),
            ("own/other", "needs its own code"),
        ):
            choose(page, "Tokenizer: pick one", name)
            expect(page.get_by_test_id("stAlert")).to_contain_text(f"{name} {message}")
    assert not (tmp_path / "untrusted").exists()


def test_app_listens_on_loopback_alone(server):
    listening = [
        c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == psutil.CONN_LISTEN
    ]
    assert listening == ["127.0.0.1"]
