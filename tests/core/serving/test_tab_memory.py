import pytest

from tokenprism import TokenprismError
from tokenprism.serving.tab_memory import HOURS, TabMemory


@pytest.fixture
def now():
    return [0]


@pytest.fixture
def memory(now):
    return TabMemory(most_mb=3, clock=lambda: now[0])


def test_tab_sees_only_its_own(memory):
    memory.put("a", "file", b"x", 1)
    memory.remove("b", "file")
    assert (memory.items("a"), memory.items("b")) == ({"file": b"x"}, {})


def test_time_runs_from_the_last_use(memory, now):
    memory.put("a", "file", b"x", 1)
    for hours, kept in ((HOURS - 0.1, True), (HOURS - 0.1, True), (HOURS + 0.1, False)):
        now[0] += 3600 * hours
        assert bool(memory.items("a")) == kept


def test_tab_unused_for_longest_makes_way(memory, now):
    for key in "abc":
        now[0] += 1
        memory.put(key, "file", key, 1_000_000)
    now[0] += 1
    memory.items("a")
    memory.put("d", "file", "d", 1_000_000)
    assert [key for key in "abcd" if memory.items(key)] == ["a", "c", "d"]


def test_what_could_never_fit_is_refused_and_costs_no_one_anything(memory):
    memory.put("a", "file", "a", 2_000_000)
    memory.put("a", "file", "again", 2_000_000)
    with pytest.raises(TokenprismError, match="holds 3 MB"):
        memory.put("a", "other", "b", 1_000_001)
    assert memory.items("a") == {"file": "again"}
