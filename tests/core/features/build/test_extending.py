import json
import runpy

import pytest
import torch
import transformers

import tokenprism
from tests.support import cli, load, write_folder
from tests.support.chats import SMOL, chat_tokenizer
from tests.support.hard_texts import HARD_TEXTS
from tokenprism import TokenprismError
from tokenprism.features.build import converting, editing, saving, training
from tokenprism.features.build.extending import Extension
from tokenprism.text.corpus import built_in

CHINESE, ENGLISH, HINDI = (built_in()[code] for code in ("zh-Hans", "en", "hi"))


def extended(base, texts, size):
    return Extension(converting.as_fast(base), size).learn(lambda: texts)


def saved(tokenizer, folder):
    write_folder(saving.folder_files(tokenizer), folder)
    return transformers.AutoTokenizer.from_pretrained(folder)


def tokens(tokenizer, texts):
    return sum(tokenizer.count(texts)[0])


def with_fallback():
    recipe = training.Recipe(training.Algorithm.SENTENCEPIECE_BPE, 600, byte_fallback=True)
    return converting.as_fast(training.train("a", lambda: ENGLISH, recipe))


@pytest.mark.parametrize("name", [SMOL, "qwen3", "fallback"])
def test_new_entries_follow_the_old_and_can_all_be_reached(name, tmp_path):
    base = with_fallback() if name == "fallback" else chat_tokenizer(name)
    made = extended(base, CHINESE, 200)
    theirs, found = saved(made, tmp_path), tokenprism.diff(base, made)
    assert (len(found.added), found.removed, found.moved, found.template) == (200, [], [], [])
    assert made.vocab_size == len(theirs) == base.vocab_size + 200
    assert tokens(made, CHINESE) < tokens(base, CHINESE)
    for text in (*CHINESE, *ENGLISH, *HARD_TEXTS):
        ids, old = made.encode(text).ids, base.encode(text).ids
        assert theirs.encode(text) == ids
        assert [at for each in ids for at in made.report.old_ids.get(each, [each])] == old
        assert theirs.decode(ids) == base.library.decode(old, skip_special_tokens=False)
    before, after = (
        {f.kind: f.count for f in tokenprism.doctor(each).findings}
        for each in (base, tokenprism.load(tmp_path))
    )
    assert after.items() <= before.items()


@pytest.mark.parametrize("name", [SMOL, "fallback"])
def test_curve_from_one_run_is_what_smaller_extensions_give_on_held_out_text(name):
    base = with_fallback() if name == "fallback" else load(SMOL)
    large, small = (extended(base, CHINESE, size).report for size in (200, 100))
    assert dict(large.curve)[100] == small.curve[-1][1] < small.curve[0][1]
    assert 0 < large.held_out < len("".join(CHINESE)) / 5


def test_smollm2_gets_within_a_hundredth_of_the_papers_toolkit(flores):
    dev, devtest = (text.splitlines() for text in flores["zho_Hans"])
    made = extended(load(SMOL), dev, 2_000)
    assert tokens(load(SMOL), devtest) == 73_214
    assert tokens(made, devtest) <= 1.01 * 38_098
    assert made.report.parameters == 2_000 * 576


def test_corpus_that_runs_out_keeps_what_was_learnt():
    report = extended(load("gpt2"), ["茶"], 50).report
    assert (len(report.old_ids), report.notes[0].kind, report.curve) == (
        len(load("gpt2").encode("茶").ids) - 1,
        "ran_out",
        [],
    )


@pytest.mark.parametrize("name", ["bert-base-uncased", "t5-small"])
def test_vocabulary_without_merges_is_refused(name):
    with pytest.raises(TokenprismError, match="has no merges"):
        extended(load(name), CHINESE, 10)


@pytest.mark.slow
def test_saved_script_starts_each_new_row_of_a_real_model_as_a_mean(tmp_path):
    folder = tmp_path / "tokenizer"
    done = cli(
        "extend", "-t", "gpt2", "--size", 20, "-o", folder, "--json", stdin="\n".join(CHINESE).encode()
    )
    assert json.loads(done.stdout).items() >= {"added": 20, "vocab_size": 50_277}.items()
    runpy.run_path(folder / "resize_embeddings.py")["resize"](
        "distilbert/distilgpt2", folder, tmp_path / "model"
    )
    model = transformers.AutoModelForCausalLM.from_pretrained(tmp_path / "model")
    table = model.get_input_embeddings().weight
    for new, old in json.loads((folder / "new_tokens.json").read_text())["old_ids"].items():
        assert torch.allclose(table[int(new)], table[old].mean(dim=0))
    ids = transformers.AutoTokenizer.from_pretrained(tmp_path / "model")(CHINESE[0], return_tensors="pt")
    assert model(**ids).logits.shape[-1] == 50_277


@pytest.mark.parametrize("special", [False, True])
def test_added_words_with_accents_round_trip_in_transformers(special, tmp_path):
    words = ["Müller", "Herr Müller", "Łódź", "a.ñ+", "绿茶"]
    theirs = saved(editing.extend(load("gpt2"), "a", words, special=special), tmp_path)
    assert [theirs.decode([50_257 + at]) for at in range(5)] == words
    assert theirs.decode(theirs.encode("Grüße, Müller")) == "Grüße, Müller"


def test_convert_keeps_old_ids_warns_of_longer_texts_and_reports_on_what_it_saved(tmp_path):
    (tmp_path / "texts.txt").write_text("the weather\nsome tea")
    done = cli(
        "convert",
        "-t",
        "gpt2",
        "-o",
        tmp_path / "out",
        "--add",
        "the",
        "--add",
        "é",
        "--add",
        "eath",
        "--add",
        "eathe",
        "-f",
        tmp_path / "texts.txt",
    )
    assert "keeps its ID: “the”, “é”" in done.stderr
    assert "Texts that get longer: 1 of 2" in done.stderr
    assert "saved tokenizer gives other IDs than the original on 1 of 2" in done.stdout


def test_training_keeps_marks_with_their_letters():
    bpe = training.train("a", lambda: HINDI, training.Recipe(training.Algorithm.BPE, 3_000))
    assert len(bpe.encode(word := HINDI[0].split()[0]).ids) == 1 < len(word)
    pieces = training.train(
        "a", lambda: [*HINDI, "Über น้ำ"], training.Recipe(training.Algorithm.WORDPIECE, 900, True)
    )
    text = f"{HINDI[0].split()[0]} Über น้ำ"
    assert pieces.decode(pieces.encode(text).body_ids) == text.lower()


def test_added_word_that_breaks_up_ordinary_ones_is_warned_of_without_a_sample(tmp_path):
    done = cli("convert", "-t", "gpt2", "--add", "tio", "-o", tmp_path / "out")
    assert "Texts that get longer" in done.stderr
