import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.conftest import reference_file
from tests.support import ALL, load, unicode_text
from tokenprism.features.compare import comparison
from tokenprism.features.compare.view.aligned import lay_out_columns
from tokenprism.text.segments import grapheme_edges
from tokenprism.tokenizers import counting


def encode(name, text):
    return load(name).encode(text, special_tokens=False)


def test_gpt2_counts_on_flores_equal_the_published_ones(flores):
    published = json.loads(reference_file("flores/published_counts.json").read_bytes())[
        "openai-community/gpt2"
    ]
    joined = {
        code: " ".join(line for part in parts for line in part.split("\n")) for code, parts in flores.items()
    }
    assert len(published) == 10
    assert dict(zip(joined, load("gpt2").count(list(joined.values()))[0], strict=True)) == published


@pytest.mark.parametrize("name", ALL)
@settings(max_examples=25)
@given(texts=st.lists(unicode_text, max_size=4), special=st.booleans())
def test_counting_a_batch_equals_encoding_each_text(name, texts, special):
    encodings = [load(name).encode(text, special_tokens=special) for text in texts]
    unknown = sum(round(encoding.unknown_share * len(encoding.text)) for encoding in encodings)
    assert load(name).count(texts, special_tokens=special) == ([len(e.ids) for e in encodings], unknown)


def test_max_length_counts_the_special_tokens():
    lengths = counting.measure(load("bert-base-uncased"), ["one", "one two", "one two three"])
    assert (lengths.total.tokens, lengths.cut_by(4), lengths.cut_by(5)) == (6, 1, 0)


def test_score_of_a_text_worked_by_hand():
    # "Hi" is one token; " 爱" is three, which split one character. That is 4 characters and 6 bytes.
    assert comparison.score(encode("gpt2", "Hi 爱")) == comparison.Score(4, 1.0, 1.5, 1, 0.0, 0, True, 50257)
    lossy = comparison.score(encode("bert-base-uncased", "爱 \ue000 a"))
    assert (lossy.unknown_share, lossy.dropped_characters, lossy.round_trip) == (0.2, 1, False)


def test_cuts_agree_whichever_side_takes_the_space():
    encodings = [encode(name, "green tea time") for name in ("gpt2", "bert-base-uncased", "t5-small", "word")]
    assert comparison.agreement(encodings) == [[1.0] * 4] * 4


def test_tokenizer_that_loses_text_never_wins_and_a_splitter_only_where_no_other_can():
    totals = {name: comparison.total(encode(name, "今天天气很好")) for name in ("t5-small", "gpt2", "word")}
    assert totals["t5-small"].tokens < totals["word"].tokens < totals["gpt2"].tokens
    assert counting.fewest(totals) == {"gpt2"}
    del totals["gpt2"]
    assert counting.fewest(totals) == {"word"}


@given(text=unicode_text.filter(bool), size=st.integers(1, 40))
def test_aligned_pages_hold_the_text_once_and_every_rows_tokens(text, size):
    encodings = [
        encode(name, text) for name in ("gpt2", "bert-base-uncased", "xlm-roberta-base", "whitespace")
    ]
    windows = [range(start, min(start + size, len(text))) for start in range(0, len(text), size)]
    lines = [line for window in windows for line in lay_out_columns(encodings, window)]
    columns = [column for line in lines for word in line.words for column in word]
    assert "".join(column.text for column in columns) == text
    assert {column.start for column in columns} <= set(grapheme_edges(text).tolist())
    for row, encoding in enumerate(encodings):
        opened = [column for column in columns if column.cells[row].opens]
        assert [column.start for column in opened] == [span.start for span in encoding.spans if span.text]
        assert sum(column.cells[row].tokens for column in opened) == len(encoding.ids)


def test_one_very_long_text_goes_in_the_last_bin_and_does_not_stretch_the_others():
    lengths = counting.measure(load("char"), ["ab"] * 150 + ["abc"] * 49 + ["a" * 9_000])
    assert counting.histogram([lengths]) == ([0, 1, 2, 3, 4, 5], [[0, 0, 150, 49, 1]])
    assert (lengths.mean, lengths.median, lengths.longest) == ((300 + 147 + 9_000) / 200, 2, 9_000)
