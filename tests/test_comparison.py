import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.premiums import FLORES_CODES, premiums
from tests.conftest import reference_file
from tests.support import ALL, cli, load, reference, unicode_text
from tokenprism import TokenprismError, comparison, counting, parallel
from tokenprism.segments import grapheme_edges
from tokenprism.view.aligned import lay_out_columns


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


def test_tokenizer_that_loses_text_does_not_win():
    totals = {name: comparison.total(encode(name, "今天天气很好")) for name in ("t5-small", "gpt2", "word")}
    assert totals["t5-small"].tokens < totals["word"].tokens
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


def test_built_in_corpus_is_parallel():
    corpus = parallel.built_in()
    assert len(corpus) >= 16
    assert {len(set(filter(str.strip, sentences))) for sentences in corpus.values()} == {40}


def test_built_in_premiums_are_near_those_on_flores(flores):
    theirs = {code: flores[stem][0].splitlines() for code, stem in FLORES_CODES.items()}
    tokenizer = load("xlm-roberta-base")
    assert premiums(tokenizer, parallel.built_in()) == pytest.approx(premiums(tokenizer, theirs), rel=0.15)


def test_premium_is_unfair_when_either_language_is_lost():
    corpus = {code: parallel.built_in()[code] for code in ("en", "de", "zh-Hans")}
    lengths = {
        name: {code: counting.measure(load(name), texts) for code, texts in corpus.items()}
        for name in ("gpt2", "t5-small")
    }
    grid = parallel.premiums(lengths, "en")
    tokens = {
        code: sum(len(reference("gpt2")(text, False)) for text in texts) for code, texts in corpus.items()
    }
    assert grid["de"]["gpt2"].ratio == tokens["de"] / tokens["en"]
    assert [(cell.is_fair, cell.fewest) for cell in grid["zh-Hans"].values()] == [
        (True, True),
        (False, False),
    ]
    assert not parallel.premiums(lengths, "zh-Hans")["de"]["t5-small"].is_fair


@pytest.mark.parametrize(
    ("german", "one_table", "message"),
    [
        ([(1, "a"), (2, "b")], False, "“de” has 2 lines of text, but “en” has 3"),
        ([(1, "a"), (3, "c")], False, "Row 2 is empty in “de”"),
        ([(1, "a"), (2, "b")], True, "Row 3 is empty in “de”"),
        ([], True, "Found no text in “de”"),
    ],
)
def test_unequal_lengths_are_named(german, one_table, message):
    with pytest.raises(TokenprismError, match=message):
        parallel.line_up({"en": [(1, "a"), (2, "b"), (3, "c")], "de": german}, one_table=one_table)


def test_blank_lines_between_one_files_sentences_do_not_matter():
    lined_up = parallel.line_up({"en": [(1, "a"), (2, "b")], "de": [(1, "x"), (3, "y")]}, one_table=False)
    assert lined_up == {"en": ["a", "b"], "de": ["x", "y"]}


def test_count_command_reads_a_column_or_a_pipe(tmp_path):
    texts = parallel.built_in()["zh-Hans"][:5]
    tokens = sum(len(reference("bert-base-chinese")(text, False)) for text in texts)
    (tmp_path / "a.csv").write_bytes(
        "\n".join(["编号;评论", *(f"1;{text}" for text in texts), "2;"]).encode("gbk")
    )
    command = ["count", "-t", "bert-base-chinese", "--json"]
    done = cli(*command, "--file", tmp_path / "a.csv", "--column", "评论")
    assert json.loads(done.stdout).items() >= {"rows": 5, "tokens": tokens}.items()
    assert "nothing in “评论”: 1" in done.stderr
    piped = cli(*command, "--special-tokens", stdin="\n".join(texts).encode())
    assert json.loads(piped.stdout)["tokens"] == tokens + 2 * 5


def test_compare_command_goes_on_past_a_tokenizer_that_fails():
    done = cli("compare", "今天天气很好", "-t", "t5-small", "-t", "not a name", "-t", "word", "--json")
    t5, failed, word = json.loads(done.stdout)["tokenizers"]
    assert (t5["loses_text"], t5["fewest"], word["fewest"], word["tokens"]) == (True, False, True, 3)
    assert "not a Hub ID" in failed["error"]
    assert done.returncode == 1


def test_compare_command_gives_the_share_of_rows_cut():
    done = cli(
        "compare", "-t", "char", "-t", "byte", "--max-length", "3", stdin="tea\n茶叶\nmilk\nok\n".encode()
    )
    assert [line.split()[-1] for line in done.stdout.splitlines()[:3]] == ["cut", "25.0%", "50.0%"]
