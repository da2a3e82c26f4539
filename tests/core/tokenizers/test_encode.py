import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
import tokenizers
from hypothesis import given
from hypothesis import strategies as st

import tokenprism
from tests.support import ALL, PRETRAINED, load, reference, unicode_text
from tests.support.hard_texts import CASES, HARD_TEXTS
from tokenprism.tokenizers.catalog import CATALOG


@pytest.mark.parametrize("name", PRETRAINED)
def test_ids_equal_the_reference_librarys_on_hard_texts(name):
    for text in HARD_TEXTS:
        assert load(name).encode(text).ids == reference(name)(text, True)


@pytest.mark.parametrize("name", PRETRAINED)
@given(text=unicode_text, special=st.booleans())
def test_ids_equal_the_reference_librarys_on_generated_text(name, text, special):
    assert load(name).encode(text, special_tokens=special).ids == reference(name)(text, special)


@pytest.mark.parametrize("case", CASES, ids=lambda case: ascii(case.text[:12]))
def test_hard_text_has_its_recorded_tokens(case):
    encoding = load(case.tokenizer).encode(case.text, special_tokens=False)
    assert (encoding.ids, encoding.pieces, encoding.offsets) == (case.ids, case.pieces, case.offsets)


@pytest.mark.parametrize(
    ("name", "text", "ids"),
    [
        (
            "distilbert-sst2",
            "We are SI Dream Engineering Team.",
            "101 2057 2024 9033 3959 3330 2136 1012 102",
        ),
        ("bert-base-chinese", "杭州是个好地方", "101 3343 2336 3221 702 1962 1765 3175 102"),
        (
            "bert-base-chinese",
            "弱小的我也有大梦想!",
            "101 2483 2207 4638 2769 738 3300 1920 3457 2682 106 102",
        ),
        ("bert-base-chinese", "什么是 Tokenization 算法？", "101 784 720 3221 100 5050 3791 8043 102"),
        (
            "bert-base-cased",
            "Using a Transformer network is simple.",
            "101 7993 170 13809 23763 2443 1110 3014 119 102",
        ),
        ("t5-small", "This is a test sentence to tokenize.", "100 19 3 9 794 7142 12 14145 1737 5 1"),
    ],
)
def test_classroom_examples_have_their_ids(name, text, ids):
    assert load(name).encode(text).ids == list(map(int, ids.split()))


@pytest.mark.parametrize(
    ("name", "text", "pieces"),
    [
        ("bert-base-uncased", "tokenization", "token ##ization"),
        ("gpt2", "transformers are amazing", "transform ers Ġare Ġamazing"),
        ("t5-small", "Hello world", "▁Hello ▁world"),
        ("word", "今天天气很好", "今天 天气 很好"),
        ("word", "𠮷 tea, don't!", "𠮷 tea , don't !"),
        ("whitespace", " tea,\t今天天气 ", "tea, 今天天气"),
    ],
)
def test_classroom_examples_have_their_pieces(name, text, pieces):
    assert load(name).encode(text, special_tokens=False).pieces == pieces.split()


@pytest.mark.parametrize(
    ("name", "text", "decoded"),
    [
        (
            "distilbert-sst2",
            "We are SI Dream Engineering Team.",
            "[CLS] we are si dream engineering team. [SEP]",
        ),
        ("bert-base-chinese", "弱小的我也有大梦想!", "[CLS] 弱 小 的 我 也 有 大 梦 想! [SEP]"),
        ("word", "to be or not to be", "to be or not to be"),
    ],
)
def test_decoding_gives_what_the_library_gives(name, text, decoded):
    assert load(name).decode(load(name).encode(text).ids) == decoded


@pytest.mark.parametrize("name", ["gpt2", "cl100k_base", "o200k_base", "char", "byte"])
@given(text=unicode_text)
def test_lossless_tokenizers_decode_to_the_text(name, text):
    assert load(name).decode(load(name).encode(text).ids) == text


@pytest.mark.parametrize("name", ["gpt2", "r50k_base", "byte"])
def test_part_of_a_character_decodes_to_its_bytes(name):
    assert load(name).decode(load(name).encode("爱").ids[:2]) == r"\xe7\x88"


def test_offsets_and_word_ids_are_the_librarys():
    encoding = load("bert-base-chinese").encode("弱小的我也有大Dreaming!")
    assert encoding.offsets[-4:] == [(6, 7), (7, 15), (15, 16), (0, 0)]
    assert encoding.word_ids == [None, *range(9), None]
    assert encoding.unknown_share == len("Dreaming") / 16


@given(
    text=st.lists(st.sampled_from(["tea", " ", "\n", "'s", "12", "爱", "!", "<|endoftext|>"])).map("".join)
)
def test_tiktoken_has_the_offsets_and_word_ids_of_the_same_vocabulary_on_the_hub(text):
    ours, theirs = load("r50k_base").encode(text), load("gpt2").encode(text)
    assert (ours.pieces, ours.offsets, ours.word_ids) == (theirs.pieces, theirs.offsets, theirs.word_ids)


@pytest.mark.parametrize("name", ALL)
def test_catalogue_states_the_real_algorithm_and_size(name):
    assert CATALOG[name].algorithm == load(name).algorithm
    assert CATALOG[name].vocab_size in (None, load(name).vocab_size)


@pytest.mark.parametrize(
    ("name", "typed", "control"),
    [
        ("gpt2", "<|endoftext|>", 50256),
        ("cl100k_base", "<|endoftext|>", 100257),
        ("bert-base-uncased", "[SEP]", 102),
    ],
)
def test_typed_special_token_is_a_control_unless_split(name, typed, control):
    assert load(name).encode(typed, special_tokens=False).ids == [control]
    split = load(name).encode(typed, special_tokens=False, split_special_tokens=True).ids
    assert len(split) > 1
    assert control not in split


def test_threads_with_different_options_do_not_disturb_each_other():
    def count(split):
        return len(load("gpt2").encode("<|endoftext|>" * 50, split_special_tokens=split).ids)

    splits = random.Random(0).choices([False, True], k=400)
    expected = {False: 50, True: count(True)}
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(count, splits)) == [expected[split] for split in splits]


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize("bad_id", [-1, 2_000_000, 10**30])
def test_id_out_of_range_is_named(name, bad_id):
    with pytest.raises(tokenprism.TokenprismError, match=f"ID {bad_id} "):
        load(name).decode([bad_id])


@pytest.mark.parametrize("name", ["gpt2", "cl100k_base", "word"])
def test_lone_surrogate_is_named(name):
    with pytest.raises(tokenprism.TokenprismError, match=r"Offset 2 holds “U\+D83D”"):
        load(name).encode("ab\ud83d")


def test_limit_is_a_million_characters():
    assert len(load("char").encode("a" * 1_000_000).ids) == 1_000_000
    with pytest.raises(tokenprism.TokenprismError, match=r"1,000,001 characters.*1,000,000"):
        load("gpt2").encode("a" * 1_000_001)


def test_numbering_splitter_keeps_no_word_of_another_text():
    load("word").encode("secret")
    with pytest.raises(tokenprism.TokenprismError, match="has no piece"):
        load("word").decode([0])


def test_padding_and_truncation_saved_in_a_file_are_turned_off(tmp_path):
    library = tokenizers.Tokenizer.from_pretrained("google-bert/bert-base-uncased")
    expected = library.encode("one two three").ids
    library.enable_truncation(3)
    library.enable_padding(length=20)
    library.save(str(tmp_path / "tokenizer.json"))
    assert tokenprism.load(tmp_path).encode("one two three").ids == expected


def test_damaged_file_is_named(tmp_path):
    (tmp_path / "tokenizer.json").write_text('{"model": ')
    with pytest.raises(tokenprism.TokenprismError, match=r"Could not read .*tokenizer\.json"):
        tokenprism.load(tmp_path)


def test_core_imports_neither_torch_nor_streamlit():
    program = (
        "import sys, tokenprism; tokenprism.load('gpt2').encode('爱')._repr_html_(); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "tokenizers" in modules
    assert {"torch", "transformers", "streamlit"}.isdisjoint(modules)


@pytest.mark.parametrize(("ids", "size"), [([0, 1, 2], 3), ([0, 1, 7], 8), ([4, 5, 6], 7), ([0, 1, 1], 2)])
def test_vocabulary_reaches_to_its_highest_id(ids, size):
    model = tokenizers.models.WordLevel(dict(zip(["[UNK]", "tea", "茶"], ids, strict=True)), "[UNK]")
    assert tokenprism.load(tokenizers.Tokenizer(model)).vocab_size == size
