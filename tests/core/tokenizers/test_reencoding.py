import random
from functools import cache

import pytest
import tokenizers
from tokenizers import Regex, normalizers, pre_tokenizers

import tokenprism
from tests.support import ALL, FRAGMENTS, load
from tests.support.chats import chat_tokenizer
from tests.support.hard_texts import HARD_TEXTS
from tokenprism import TokenprismError
from tokenprism.text.corpus import built_in
from tokenprism.tokenizers.reencoding import Reencoder

ZIPPED = ["qwen3", "deepseek-v3", "gpt-oss", "mistral-tekken"]
NUMBERED_ANEW = ["word", "whitespace"]
AT_SEAMS = [
    " ",
    "\n",
    "，",
    "。",
    ".",
    "'s",
    "'",
    "a b",
    "茶，我",
    "茶、お",
    "、",
    "好。\n我",
    "x\ny",
    "й н",
    "か\u3099 き",
    "/",
]


@cache
def named(name):
    if name not in ZIPPED:
        return load(name)
    return chat_tokenizer(name)


def edits(seed, count):
    """Texts of which each is an edit of the one before: mostly a key or two, at times a paste or a cut."""
    draw = random.Random(seed)
    prose = [each[:40] for sentences in built_in().values() for each in sentences[:3]]
    hard = [each[:30] for each in HARD_TEXTS]
    text = " ".join(draw.sample(prose, 6))
    for _ in range(count):
        start = draw.choice([0, len(text), *draw.choices(range(len(text) + 1), k=8)])
        stop = start + draw.choice([0, 0, 0, 1, 1, 3, len(text) // 3 * (len(text) > 300)])
        pool = draw.choice([AT_SEAMS, AT_SEAMS, FRAGMENTS, FRAGMENTS, prose, hard, [""]])
        yield (text := text[:start] + draw.choice(pool) + text[stop:])


def all_of(encoding):
    arrays = [each.tolist() for each in (*encoding.places, *encoding.cuts)]
    return encoding.ids, encoding.offsets, encoding.word_ids, arrays, encoding.body, encoding.unknown_share


def assert_equal_through_edits(tokenizer, count=150):
    """Gives the share of the characters that were encoded again."""
    read = total = 0

    class Counting(Reencoder):
        def _encode(self, text):
            nonlocal read
            read += len(text)
            return super()._encode(text)

    for seed, (special, split) in enumerate([(True, False), (False, True)]):
        options = {"special_tokens": special, "split_special_tokens": split}
        encode = Counting(tokenizer, shortest=0, **options)
        for text in edits(seed, count):
            got, wanted = encode(text), tokenizer.encode(text, **options)
            assert all_of(got) == all_of(wanted), ascii(text)
            total += len(text)
    return read / total


@pytest.mark.parametrize("name", dict.fromkeys([*ALL, *ZIPPED]))
def test_random_edits_give_the_whole_encoding_from_a_part_of_the_text(name):
    share = assert_equal_through_edits(named(name))
    assert share > 0.8 if name in NUMBERED_ANEW else share < 0.4


@pytest.mark.parametrize("name", [name for name in (*ALL, *ZIPPED) if name not in NUMBERED_ANEW])
def test_long_text_that_is_encoded_in_parts_gives_the_whole_encoding(name):
    tokenizer = named(name)
    for text in list(edits(2, 120))[::8]:
        assert all_of(Reencoder(tokenizer, longest=20)(text)) == all_of(tokenizer.encode(text)), ascii(text)


def test_offsets_that_the_library_shifts_through_a_whole_text_stay_as_it_reports_them():
    tokenizer, text = load("xlm-roberta-base"), "some green tea and milk"
    encode = Reencoder(tokenizer, shortest=0)
    for each in (text, f"\x04{text}", f"\x04{text} too", f"{text} too"):
        assert all_of(encode(each)) == all_of(tokenizer.encode(each))


def gpt2_with(added=(), **stages):
    library = tokenizers.Tokenizer.from_str(load("gpt2").library.to_str())
    library.add_tokens(list(added))
    for name, stage in stages.items():
        setattr(library, name, stage)
    return tokenprism.load(library)


@pytest.mark.parametrize(
    "change",
    [
        {"added": ["green tea"]},
        {"added": ["tea"], "pre_tokenizer": pre_tokenizers.ByteLevel(add_prefix_space=True)},
        {"normalizer": normalizers.Replace("n t", "nt")},
        {"pre_tokenizer": pre_tokenizers.ByteLevel(use_regex=False)},
        {
            "pre_tokenizer": pre_tokenizers.Sequence(
                [pre_tokenizers.Split(Regex(".{7}"), "isolated"), pre_tokenizers.ByteLevel()]
            )
        },
    ],
)
def test_stage_that_reads_across_a_word_has_no_seams(change):
    assert gpt2_with(**change).seams is None


def test_space_that_is_put_before_a_text_is_not_put_before_a_stretch():
    assert assert_equal_through_edits(gpt2_with(pre_tokenizer=pre_tokenizers.ByteLevel())) < 0.4


def test_fault_is_placed_in_the_whole_text_and_the_next_edit_is_encoded():
    encode, text = Reencoder(load("gpt2")), "some tea " * 500
    encode(text)
    with pytest.raises(TokenprismError, match="Offset 4,500"):
        encode(text + "\ud800")
    with pytest.raises(TokenprismError, match="Offset 4,500"):
        Reencoder(load("gpt2"), longest=100)(text + "\ud800")
    assert encode(text + "x").ids == load("gpt2").encode(text + "x").ids
