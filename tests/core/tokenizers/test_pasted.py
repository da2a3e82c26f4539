import contextlib
import json
import pprint
import textwrap

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import load, reference
from tokenprism import TokenprismError
from tokenprism.tokenizers.pasted import decode_pasted, read_ids
from tokenprism.view.tokens import decoded_view


@pytest.mark.parametrize(
    "pasted",
    [
        "[15496, 995]",
        "15496 995",
        "15496\n995\n",
        "15496，995",
        "１５４９６、９９５",
        "tensor([[15496,   995]])",
        "tensor([15496, 995], device='cuda:0', dtype=torch.int32)",
        "array([15496,   995], dtype=int64)",
        "[np.int64(15496), np.int64(995)]",
        "<tf.Tensor: shape=(1, 2), dtype=int32, numpy=array([[15496, 995]], dtype=int32)>",
        "{'input_ids': [15496, 995], 'attention_mask': [1, 1]}",
        "['Hello', 'Ġworld']",
        '["Hello", "\\u0120world"]',
        "Hello Ġworld",
    ],
)
def test_every_usual_form_reads_the_same(pasted):
    assert [row.text for row in decode_pasted(load("gpt2"), pasted)] == ["Hello world"]


@pytest.mark.parametrize(
    ("name", "pasted", "texts"),
    [
        ("gpt2", "ä½łå¥½", ["你好"]),
        ("cl100k_base", "ä½ł å¥½", ["你好"]),
        ("bert-base-uncased", "token ##ization", ["tokenization"]),
        ("bert-base-uncased", "[CLS] we [SEP]", ["[CLS] we [SEP]"]),
        ("bert-base-uncased", "[[101, 2057], [2024, 0]]", ["[CLS] we", "are [PAD]"]),
        ("t5-small", "▁Hello ▁world", ["Hello world"]),
        ("gpt2", "['1', '2']", ["12"]),
        ("gpt2", "token ization", ["tokenization"]),
        ("gpt2", "ĠTokenizationĠis fun", [" Tokenization isfun"]),
        ("gpt2", "a[0]Ġ=Ġ5", ["a[0] = 5"]),
        ("gpt2", "a\n[\n0\n]", ["a[0]"]),
        ("gpt2", "Ã©", ["é"]),
        ("gpt2", "See Ġ[ 1 ]", ["See [1]"]),
        ("gpt2", "['this', 'is', 'not']", ["thisisnot"]),
        ("byte", "H i Ġ ä ½ ł", ["Hi 你"]),
        ("char", "ids: [72, 105]", ["Hi"]),
    ],
)
def test_pieces_and_batches_decode(name, pasted, texts):
    assert [row.text for row in decode_pasted(load(name), pasted)] == texts


@pytest.mark.parametrize(
    ("name", "pasted", "message"),
    [
        ("gpt2", "1, 2, 50257", r"ID 50257 \(item 3\) is out of range.*0 to 50256"),
        ("gpt2", "[5, -1]", "ID -1 "),
        ("gpt2", "ids=[10248, 33x9] mask=[1, 1]", "broken at “33x9”"),
        ("gpt2", "1 2 3x 4 5 6", "stand among other text"),
        ("gpt2", "[1, 2.5, 3]", "broken at “2.5”"),
        ("gpt2", "Int32Array(102) [1, 2, ... 100 more items]", "tolist"),
        ("gpt2", "[[1, 2],\n ...,\n [3, 4]]", "tolist"),
        ("gpt2", "input_ids: [[1, 2],\n ...,\n [3, 4]]", "tolist"),
        ("gpt2", "{'attention_mask': [1, 1]}", r"only these: “attention_mask \[1, 1\]”"),
        ("cl100k_base", "100256", "is unused"),
        ("gpt2", "1 2 3x", "stand among other text"),
        ("gpt2", "tensor([1, 2, ..., 9])", "tolist"),
        ("gpt2", "你好", "“你好” is not a piece"),
        ("bert-base-uncased", "token ##izzzation", "“##izzzation” is not a piece"),
    ],
)
def test_bad_item_is_named(name, pasted, message):
    with pytest.raises(TokenprismError, match=message):
        decode_pasted(load(name), pasted)


GOOD_MORNING = [
    '{"tokens": [10248, 3329], "count": 2}',
    "10248 -> 'Good'\n 3329 -> ' morning'",
    "10248 -> 'Good'  3329 -> ' morning'",
    "10248 -> Good\n3329 -> Ġmorning",
    "load: 291 tensors\n 10248 -> 'Good'\n  3329 -> ' morning'\nTotal number of tokens: 2",
    "'Good' => 10248\n' morning' => 3329",
    "Good\t10248\nĠmorning\t3329",
    "0: 10248 b'Good'\n1: 3329 b' morning'",
    "[ 'Good':10248, ' morning':3329 ]",
    "[('Good', 10248), ('Ġmorning', 3329)]",
    "[(10248, 'Good'), (3329, ' morning')]",
    '{"tokens": [{"id": 10248, "piece": "Good"}, {"id": 3329, "piece": " morning"}]}',
    '[{"token_id": 10248, "bytes": [71, 111]}, {"token_id": 3329, "bytes": [32, 109]}]',
    "step=1 token_id=10248 p=0.5\nstep=2 token_id=3329 p=0.9",
    "BigInt64Array(2) [10248n, 3329n]",
    "(2) [10248, 3329]",
    "{ input_ids: Tensor { dims: [ 1, 2 ], data: BigInt64Array(2) [ 10248n, 3329n ], size: 2 },\n"
    "  attention_mask: Tensor { dims: [ 1, 2 ], data: BigInt64Array(2) [ 1n, 1n ], size: 2 } }",
    "request 12: temperature=0.7, prompt_token_ids: [10248, 3329], n=1",
    "INFO 03-14 09:26:53 [logger.py:39] Received request cmpl-7: prompt: 'see [1, 2]', params: "
    "SamplingParams(n=1, stop=[], stop_token_ids=[50256], max_tokens=16), prompt_token_ids: [10248, 3329].",
    "Output(index=0, token_ids=[10248, 3329], logprob=-0.4)",
    "CompletionOutput(index=0, text=' hi', token_ids=array('l', [10248, 3329]), logprobs=None)",
    "CompletionOutput(token_ids=(10248, 3329), cumulative_logprob=-1.0)",
    'Encoding { ids: [10248, 3329], type_ids: [0, 0], tokens: ["Good", "Ġmorning"], '
    "words: [Some(0), Some(1)], offsets: [(0, 4), (4, 12)], attention_mask: [1, 1] }",
    "[src/main.rs:7:5] ids = [\n    10248,\n    3329,\n]",
    "Ok([10248u32, 3329u32])",
    "2024/03/14 09:26:53 tokens: [10248 3329]",
    "{InputIDs:[10248 3329] AttentionMask:[1 1]}",
    "[]int{10248, 3329}",
    "[2]int32{10248, 3329}",
    "long[] ids = new long[]{10248L, 3329L};",
    "int[2] { 10248, 3329 }",
    "$1 = std::vector of length 2, capacity 2 = {10248, 3329}",
    "ids:\n- 10248\n- 3329",
    "[2024-03-14 09:26:53,123] [INFO] [4242] got [10248, 3329]",
    "Mar 14 09:26:53 host server[4242]: [10248, 3329]",
    "\x1b[32mINFO\x1b[0m Token IDs: 10248 3329",
    '{"level": "info", "msg": "sent ids=[10248, 3329]"}',
    'id,input_ids\n7,"[10248, 3329]"',
    '"10248, 3329"',
    '["10248", "3329"]',
    "torch.Size([1, 2]) tensor([[10248, 3329]])",
    "[tensor(10248, device='cuda:0'), tensor(3329, device='cuda:0')]",
    "tf.Tensor([10248  3329], shape=(2,), dtype=int32)",
    "{'attention_mask': <tf.Tensor: shape=(1, 2), dtype=int32, numpy=array([[1, 1]], dtype=int32)>, "
    "'input_ids': <tf.Tensor: shape=(1, 2), dtype=int32, numpy=array([[10248, 3329]], dtype=int32)>}",
    "input ids: [10248, 3329]\ntoken type ids: [0, 0]\nattention mask: [1, 1]",
    "     id      piece\n0  10248       Good\n1   3329   Ġmorning",
    "   start     piece     id\n0      0      Good  10248\n1      4  Ġmorning   3329",
    "| piece | id |\n|---|---|\n| Good | 10248 |\n| Ġmorning | 3329 |",
    "input_ids         [10248, 3329]\nattention_mask          [1, 1]\nName: 0, dtype: object",
    '{"model": "m", "response": "ok", "context": [10248, 3329], "eval_count": 2}',
    "```python\n>>> tok.encode(text)\n[10248, 3329]\n```",
    "[10248.0, 3329.0]",
]


@pytest.mark.parametrize("pasted", GOOD_MORNING)
def test_ids_are_found_in_whatever_surrounds_them(pasted):
    [row] = decode_pasted(load("gpt2"), pasted)
    assert (row.text, row.ids) == ("Good morning", reference("gpt2")("Good morning", False))


def test_listed_pieces_may_be_digits_brackets_or_quotation_marks():
    text = '[1]\'\n"2, 3"'
    ids = reference("gpt2")(text, False)
    listing = "\n".join(f"{number:6} -> {load('gpt2').decode([number])!r}" for number in ids)
    assert [row.text for row in decode_pasted(load("gpt2"), listing)] == [text]


@pytest.mark.parametrize(
    "pasted",
    [
        '{"id": 1, "input_ids": [10248, 3329]}\n{"id": 2, "input_ids": [15496]}',
        "{'input_ids': tensor([[10248, 3329], [15496]]), 'attention_mask': tensor([[1, 1], [1]])}",
        "RequestOutput(prompt_token_ids=[10248, 3329], outputs=[Output(index=0, token_ids=[15496])])",
        "[INFO] sent [10248, 3329]\n[INFO] sent [15496]",
        "0    [10248, 3329]\n1          [15496]\nName: input_ids, dtype: object",
        "tensor([10248, 3329])\ntensor([15496])",
    ],
)
def test_several_records_give_several_rows(pasted):
    assert read_ids(pasted) == [[10248, 3329], [15496]]


def test_view_says_what_was_taken_and_left():
    pasted = "{'labels': [-100, -100, 3329, 50256], 'attention_mask': [1, 1, 1, 1], '<b>': [1, 2]}"
    [row] = rows = decode_pasted(load("gpt2"), pasted, skip_special_tokens=True)
    assert (row.text, row.ids) == (" morning", [3329, 50256])
    view = decoded_view(rows)
    for said in ("Taken from “labels”", "not trained: 2", "left out: 1", "over: attention_mask, &lt;b&gt;"):
        assert said in view


@pytest.mark.parametrize(
    ("pasted", "message"),
    [
        ("[15496, 995]\n[10248, 33", "not closed"),
        ("[[15496, 995],\n [10248, 3329],", "not closed"),
        ("[15496, 995]\n248, 3329]", "broken at"),
        ("[154\n96, 995]", "broken at"),
        ("1,024", "may be one number or several"),
        ("tokens: 1,024", "may be one number or several"),
        ("torch.Size([1, 12])", r"only these: “torch.Size \[1, 12\]”"),
        ("(1, 12, 768)", "only these"),
        ("input_ids: (2, 128)", "only these"),
        ("shape of input_ids: [1, 12]", "only these"),
        ("RuntimeError: got [1, 12] but wanted more", "only these"),
        ("a: [1, 2]\nb: [3, 4]", r"a \[1, 2\]; b \[3, 4\]"),
        ("the scores of the three runs were 12 13 14", "Found no IDs"),
        ("took 1 2 3", "among other text"),
        ("[rank0]: ids: 15496 995\n[rank0]: 13 14", "Found no|among other text"),
        ("15496 -> 'Good'\n995 -> ' morning'", "Found no|among other text"),
    ],
)
def test_numbers_that_may_not_be_the_whole_ids_are_refused(pasted, message):
    with pytest.raises(TokenprismError, match=message):
        decode_pasted(load("gpt2"), pasted)


def test_llama_cpps_pairs_give_their_ids_and_not_their_punctuation():
    assert [row.text for row in decode_pasted(load("gpt2"), "[ 'Hello':15496, ',':11, '.':13 ]")] == [
        "Hello,."
    ]


def test_swifts_log_has_a_row_of_ids_and_one_of_labels():
    log = (
        "[INFO:swift] [INPUT_IDS] [10248, 3329]\n[INFO:swift] [INPUT] Good morning\n"
        "[INFO:swift] [LABELS_IDS] [-100, 3329]\n[INFO:swift] [LABELS] [-100 * 1] morning"
    )
    rows = decode_pasted(load("gpt2"), log)
    assert [(row.key, row.text) for row in rows] == [
        ("INPUT_IDS", "Good morning"),
        ("LABELS_IDS", " morning"),
    ]


PREFIXES = [
    *("", "[rank0]:", "[rank0]: ", "2024-03-14 09:26:{n:02},123 INFO ", "Mar 14 09:26:{n:02} host app[42]: "),
    *("(Worker pid=77) ", "web-1  | ", "> ", "0: ", "{n} ", "[ 12.{n:03}] ", "17104084{n:02}.5 ", "{level} "),
]


def printed(rows, style, width):
    if style == "numpy":
        with np.printoptions(linewidth=width):
            return str(np.array(rows))
    if style == "array":
        with np.printoptions(linewidth=width):
            return repr(np.array(rows))
    if style == "torch":
        torch.set_printoptions(linewidth=width)
        text = repr(torch.tensor(rows))
        torch.set_printoptions(profile="default")
        return text
    if style == "json":
        return json.dumps({"input_ids": rows}, indent=1)
    if style == "pprint":
        return pprint.pformat(rows, width=width, compact=True)
    return textwrap.fill(str(rows), width, break_long_words=False)


def logged(text, prefix):
    lines = text.split("\n")
    return "\n".join(
        prefix.format(n=n % 60, level=("INFO", "WARN")[n % 2]) + line for n, line in enumerate(lines)
    )


STYLES = ["numpy", "array", "torch", "json", "pprint", "python"]
batches = st.integers(1, 12).flatmap(
    lambda size: st.lists(
        st.lists(st.integers(0, 200_000), min_size=size, max_size=size), min_size=1, max_size=3
    )
)


@settings(max_examples=600)
@given(
    batches,
    st.sampled_from(STYLES),
    st.integers(8, 90),
    st.sampled_from(PREFIXES),
    st.booleans(),
    st.booleans(),
)
def test_printed_ids_come_back_whole_or_are_refused(rows, style, width, prefix, flat, cut_anywhere):
    rows = rows[:1] if flat else rows
    text = printed(rows[0] if flat else rows, style, width)
    if cut_anywhere:  # as a terminal wraps, also inside a number
        text = "\n".join(
            line[at : at + width - 3] for line in text.split("\n") for at in range(0, len(line), width - 3)
        )
    with contextlib.suppress(TokenprismError):
        assert read_ids(logged(text, prefix)) in (rows, None)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("prefix", [each for each in PREFIXES if each not in ("{n} ", "{level} ")])
def test_list_that_wraps_under_a_logs_prefix_is_read(style, prefix):
    rows = [list(range(15_000, 15_012)), list(range(90, 102))]
    assert read_ids(logged(printed(rows[0], style, 30), prefix)) == rows[:1]
    assert read_ids(logged(printed(rows, style, 30), prefix)) == rows


@pytest.mark.parametrize("pasted", ["[101, 2057, 102, 0]", "[CLS] we [SEP] [PAD]"])
def test_special_tokens_can_be_skipped(pasted):
    [row] = decode_pasted(load("bert-base-uncased"), pasted, skip_special_tokens=True)
    assert (row.text, row.special_skipped) == ("we", 3)


@pytest.mark.parametrize("name", ["gpt2", "cl100k_base", "byte"])
@pytest.mark.parametrize(
    "pasted",
    [
        "this is not a list",
        "Please decode these, thanks!",
        "I have 3 cats and 2 dogs.",
        "le café est bon",
        '{"count": 2, "total_tokens": 7}',
        "request 12 is done\nrequest 13 is done",
        "1 apples\n2 pears",
        "[INFO] server[4242]: started",
    ],
)
def test_what_is_neither_ids_nor_pieces_is_not_echoed(name, pasted):
    with pytest.raises(TokenprismError, match=r"ordinary text|Found no|among other text"):
        decode_pasted(load(name), pasted)
