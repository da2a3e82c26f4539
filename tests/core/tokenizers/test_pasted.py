import pytest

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
        ("gpt2", "09:26:53 [INFO] generated 10248 3329 13", ["Good morning."]),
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
        ("gpt2", "ids=[10248, 33x9] mask=[1, 1]", "“33x9” is not a whole number"),
        ("gpt2", "1 2 3x 4 5 6", "“3x” is not a whole number"),
        ("gpt2", "[1, 2.5, 3]", "“2.5” is not a whole number"),
        ("gpt2", "Int32Array(102) [1, 2, ... 100 more items]", "tolist"),
        ("gpt2", "[[1, 2],\n ...,\n [3, 4]]", "tolist"),
        ("gpt2", "input_ids: [[1, 2],\n ...,\n [3, 4]]", "tolist"),
        ("gpt2", "0  10248\n1  3329\n   ...\n99  13\nLength: 100, dtype: int64", "tolist"),
        ("gpt2", "{'attention_mask': [1, 1]}", "under “attention_mask”, and are not token IDs"),
        ("cl100k_base", "100256", "is unused"),
        ("gpt2", "1 2 3x", "“3x” is not a whole number"),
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
    "Uint32Array(2) [ 10248, 3329, buffer: ArrayBuffer(8), byteLength: 8 ]",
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
    "[10248, 3329]\nTensor[[2], u32]",
    "2024/03/14 09:26:53 tokens: [10248 3329]",
    "{InputIDs:[10248 3329] AttentionMask:[1 1]}",
    "[]int{10248, 3329}",
    "[2]int32{10248, 3329}",
    "long[] ids = new long[]{10248L, 3329L};",
    "int[2] { 10248, 3329 }",
    "$1 = std::vector of length 2, capacity 2 = {10248, 3329}",
    "[1] 10248  3329",
    "2-element Vector{Int64}:\n 10248\n  3329",
    "ids:\n  10248\n  3329\nmask:\n  1\n  1",
    "INFO: [4242] made the mask and then sent [10248, 3329]",
    "ids:\n- 10248\n- 3329",
    "[2024-03-14 09:26:53,123] [INFO] [4242] got [10248, 3329]",
    "Mar 14 09:26:53 host server[4242]: [10248, 3329]",
    "09:26:53,123 DEBUG ids=10248,3329 took=12",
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
    "0    10248\n1     3329\nName: id, dtype: int64",
    "     id      piece\n0  10248       Good\n1   3329   Ġmorning",
    "   start     piece     id\n0      0      Good  10248\n1      4  Ġmorning   3329",
    "| piece | id |\n|---|---|\n| Good | 10248 |\n| Ġmorning | 3329 |",
    "input_ids         [10248, 3329]\nattention_mask          [1, 1]\nName: 0, dtype: object",
    '{"model": "m", "response": "ok", "context": [10248, 3329], "eval_count": 2}',
    "```python\n>>> tok.encode(text)\n[10248, 3329]\n```",
    "[10248, 3329",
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
    ("pasted", "unclosed"),
    [
        ("[15496, 995]\n[10248, 33", [False, True]),
        ('{"n": [1], "token_ids": [10248, 33\n', [True]),
        ("[10248, 3329]", [False]),
        ("10248 3329", [False]),
        ("[INFO] ids: 10248 3329", [False]),
    ],
)
def test_list_that_was_cut_off_is_said(pasted, unclosed):
    rows = decode_pasted(load("gpt2"), pasted)
    assert [row.unclosed for row in rows] == unclosed
    assert ("not closed" in decoded_view(rows)) == any(unclosed)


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
    with pytest.raises(TokenprismError, match=r"ordinary text|Found no IDs|not a whole number"):
        decode_pasted(load(name), pasted)
