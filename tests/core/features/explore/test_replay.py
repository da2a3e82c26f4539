import math
from collections import Counter
from itertools import product

import pytest
import tokenizers
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenprism
from tests.support import PRETRAINED, load, reference, unicode_text
from tests.support.hard_texts import HARD_TEXTS
from tokenprism import TokenprismError, explain
from tokenprism.features.explore import focus
from tokenprism.features.explore.explanation import Explanation
from tokenprism.text.corpus import built_in


def trace(name, text):
    return explain(load(name), text).word_at(1).trace


def saved(model, tmp_path):
    tokenizers.Tokenizer(model).save(str(tmp_path / "tokenizer.json"))
    return tokenprism.load(tmp_path / "tokenizer.json")


@pytest.mark.parametrize("name", PRETRAINED)
def test_replay_gives_the_librarys_ids_on_hard_texts(name):
    for text in HARD_TEXTS:
        assert explain(load(name), text).ids == reference(name)(text, True)


@pytest.mark.parametrize("name", PRETRAINED)
def test_replay_gives_the_librarys_ids_on_flores(name, flores):
    assert len(flores) == 10
    for dev, _devtest in flores.values():
        text = "\n".join(dev.split("\n")[:200])
        assert explain(load(name), text).ids == reference(name)(text, True)


@pytest.mark.parametrize("name", PRETRAINED)
@settings(max_examples=80)
@given(text=unicode_text, split=st.booleans())
def test_replay_gives_the_real_ids_and_every_token_has_its_word(name, text, split):
    explanation = explain(load(name), text, split_special_tokens=split)
    encoding = explanation.encoding
    assert explanation.ids == encoding.ids
    for position in encoding.body:
        word = explanation.word_at(position)
        assert position in focus.around(encoding, word.tokens, position)


def test_letter_newer_than_tiktokens_tables_is_split_as_tiktoken_does():
    text = "".join(f"a{chr(point)}'s " for point in (0x088F, 0xA7CE, 0x10940, 0x323B0, 0x1E6C0))
    assert explain(load("cl100k_base"), text).ids == reference("cl100k_base")(text, True)


def test_merges_fire_by_rank_and_not_from_the_left():
    # The first lines of GPT-2's merges.txt are "Ġ t", "Ġ a", "h e", and its seventh "Ġt he".
    assert [(merge.left, merge.right, merge.rank) for merge in trace("gpt2", " the").merges] == [
        *(("Ġ", "t", 0), ("h", "e", 2), ("Ġt", "he", 6))
    ]


def test_character_is_followed_to_its_ids():
    table = focus.byte_table(load("gpt2").encode("爱"), range(3))
    assert table == focus.ByteTable([("爱", 3)], b"\xe7\x88\xb1", "çĪ±", [(163, 1), (230, 1), (109, 1)])


def test_wordpiece_keeps_each_attempt_and_why_a_word_is_unknown():
    first, second = trace("bert-base-uncased", "tokenization").searches
    assert (first.misses[0], first.misses[-1], first.found, second.found) == (
        "tokenization",
        "tokeni",
        "token",
        "##ization",
    )
    assert [search.found for search in trace("bert-base-chinese", "iPhone").searches] == ["i", None]
    assert trace("bert-base-uncased", "a" * 101).searches == []


def test_unigrams_runners_up_and_samples_equal_a_count_of_every_split():
    model, word = load("t5-small").pipeline.model, "▁teas"
    splits = {}
    for cuts in product(("", "|"), repeat=len(word) - 1):
        pieces = tuple("".join(map("".join, zip(word, (*cuts, ""), strict=True))).split("|"))
        if all(piece in model.scores for piece in pieces):
            splits[pieces] = sum(model.scores[piece] for piece in pieces)
    lattice = model.lattice(word)
    assert [path.score for path in lattice.ranked(5)] == pytest.approx(
        sorted(splits.values(), reverse=True)[:5]
    )

    drawn = lattice.sample(3_000, seed=1, sharpness=0.2)
    assert drawn[:5] == lattice.sample(5, seed=1, sharpness=0.2) != lattice.sample(5, seed=2, sharpness=0.2)
    counts = Counter(tuple(edge.piece for edge in path.edges) for path in drawn)
    whole = sum(math.exp(0.2 * score) for score in splits.values())
    for path, probability in lattice.with_probabilities(drawn[:5], 0.2):
        assert probability == pytest.approx(math.exp(0.2 * path.score) / whole)
    for pieces, score in splits.items():
        assert counts[pieces] / len(drawn) == pytest.approx(math.exp(0.2 * score) / whole, abs=0.03)


@pytest.mark.parametrize(
    "options",
    [
        {"byte_fallback": True, "fuse_unk": True},
        {"fuse_unk": True, "ignore_merges": True},
        {"continuing_subword_prefix": "##", "end_of_word_suffix": "</w>"},
    ],
)
def test_other_kinds_of_bpe_replay_exactly(options, tmp_path):
    marks = {key: value for key, value in options.items() if isinstance(value, str)}
    library = tokenizers.Tokenizer(tokenizers.models.BPE(unk_token="<unk>", **options))
    library.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    special = ["<unk>", *(f"<0x{byte:02X}>" for byte in range(256))]
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=700, special_tokens=special, show_progress=False, **marks
    )
    library.train_from_iterator(built_in()["en"], trainer)
    library.save(str(tmp_path / "tokenizer.json"))
    text = " ".join(built_in()["fr"][:5] + built_in()["ja"][:2])
    assert explain(tokenprism.load(tmp_path / "tokenizer.json"), text).ids == library.encode(text).ids


def test_unigram_with_byte_fallback_replays_exactly(tmp_path):
    pieces = [("<unk>", 0.0), ("a", -1.0), *((f"<0x{byte:02X}>", -9.0) for byte in range(256))]
    tokenizer = saved(tokenizers.models.Unigram(pieces, 0, True), tmp_path)
    assert explain(tokenizer, "a爱茶a").ids == [1, *(byte + 2 for byte in "爱茶".encode()), 1]


def test_dropout_and_rules_are_said_to_have_no_replay(tmp_path):
    random = saved(tokenizers.models.BPE({"a": 0, "aa": 1}, [("a", "a")], dropout=0.5), tmp_path)
    with pytest.raises(TokenprismError, match="dropout"):
        explain(random, "aa")
    with pytest.raises(TokenprismError, match="fixed rule"):
        explain(load("word"), "aa")


def test_steps_that_miss_the_real_tokens_are_not_shown():
    explanation = Explanation(load("gpt2").encode("tokenization"))
    explanation.pipeline = load("roberta-base").pipeline
    with pytest.raises(TokenprismError, match="no steps are shown"):
        explanation.word_at(0)
