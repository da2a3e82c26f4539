import json

import pytest
import sentencepiece
import transformers
from huggingface_hub import hf_hub_download

import tokenprism
from tests.core.tokenizers.sources.test_formats import TEXT, opened, trained
from tests.support import cli, load, write_folder
from tests.support.hard_texts import HARD_TEXTS
from tokenprism import TokenprismError, explain
from tokenprism.features.build import converting, editing, race, saving, training
from tokenprism.text.corpus import built_in

SENTENCES = [sentences[3] for sentences in built_in().values()]


def through_transformers(tokenizer, folder):
    write_folder(saving.folder_files(tokenizer), folder)
    return transformers.AutoTokenizer.from_pretrained(folder)


@pytest.mark.parametrize("algorithm", ["bpe", "wordpiece", "unigram"])
def test_trained_tokenizer_loads_in_transformers_with_the_same_ids(algorithm, tmp_path):
    tokenizer = trained(algorithm, lowercase=True)
    theirs = through_transformers(tokenizer, tmp_path)
    for text in (TEXT, *SENTENCES):
        assert theirs.encode(text) == tokenizer.encode(text).ids == explain(tokenizer, text).ids
    assert tokenizer.encode("The").ids == tokenizer.encode("the").ids
    assert tokenizer.encode(built_in()["zh-Hans"][0]).unknown_share == 0


@pytest.mark.parametrize(
    "name", ["smollm2-instruct", "roberta-base", "distilbert-sst2", "t5-small", "cl100k_base"]
)
def test_downloaded_folder_gives_the_same_ids(name, tmp_path):
    theirs = through_transformers(load(name), tmp_path)
    for text in (TEXT, "1234567 \n \n", *SENTENCES, *HARD_TEXTS):
        assert theirs.encode(text) == load(name).encode(text).ids
    assert (theirs.pad_token, bool(theirs.chat_template)) == (
        load(name).roles().get("pad_token"),
        name == "smollm2-instruct",
    )


@pytest.mark.parametrize("fallback", [False, True])
@pytest.mark.parametrize("algorithm", ["sentencepiece-unigram", "sentencepiece-bpe"])
def test_sentencepiece_converts_with_the_same_ids_and_differences_are_reported(algorithm, fallback, tmp_path):
    native = trained(algorithm, byte_fallback=fallback)
    files = native.files()
    assert len(files["tokenizer.vocab"].splitlines()) == native.vocab_size
    plain, fast = (
        sentencepiece.SentencePieceProcessor(model_proto=files["tokenizer.model"]),
        converting.as_fast(native),
    )
    theirs, texts = (
        through_transformers(fast, tmp_path),
        built_in()["de"] + built_in()["ja"],
    )
    assert (
        [theirs.encode(text) for text in texts]
        == [explain(fast, text).ids for text in texts]
        == plain.encode(texts)
    )
    report = converting.agreement(native, fast, [*texts, "typed </s>"])
    assert (report.texts, report.differing, report.examples[0][0].text) == (81, 1, "typed </s>")


def test_t5_converts_with_location_tokens_and_an_end_template(tmp_path):
    model = hf_hub_download("google-t5/t5-small", "spiece.model")
    done = cli(
        "convert",
        "-t",
        model,
        "-o",
        tmp_path,
        "--series",
        "<loc_0>",
        "<loc_99>",
        "--template",
        "$A </s>",
        "--json",
    )
    assert json.loads(done.stdout)["vocab_size"] == 32_100
    theirs = transformers.AutoTokenizer.from_pretrained(tmp_path)
    assert theirs.convert_tokens_to_ids(["<loc_0>", "<loc_99>"]) == [32_000, 32_099]
    assert theirs.encode("This is a test sentence to tokenize.") == [
        100,
        19,
        3,
        9,
        794,
        7142,
        12,
        14145,
        1737,
        5,
        1,
    ]
    assert theirs.encode("This", "This") == [100, 1, 100, 1]
    assert "not an empty folder" in cli("convert", "-t", model, "-o", tmp_path).stderr


def test_train_command_saves_what_load_opens(tmp_path):
    corpus = "\n".join(built_in()["en"]).encode("utf-16")
    done = cli(
        "train", "-a", "sentencepiece-bpe", "--vocab-size", 300, "-o", tmp_path, "--json", stdin=corpus
    )
    assert json.loads(done.stdout)["files"] == ["tokenizer.model", "tokenizer.vocab"]
    assert tokenprism.load(tmp_path).vocab_size == 300


def test_extending_leaves_the_original_alone():
    original = load("bert-base-uncased")
    extended = editing.extend(original, "b", ["[X]", "Tokenprism"], single="[X] $A", pair="$A [X] $B:1")
    assert extended.encode("Tokenprism").ids == [30522, 30523]
    assert tokenprism.batch(extended, ["a"], ["b"]).token_type_ids == [[0, 0, 1]]
    assert (original.vocab_size, original.encode("a").ids) == (30522, [101, 1037, 102])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"single": "$A <nope>"}, "“<nope>” is not in"),
        ({"single": "$A $B"}, "exactly one"),
        ({"pair": "$A"}, "exactly one"),
    ],
)
def test_bad_template_is_named(options, message):
    with pytest.raises(TokenprismError, match=message):
        editing.extend(load("gpt2"), "b", **options)


@pytest.mark.parametrize("ends", [("<a_0>", "<b_9>"), ("<a_9>", "<a_0>"), ("a", "b"), ("a0", "a99999")])
def test_bad_series_is_named(ends):
    with pytest.raises(TokenprismError, match="is no series"):
        editing.series(*ends)


@pytest.mark.parametrize("algorithm", list(training.Algorithm))
def test_too_small_a_vocabulary_or_no_text_is_explained(algorithm):
    with pytest.raises(TokenprismError, match="Choose a size from"):
        training.train("a", lambda: built_in()["zh-Hans"], training.Recipe(algorithm, 100))
    with pytest.raises(TokenprismError, match="no text"):
        training.train("a", lambda: [" "], training.Recipe(algorithm, 1_000))


@pytest.mark.parametrize(
    ("kind", "slow"), [("uncased", "python"), ("sentencepiece", "sentencepiece"), ("merges", "replay")]
)
def test_fast_and_slow_agree(kind, slow):
    result = race.race(opened(kind), built_in()["en"])
    assert (result.slow, [(lap.sentences, lap.differing) for lap in result.laps]) == (
        slow,
        [(1, 0), (100, 0), (1_000, 0)],
    )


@pytest.mark.parametrize("special", [False, True])
def test_added_words_match_as_in_transformers(special):
    words, text = ["kombucha", "Crème"], "Kombucha tastes of CRÈME, kombucha of creme and Crème"
    theirs = transformers.AutoTokenizer.from_pretrained("google-bert/bert-base-uncased")
    theirs.add_tokens(words, special_tokens=special)
    extended = editing.extend(load("bert-base-uncased"), "b", words, special=special)
    assert extended.encode(text).ids == theirs.encode(text) == explain(extended, text).ids
    assert (extended.encode("Kombucha tastes").ids == [101, 30522, 16958, 102]) != special


def test_word_that_the_normalizer_deletes_is_refused():
    with pytest.raises(TokenprismError, match="leaves nothing"):
        editing.extend(load("bert-base-uncased"), "b", ["\u200b"])
