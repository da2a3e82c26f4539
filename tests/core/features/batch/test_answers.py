import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support import auto_tokenizer, load
from tests.support.hard_texts import HARD_TEXTS
from tokenprism import TokenprismError, batch
from tokenprism.features.batch.record import Batch
from tokenprism.features.batch.result import BatchResult
from tokenprism.features.result import Resources
from tokenprism.text.corpus import built_in

KINDS = ["bert-base-cased", "roberta-base", "xlm-roberta-base"]
WINDOWS = {"truncation": "only_second", "max_length": 24, "stride": 4, "return_overflowing_tokens": True}


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("side", ["left", "right"])
def test_offsets_and_sequence_ids_are_transformers(name, side):
    contexts = [built_in()[code][0] for code in ("en", "zh-Hans", "hi", "de")]
    options = WINDOWS | {"padding": True, "padding_side": side, "return_offsets_mapping": True}
    ours, theirs = (
        make(["Who?"] * 4, contexts, **options)
        for make in (lambda *a, **k: batch(load(name), *a, **k), auto_tokenizer(name))
    )
    assert ours.offset_mapping == theirs["offset_mapping"]
    assert all(ours.sequence_ids(row) == theirs.sequence_ids(row) for row in range(len(ours.input_ids)))


@pytest.mark.parametrize("name", KINDS)
@given(
    before=st.sampled_from(HARD_TEXTS),
    after=st.sampled_from(HARD_TEXTS),
    answer=st.sampled_from(["green tea", "绿茶", "42"]),
)
def test_answer_is_found_exactly_in_the_windows_that_hold_all_its_tokens(name, before, after, answer):
    tokenizer, start = load(name), len(before) + 3
    made = batch(tokenizer, ["Who?"], [f"{before} , {answer} , {after}"], **WINDOWS)
    alone = tokenizer.encode(f", {answer}", special_tokens=False).ids[
        len(tokenizer.encode(",", special_tokens=False).ids) :
    ]
    alone = alone[not tokenizer.decode(alone[:1]).strip() :]  # a space that is a token of its own
    found = [made.answer_positions(row, start, start + len(answer)) for row in range(len(made.input_ids))]
    assert all(
        ids[pair[0] : pair[1] + 1] == alone for ids, pair in zip(made.input_ids, found, strict=True) if pair
    )
    assert any(found) or len(alone) > WINDOWS["stride"] + 1


def result_for(name, **fields):
    link = {"input": "answer", "tokenizer": name, **fields}
    return BatchResult(
        Batch({k: v for k, v in Batch.read_link(link).changes.items() if v is not None}),
        Resources({name: load(name)}),
    )


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize(
    "fields",
    [{}, {"context": "很久以前，茶叶放在窗边的铁罐里。" * 3, "answer": "铁罐", "answer_start": "28"}],
)
def test_pages_python_gives_the_same_numbers(name, fields, capsys):
    printed, code = result_for(name, **fields).program
    exec(code, {})
    assert capsys.readouterr().out.strip() == printed


@pytest.mark.parametrize(
    ("fields", "kind"),
    [
        ({"answer": "indo"}, "covers_more"),
        (
            {
                "answer": "counter. The tea is kept in a tin by the window, away from the stove. Milk",
                "window_stride": "0",
            },
            "in_no_window",
        ),
    ],
)
def test_answer_that_a_model_cannot_give_is_said(fields, kind):
    assert kind in {note.kind for note in result_for("bert-base-cased", **fields).notes}


def test_span_outside_the_context_is_refused():
    with pytest.raises(TokenprismError, match="no span of the context"):
        batch(load("bert-base-cased"), ["Who?"], ["Me."]).answer_positions(0, 2, 9)
