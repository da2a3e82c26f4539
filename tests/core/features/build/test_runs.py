"""A training can be stopped and bounded, and holds up no other."""

import random
import subprocess
import sys
import time
from concurrent.futures import CancelledError, wait

import psutil
import pytest

from tokenprism import settings
from tokenprism.features.build import training, training_worker
from tokenprism.features.build.runs import Run
from tokenprism.features.build.training import Algorithm, Recipe
from tokenprism.features.build.training_process import MemoryLimitError
from tokenprism.work.shared_results import SharedResults

SMALL = Recipe(Algorithm.BPE, 260)


@pytest.fixture(scope="module")
def large():
    draw, characters = random.Random(0), list(map(chr, range(0x4E00, 0x5600)))
    return ["".join(draw.choices(characters, k=60)) for _ in range(30_000)]


def workers():
    return [each for each in psutil.Process().children() if training_worker.__file__ in each.cmdline()]


def test_small_training_ends_beside_a_large_one_which_then_stops_and_leaves_no_process(large):
    slow = Run(large, Recipe(Algorithm.UNIGRAM, 100_000))
    while not workers():
        time.sleep(0.01)
    quick = Run(["tea tea tea"], SMALL).model.result(60)
    assert quick.encode("tea").pieces == ["tea"]
    assert not slow.model.done()
    slow.stop()
    with pytest.raises(CancelledError):
        slow.model.result(60)
    assert workers() == []


def test_training_past_its_memory_is_ended_and_a_part_of_the_corpus_fits(large, monkeypatch):
    monkeypatch.setenv(settings.TRAINING_MEMORY, "100")
    with pytest.raises(MemoryLimitError, match="more than 100 MB"):
        Run(large, SMALL).model.result(60)
    assert Run(large, SMALL, 64).model.result(60).vocab_size == 260
    assert workers() == []


def test_built_in_corpus_is_learnt_once_for_all_who_ask_together(monkeypatch):
    calls, learn, shared = [], training.Recipe.learn, SharedResults()
    monkeypatch.setattr(training.Recipe, "learn", lambda *given: calls.append(1) or learn(*given))
    runs = [Run(["tea tea"], SMALL, shared=shared) for _ in range(5)]
    wait([run.model for run in runs], 60)
    assert (len({run.model.result() for run in runs}), calls) == (1, [1])


ENDLESS_TRAINING = """
import itertools, threading
from tokenprism.features.build import training
begun = threading.Event()
passes = iter([["tea"], itertools.repeat("tea")])
arguments = lambda: next(passes), None, lambda _: begun.set()
recipe = training.Recipe(training.Algorithm.BPE, 300)
threading.Thread(target=recipe.learn, args=arguments, daemon=True).start()
assert begun.wait(60)
"""


def test_program_can_exit_during_a_training():
    done = subprocess.run([sys.executable, "-c", ENDLESS_TRAINING], capture_output=True, timeout=90)
    assert (done.returncode, done.stderr) == (0, b"")
