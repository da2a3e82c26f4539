"""The app checks a file in a process of its own."""

import functools
import pickle

import psutil
import pytest

import tokenprism
from tests.core.features.dataset.test_reports import CHATS, TEXTS, survey_of
from tests.support import SPLITTERS, load, own_code, write_folder
from tests.support.chats import SMOL
from tokenprism import TokenprismError, check
from tokenprism.features.chat.templates import NoTemplateError
from tokenprism.work import worker


def workers():
    return [each for each in psutil.Process().children() if "measuring_process" in str(each.cmdline())]


def test_worker_finds_what_check_finds():
    rows = [*CHATS, {"messages": "broken"}, CHATS[3]]
    ours, expected = survey_of(SMOL, rows, in_worker=True).run().report(60), check(load(SMOL), rows, 60)
    assert (ours.rows_by_length, ours.trained_tokens) == (expected.rows_by_length, expected.trained_tokens)
    assert [(each.kind, each.rows) for each in ours.findings] == [
        (each.kind, each.rows) for each in expected.findings
    ]


def test_stop_ends_the_worker_and_the_next_one_finds_duplicates_of_its_rows():
    survey = survey_of("byte", TEXTS * 10, in_worker=True)

    def stop(_done):
        assert workers()
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        survey.run(stop)
    assert not workers()
    assert 0 < len(survey.rows) < len(TEXTS)
    assert survey.run().report(None).found["duplicate"].count == 9 * len(TEXTS)


def test_error_comes_back_as_it_was_raised():
    with pytest.raises(NoTemplateError, match="“word” has no chat template"):
        survey_of("word", CHATS, in_worker=True).run()


def test_worker_that_the_system_ends_gives_a_message():
    survey = survey_of("byte", ["tea"] * 50_000, in_worker=True)
    # Rows that were on their way still arrive, and a dead process has no command line to be found by.
    kill_once = functools.cache(lambda: workers()[0].kill())
    with pytest.raises(TokenprismError, match="ended early"):
        survey.run(lambda _done: kill_once())


def test_every_thread_of_a_long_check_yields_the_processor(monkeypatch):
    monkeypatch.setattr(worker, "SECONDS_AT_FULL_PRIORITY", 0)

    def look(_done):
        (process,) = workers()
        assert {psutil.Process(thread.id).nice() for thread in process.threads()} == {worker.LOW_PRIORITY}
        assert process.num_threads() > 1
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        survey_of("byte", ["tea"] * 50_000, in_worker=True).run(look)


@pytest.mark.parametrize("name", SPLITTERS)
def test_splitter_in_use_pickles(name):
    ids = load(name).encode("今天 tea").ids
    assert pickle.loads(pickle.dumps(load(name))).encode("今天 tea").ids == ids


def test_tokenizer_with_its_own_code_is_opened_again_in_the_worker(tmp_path):
    write_folder(own_code.repository(tmp_path / "mark"), tmp_path / "own")
    tokenizer = tokenprism.load(tmp_path / "own", trust_remote_code=True)
    survey = survey_of(tokenizer, [{"text": "tea 茶"}], in_worker=True)
    assert survey.run().report(None).tokens == len(["<s>", "te", "a", " ", "茶"])
