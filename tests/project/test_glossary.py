"""The catalogues keep to docs/glossary.md."""

import re
import tomllib
from functools import cache

import pytest

from scripts import messages

GLOSSARY = (messages.ROOT / "docs" / "glossary.md").read_text(encoding="utf-8")


@cache
def table(heading):
    section = GLOSSARY.split(f"## {heading}\n")[1].split("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("| ")][1:]
    return [[re.findall(r"[^,\s][^,]*", cell.strip()) for cell in line.split("|")[1:-1]] for line in lines]


def rejected(english, translation, code):
    words = [
        word
        for terms, _simplified, _traditional, avoid, _note in table("Terms")
        if any(re.search(rf"\b{re.escape(term)}", english, re.IGNORECASE) for term in terms)
        for word in avoid
    ]
    if code == "zh-Hant":
        words += [word for _right, slips in table("Slips in Traditional") for word in slips]
    return [word for word in words if word in translation]


@pytest.mark.parametrize("code", ["zh-Hans", "zh-Hant"])
def test_catalogue_has_no_word_that_the_glossary_rejects(code):
    texts = [
        [text if isinstance(text, str) else text[0] for text in (message.id, message.string)]
        for message in messages.read(code)
        if message.id
    ]
    assert {english: words for english, text in texts if (words := rejected(english, text, code))} == {}


@pytest.mark.parametrize("code", ["zh-Hans", "zh-Hant"])
def test_tokenizers_descriptions_have_none_either(code):
    entries = tomllib.loads(
        (messages.ROOT / "tokenprism/tokenizers/catalog.toml").read_text(encoding="utf-8")
    )
    texts = [(entry[key], text) for entry in entries["tokenizer"] for key, text in entry["in"][code].items()]
    assert {english: words for english, text in texts if (words := rejected(english, text, code))} == {}


def test_word_is_rejected_only_in_the_sense_that_the_glossary_names():
    assert rejected("Drift of the logits", "logit 的偏移", "zh-Hans") == ["偏移"]
    assert rejected("Offsets", "偏移量", "zh-Hans") == []
    assert rejected("One", "一箇", "zh-Hant") == ["箇"]
