import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tokenprism.features.explore.record import EXAMPLES, Explore
from tokenprism.features.pages import RECORDS
from tokenprism.records.fields import Choice, Number, Span, Switch
from tokenprism.serving.built_in import is_built_in
from tokenprism.work.shared_results import SharedResults


def test_thirty_who_ask_in_the_same_instant_get_one_result():
    shared, together, runs = SharedResults(), threading.Barrier(30), []

    def compute():
        runs.append(1)
        threading.Event().wait(0.05)
        return object()

    def ask(_):
        together.wait()
        return shared.get("slot", ["tea"], compute, may_keep=True)

    with ThreadPoolExecutor(30) as pool:
        assert len(set(pool.map(ask, range(30)))) == len(runs) == 1


def test_what_may_not_be_kept_is_read_but_never_added():
    shared = SharedResults()
    assert shared.get("slot", 1, lambda: "mine", may_keep=False) == "mine"
    assert shared.get("slot", 1, lambda: "everyone's", may_keep=True) == "everyone's"
    assert shared.get("slot", 1, lambda: "mine", may_keep=False) == "everyone's"


def test_failure_is_not_kept():
    shared = SharedResults()
    with pytest.raises(ZeroDivisionError):
        shared.get("slot", 1, lambda: 1 / 0, may_keep=True)
    assert shared.get("slot", 1, lambda: 2, may_keep=True) == 2


def test_next_visitor_takes_over_from_one_who_leaves():
    shared, others = SharedResults(), []
    with ThreadPoolExecutor(1) as pool:

        def leave():
            others.append(pool.submit(shared.get, "slot", 1, lambda: "second", may_keep=True))
            threading.Event().wait(0.05)
            raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            shared.get("slot", 1, leave, may_keep=True)
        assert others[0].result() == "second"


def test_result_unused_for_longest_makes_way():
    shared, runs = SharedResults(most=2), []
    for inputs in "abacab":
        shared.get("slot", inputs, lambda inputs=inputs: runs.append(inputs), may_keep=True)
    assert runs == list("abcb")


@pytest.mark.parametrize("record", RECORDS.values())
def test_example_is_built_in_until_any_text_file_or_name_is_the_visitors(record):
    assert all(is_built_in(record({}, language)) for language in ("en", "zh-Hans", "zh-Hant"))
    spellings = ["mine", '{"mine": ["a"]}', '[{"role": "mine"}]', '[{"id": "1", "name": "mine"}]', "7,8"]
    for field in record.fields():
        if not isinstance(field, Switch | Choice | Number | Span):
            changed = [record({field.key: text}) for text in spellings]
            assert not any(
                is_built_in(each) for each in changed if getattr(each, field.name) not in ((), field.default)
            )


def test_example_a_click_away_is_built_in():
    written = {"all.text": EXAMPLES[1]["text"], "all.tokenizer": "xlm-roberta-base"}
    assert is_built_in(Explore(written | {"explore.whitespace": "0"}))
