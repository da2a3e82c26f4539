import pytest

from tokenprism import TokenprismError
from tokenprism.text.lines import lines_of, paired_lines
from tokenprism.tokenizers.catalog import CATALOG
from tokenprism.tokenizers.name_search import best_match

LINES = {name: f"{entry.label} · {entry.algorithm}" for name, entry in CATALOG.items()}


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *(("Word", "word"), ("Byte", "byte"), ("Chinese", "bert-base-chinese"), ("gpt4", "cl100k_base")),
        *(
            ("GPT 4o", "o200k_base"),
            ("gpt-2", "gpt2"),
            ("bert", "bert-base-uncased"),
            ("xlmr", "xlm-roberta-base"),
        ),
        *(("cased", "bert-base-cased"), ("char", "char"), ("unigram", "xlm-roberta-base"), ("!", None)),
    ],
)
def test_typed_word_means_the_entry_of_that_name(typed, name):
    assert best_match(typed, LINES) == name


def test_chinese_matches_inside_a_label():
    assert best_match("中文", {"a": "GPT-2 · 不适合中文", "b": "BERT中文版 · WordPiece"}) == "b"


@pytest.mark.parametrize(
    ("first", "second", "message"),
    [
        ("a\n \nc", "x\ny", "Line 2 has a second"),
        ("a\nb", "x", "Line 2 has a first"),
        ("\na", "x\n", "Line 1"),
    ],
)
def test_line_without_its_partner_is_named(first, second, message):
    with pytest.raises(TokenprismError, match=message):
        paired_lines(first, second, 8)


def test_limits_hold_for_the_lines_and_for_the_whole_text():
    with pytest.raises(TokenprismError, match="3 lines, and this page takes 2"):
        lines_of("a\r\nb\n\nc", 2)
    with pytest.raises(TokenprismError, match="1,000,002 characters"):
        lines_of(("a" * 500_000 + "\n") * 2, 2)
