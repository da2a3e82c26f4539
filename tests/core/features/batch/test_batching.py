import copy
import random
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import product

import pytest
from allpairspy import AllPairs

from tests.support import auto_tokenizer, load
from tokenprism import TokenprismError, batch
from tokenprism.features.batch import printing

MODELS = ["bert-base-uncased", "roberta-base", "xlm-roberta-base", "t5-small", "gpt2"]
TEXTS = ["The kettle was on long before anyone else had come downstairs.", "So was I!", "", "我爱 tea"]
PAIRS = ["Was it?", "Nobody in the whole house believed a single word of that.", "Yes.", "green tea"]
FIELDS = ("input_ids", "attention_mask", "token_type_ids")
OVERFLOWS = ((False, 0), (True, 0), (True, 2))
END = "<|endoftext|>"


def in_transformers(tokenizer, pairs, *, truncation_side, pad_token, **options):
    """Its result, or None where it raises or panics."""
    tokenizer.truncation_side = truncation_side
    tokenizer.pad_token = pad_token or tokenizer.pad_token
    try:
        return tokenizer(TEXTS, pairs, return_token_type_ids=True, **options)
    except BaseException as error:
        if isinstance(error, KeyboardInterrupt):
            raise
        tokenizer.backend_tokenizer.no_truncation()
        return None


@cache
def grid():
    """Each pair of values of the other options, under every padding, truncation and kind of input.

    Those three decide which of the others have any effect.
    """
    sides = ("right", "left")
    others = list(AllPairs([(None, 9, 16, 20), (None, 4), sides, sides, (True, False), OVERFLOWS]))
    paddings, truncations = (False, "longest", "max_length"), (None, False, True, "only_first", "only_second")
    return [(*main, *rest) for main in product((None, PAIRS), paddings, truncations) for rest in others]


@pytest.mark.filterwarnings("ignore:`max_length` is ignored")
@pytest.mark.parametrize("name", MODELS)
def test_batch_equals_transformers_over_the_grid_of_options(name):
    theirs, agreed = copy.copy(auto_tokenizer(name)), 0
    for pairs, padding, truncation, max_length, multiple, side, cut, special, (overflow, stride) in grid():
        options = {
            **{"padding": padding, "truncation": truncation, "max_length": max_length, "stride": stride},
            **{"pad_to_multiple_of": multiple, "padding_side": side, "add_special_tokens": special},
            "truncation_side": cut,
            "return_overflowing_tokens": overflow,
            "pad_token": END if name == "gpt2" else None,
        }
        if (expected := in_transformers(theirs, pairs, **options)) is None:
            with pytest.raises(TokenprismError):
                batch(load(name), TEXTS, pairs, **options)
            continue
        made = batch(load(name), TEXTS, pairs, **options)
        takes_types = "token_type_ids" in theirs.model_input_names
        for field in (
            *FIELDS[: 2 + (takes_types or not overflow)],
            *["overflow_to_sample_mapping"] * overflow,
        ):
            assert getattr(made, field) == expected[field], (field, pairs, options)
        agreed += 1
    assert agreed > len(grid()) / 2


def test_classroom_batches_have_their_ids():
    made = batch(load("bert-base-chinese"), ["弱小的我也有大梦想!"], max_length=5, truncation=True)
    assert made.input_ids == [[101, 2483, 2207, 4638, 102]]
    pair = batch(load("bert-base-uncased"), ["This is the first sentence."], ["This is the second one."])
    assert pair.token_type_ids == [[0] * 8 + [1] * 7]


def test_shape_padding_share_and_cut_text():
    made = batch(
        load("gpt2"),
        ["one two three four", "我爱"],
        padding=True,
        truncation=True,
        max_length=3,
        pad_token=END,
    )
    assert [parts[0].text_around() for parts in made.parts] == [
        ("", "one two three", " four"),
        ("", "我", "爱"),
    ]
    made = batch(load("bert-base-uncased"), ["one two three four", "one"], padding=True)
    assert (made.shape, made.padding_share) == ((2, 6), 3 / 12)
    assert batch(load("bert-base-uncased"), ["one two", "one"]).shape is None


def test_long_pair_is_cut_without_building_its_windows():
    text = "tea " * 100_000
    assert batch(load("bert-base-uncased"), [text], [text], max_length=5).input_ids == [
        [101, 5572, 102, 5572, 102]
    ]


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("gpt2", {"padding": True}, "has no pad token"),
        ("word", {}, "has no model inputs"),
        ("bert-base-uncased", {"max_length": 1}, "special tokens alone take 2"),
        ("bert-base-uncased", {"max_length": 0}, "Use 1 or more"),
        ("bert-base-uncased", {"max_length": 6, "stride": 4}, "room for only 4"),
        ("bert-base-uncased", {"max_length": 6, "truncation": "only_second"}, "there is none"),
        ("bert-base-uncased", {"max_length": 8, "truncation": "only_second", "pairs": PAIRS}, "Row 0 is"),
        ("bert-base-uncased", {"pairs": ["one"]}, "4 first texts and 1 second"),
        ("bert-base-uncased", {"padding": "most"}, "cannot be “most”"),
        ("bert-base-uncased", {"padding": "max_length", "max_length": 10**9}, "would pass 4,000,000"),
        ("bert-base-uncased", {"padding": True, "pad_token": "<nope>"}, "is not a piece"),
    ],
)
def test_impossible_batch_is_explained(name, options, message):
    with pytest.raises(TokenprismError, match=message):
        batch(load(name), TEXTS, **options)


def test_eight_threads_with_different_options_get_no_wrong_result():
    tokenizer, theirs = load("bert-base-uncased"), auto_tokenizer("bert-base-uncased")

    def options(length):
        return {"padding": "max_length", "truncation": True, "max_length": length}

    def call(length):
        return (
            batch(tokenizer, TEXTS, **options(length)).input_ids if length else tokenizer.encode(TEXTS[0]).ids
        )

    expected = {length: theirs(TEXTS, **options(length))["input_ids"] for length in range(3, 24, 3)}
    expected[0] = theirs.encode(TEXTS[0])
    lengths = random.Random(0).choices(list(expected), k=5_000)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(call, lengths)) == [expected[length] for length in lengths]


@pytest.mark.parametrize("library", ["pt", "np"])
def test_printed_code_gives_the_printed_tensors(library):
    options = {
        "padding": "longest",
        "padding_side": "left",
        "pad_token": END,
        "truncation": True,
        "max_length": 8,
    }
    texts, scope = ['it\'s "quoted"\\', *TEXTS[:3]], {}
    exec(printing.transformers_code(load("gpt2").conventions, texts, PAIRS, options, library), scope)
    printed = printing.tensors(batch(load("gpt2"), texts, PAIRS, **options), FIELDS[:2], library)
    assert printed == "\n\n".join(f"{name}\n{scope['batch'][name]!r}" for name in FIELDS[:2])
