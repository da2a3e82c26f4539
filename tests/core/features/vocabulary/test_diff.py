import json

import pytest
import tokenizers
from huggingface_hub import hf_hub_download
from typer.testing import CliRunner

import tokenprism
from tests.support import load
from tokenprism import TokenprismError, diff
from tokenprism.cli import cli
from tokenprism.features.build import editing
from tokenprism.features.vocabulary.differences.verdict import Change, Entry
from tokenprism.features.vocabulary.view.changes import diff_view
from tokenprism.tokenizers.backends import pipelines

WORDS = ["[UNK]", "[PAD]", "t", "e", "a", "te", "tea", "ea"]
MERGES = [("t", "e"), ("te", "a"), ("e", "a")]


def saved(folder, words=WORDS, merges=MERGES, lowercase=False, added=(), **settings):
    model = tokenizers.models.BPE({word: i for i, word in enumerate(words)}, merges, unk_token="[UNK]")
    library = pipelines.bert(model, lowercase=lowercase)
    library.add_tokens(list(added))
    folder.mkdir()
    library.save(str(folder / "tokenizer.json"))
    settings = {"tokenizer_class": "PreTrainedTokenizerFast", "unk_token": "[UNK]", **settings}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    return str(folder)


@pytest.fixture
def against(tmp_path):
    def compare(old=None, texts=(), **changes):
        sides = saved(tmp_path / "old", **(old or {})), saved(tmp_path / "new", **changes)
        return diff(*map(tokenprism.load, sides), texts)

    return compare


def test_copy_is_identical(against):
    assert against().verdict == "identical"


def test_added_word_is_compatible_and_is_tried(against):
    found = against(added=["kombucha"])
    assert (found.verdict, found.added, found.moved) == (
        "compatible",
        [Entry("kombucha", None, len(WORDS))],
        [],
    )
    assert [sample.text for sample in found.samples] == ["kombucha"]


def test_entry_taken_from_the_middle_renumbers_the_rest(against):
    found = against(words=[word for word in WORDS if word != "[PAD]"])
    assert (found.verdict, found.removed) == ("incompatible", [Entry("[PAD]", 1, None)])
    assert found.moved == [Entry(word, i, i - 1) for i, word in enumerate(WORDS) if i > 1]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"lowercase": True}, Change("normalizer", "lowercase", "false", "true")),
        ({"merges": MERGES[::-1]}, Change("model", "merges[0]", '["t","e"]', '["e","a"]')),
        ({"merges": MERGES[:2]}, Change("model", "len(merges)", "3", "2")),
        ({"merges": []}, Change("model", "len(merges)", "3", "0")),
        ({"pad_token": "[UNK]"}, Change("special_tokens", "pad_token", None, "[UNK]")),
        ({"added": ["te"]}, Change("special_tokens", "te", None, "added, normalized")),
        ({"model_max_length": 8}, Change("settings", "model_max_length", None, "8")),
    ],
)
def test_each_changed_setting_is_named(against, changes, expected):
    found = against(**changes)
    assert (found.verdict, found.changes) == ("compatible", [expected])


def test_own_text_is_tried_first_and_its_place_is_marked(against):
    sample = against(texts=["tea TEA tea"], lowercase=True).samples[0]
    assert (sample.text, sample.offset) == ("tea TEA tea", 4)
    assert [len(side.changed) for side in (sample.first, sample.second)] == [3, 1]


def test_template_is_compared_line_by_line(against):
    found = against({"chat_template": "a\nb\nc\nd"}, chat_template="a\nb\n<C>\nd")
    assert (found.verdict, found.template) == ("compatible", [" b", "-c", "+<C>", " d"])
    assert "+&lt;C&gt;" in diff_view(found)


def test_one_vocabulary_in_two_libraries_has_the_same_entries():
    found = diff(load("gpt2"), load("r50k_base"))
    assert (found.verdict, found.same_library) == ("identical", False)


def test_sentencepiece_model_lacks_what_transformers_adds():
    found = diff(tokenprism.load(hf_hub_download("google-t5/t5-small", "spiece.model")), load("t5-small"))
    assert {entry.piece for entry in found.added} == {f"<extra_id_{number}>" for number in range(100)}
    assert (found.removed, found.moved) == ([], [])


def test_entries_are_those_of_the_librarys_vocabularies_and_the_view_stays_small():
    old, new = load("bert-base-uncased"), load("gpt2")
    found, before, after = diff(old, new), old.library.get_vocab(), new.library.get_vocab()
    assert {entry.piece for entry in found.added} == after.keys() - before.keys()
    assert {entry.piece for entry in found.removed} == before.keys() - after.keys()
    assert len(found.moved) == sum(after.get(piece, i) != i for piece, i in before.items())
    assert Change("special_tokens", "pad_token", "[PAD]", None) in found.changes  # a default of BERT's class
    assert len(diff_view(found)) < 40_000


def test_renumbered_entries_are_tried_and_printed_as_text(tmp_path):
    for name, ids in (("old", (256, 257)), ("new", (257, 256))):
        spelt = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
        pieces = [spelt.pre_tokenize_str(word)[0][0] for word in ("饕餮", "魑魅")]
        vocabulary = {piece: i for i, piece in enumerate(sorted(spelt.alphabet()))}
        vocabulary |= dict(zip(pieces, ids, strict=True))
        library = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, [], ignore_merges=True))
        library.pre_tokenizer, library.decoder = spelt, tokenizers.decoders.ByteLevel()
        library.save(str(tmp_path / f"{name}.json"))
    done = CliRunner().invoke(cli, ["diff", *(f"-t{tmp_path / name}.json" for name in ("old", "new"))])
    assert "饕餮  256 → 257" in done.stdout and "IDs differ: 2 of" in done.stdout


def test_splitter_has_nothing_to_compare():
    with pytest.raises(TokenprismError, match="no vocabulary"):
        diff(load("word"), load("gpt2"))


def test_command_begins_with_what_will_go_wrong_and_exits_with_3_on_a_difference(tmp_path):
    old, new = saved(tmp_path / "old"), saved(tmp_path / "new", added=["x"])
    same, other, as_json = (
        CliRunner().invoke(cli, ["diff", "-t", old, "-t", *rest]) for rest in ([old], [new], [new, "--json"])
    )
    assert (same.exit_code, other.exit_code, as_json.exit_code) == (0, 3, 3)
    assert same.stdout.startswith("Identical") and other.stdout.startswith("Some text will be split")
    assert json.loads(as_json.stdout).items() >= {"added": 1, "removed": 0, "moved": 0}.items()


def test_chinese_word_added_to_bert_is_tried_as_it_was_given():
    bert = load("bert-base-uncased")
    assert [sample.text for sample in diff(bert, editing.extend(bert, "a", ["乌龙茶"])).samples] == ["乌龙茶"]


def test_merges_are_counted_whatever_their_pieces_hold():
    pieces = ['"', "]", ",", "[", "],", "],[", '"],[', "\\", '"],[\\']
    merges = [("]", ","), ("],", "["), ('"', "],["), ('"],[', "\\")]
    old, new = (
        tokenprism.load(
            tokenizers.Tokenizer(tokenizers.models.BPE({piece: at for at, piece in enumerate(pieces)}, own))
        )
        for own in (merges, merges[:-1])
    )
    found = tokenprism.diff(old, new)
    assert found.changes == [("model", "len(merges)", "4", "3")]
    assert [sample.text for sample in found.samples] == pieces[-1:]
