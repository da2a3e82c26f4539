import pytest

from tokenprism.features.batch.record import Batch
from tokenprism.features.chat.record import Chat
from tokenprism.features.compare.record import Compare
from tokenprism.features.explore.record import Explore
from tokenprism.features.languages.record import Languages
from tokenprism.features.languages.typed_table import edited, with_columns
from tokenprism.features.vocabulary.record import Vocabulary
from tokenprism.records.fields import Upload
from tokenprism.serving.choices import Choices, turn_key
from tokenprism.serving.visitor import Visitor

# Format 1 of what the browser keeps. It must open in every later release.
STORED = {
    "format": "1",
    "all.lang": "zh-Hant",
    "all.present": "1",
    "all.text": "茶\r\n",
    "all.tokenizer": "own:mine",
    "all.own": "own:mine",
    "all.memory_key": "k",
    "explore.show": "bytes",
    "batch.file": '[{"id":"1","name":"a.csv","encoding":"cp950","columns":["text"],"first_row":4}]',
    "languages.table": '{"a":["x"]}',
    "chat.messages": '[{"role":"user","content":"a","name":"n"},{"role":"assistant","content":"b"}]',
    "chat.messages.1": "typed",
}


def restored(stored):
    choices = Choices()
    choices.restore(stored)
    return choices


def test_format_1_opens_whole():
    choices = restored(STORED)
    page, visitor = choices.read(Explore), choices.read(Visitor)
    assert (page.text, page.tokenizer, page.show, page.lang, page.present) == (
        "茶\r\n",
        "own:mine",
        "bytes",
        "zh-Hant",
        True,
    )
    assert (visitor.own, visitor.memory_key) == (("own:mine",), "k")
    assert choices.read(Batch).file == (Upload("1", "a.csv", "cp950", columns=["text"], first_row=4),)
    assert choices.read(Languages).table == {"a": ["x"]}
    assert choices.read(Chat).messages == [
        {"role": "user", "content": "a", "name": "n"},
        {"role": "assistant", "content": "typed"},
    ]
    assert choices.to_store() == []


@pytest.mark.parametrize("junk", ["", "{", "[1]", "[" * 9_999, "null", 5])
def test_damaged_item_loses_only_itself(junk):
    choices = restored(
        STORED | dict.fromkeys(["batch.file", "chat.messages", "explore.show", "no.such", "undo"], junk)
    )
    assert (choices.read(Batch).file, choices.read(Explore).show, choices.read(Explore).text) == (
        (),
        "text",
        "茶\r\n",
    )


def test_later_format_is_not_guessed_at():
    assert restored(STORED | {"format": "2"}).read(Explore) == Choices().read(Explore)


def test_what_was_chosen_since_wins_over_what_was_stored():
    choices = Choices()
    choices.set({Explore.text: "newer", Chat.messages: []})
    choices.restore(STORED)
    assert (choices.read(Explore).text, choices.read(Explore).show, choices.read(Chat).messages) == (
        "newer",
        "bytes",
        [],
    )


def test_text_and_tokenizer_hold_across_pages_and_each_page_has_its_own_usual_tokenizer():
    choices = Choices()
    assert (choices.read(Explore).tokenizer, choices.read(Chat).tokenizer) == ("gpt2", "smollm2-instruct")
    choices.set({Explore.text: "tea", Explore.tokenizer: "word"})
    assert (choices.read(Compare).text, choices.read(Chat).tokenizer) == ("tea", "word")


def test_choice_that_belongs_to_an_earlier_input_goes_with_it_on_every_page():
    choices = Choices()
    choices.set({Vocabulary.page: 3, Explore.step: 1, Explore.context: 9})
    choices.set({Chat.tokenizer: "word"})
    assert (choices.read(Vocabulary).page, choices.read(Explore).step, choices.read(Explore).context) == (
        1,
        None,
        "9",
    )


def test_browser_is_sent_the_servers_changes_and_not_what_it_typed():
    choices = Choices()
    choices.set({Explore.text: "a", Explore.units: True})
    choices.enter(Explore.text.key, "ab")
    choices.enter(turn_key(0), "c")
    choices.set({Explore.units: None})
    assert choices.to_store() == [(3, "explore.units", None)]
    assert (choices.text(Explore.text.key), choices.text(turn_key(0)), choices.text(turn_key(9))) == (
        "ab",
        "c",
        None,
    )


def test_reset_keeps_the_tab_and_language_and_can_be_undone_until_the_next_change():
    choices = restored(STORED | {"explore.tab": "why"})
    before = choices.read(Explore)
    choices.reset(Explore)
    assert choices.read(Explore) == Explore({"explore.tab": "why", "all.lang": "zh-Hant", "all.present": "1"})
    choices.undo()
    assert choices.read(Explore) == before
    choices.reset(Explore)
    choices.enter(Explore.text.key, "new")
    assert not choices.undos


def test_undo_steps_back_through_any_number_of_examples_to_the_visitors_text():
    choices, seen = restored(STORED), []
    for number in range(30):
        choices.replace({Explore.text: str(number)})
    while choices.undos:
        choices.undo()
        seen.append(choices.read(Explore).text)
    assert seen == [*map(str, range(28, 19, -1)), "茶\r\n"]


def test_undo_is_stored_until_the_next_change():
    def reloaded():
        return restored(STORED | {key: text for _serial, key, text in choices.to_store()})

    choices = restored(STORED)
    choices.reset(Explore)
    choices.replace({Explore.text: "example"})
    (later := reloaded()).undo()
    assert later.read(Explore) == restored(STORED).read(Explore)
    choices.set({Explore.units: True})
    assert not reloaded().undos


def test_undo_of_format_1_opens():
    choices = restored(STORED | {"undo": '{"all.text": "mine", "explore.show": null, "no.such": "x"}'})
    choices.undo()
    assert (choices.read(Explore).text, choices.read(Explore).show) == ("mine", "text")


def test_record_is_frozen():
    with pytest.raises(AttributeError):
        Explore({}).text = "a"


def test_new_and_short_columns_are_filled_out_and_lose_a_deleted_row_with_the_others():
    table = with_columns({"a": ["x", "y"], "b": ["1"]}, ["c"])
    edits = {"edited_rows": {}, "deleted_rows": [0], "added_rows": []}
    assert edited(table, edits) == {"a": ["y"], "b": [""], "c": [""]}
