import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import psutil
import pytest

from tests.support.chats import byte_tokenizer, said
from tokenprism import TokenprismError, chat
from tokenprism.features.chat import templates, workers

ECHO = "{% for m in messages %}{{ m.content }}{% endfor %}"
SLOW = (
    "{% for a in range(99999 if messages[0].content == 'slow' else 0) %}{{ range(99999) | sum }}{% endfor %}"
)


def rendered(source, text="tea"):
    return chat(byte_tokenizer(), said(("user", text)), chat_template=source).text


@pytest.fixture
def processes():
    """Gives the child processes that the test has started and that still run."""
    workers._retire(*workers._waiting)
    earlier = set(psutil.Process().children())
    return lambda: set(psutil.Process().children()) - earlier


def test_template_keeps_its_worker_and_another_gets_its_own(processes):
    assert rendered(ECHO) == "tea"
    (first,) = processes()
    assert rendered(ECHO, "茶") == "茶"
    assert processes() == {first}
    assert rendered(ECHO + "!") == "tea!"
    assert processes() > {first}
    assert rendered(ECHO + "?") == "tea?"
    assert len(processes()) == workers.MOST_WAITING
    assert not first.is_running()


def test_worker_that_is_not_used_again_ends(processes, monkeypatch):
    monkeypatch.setattr(workers, "WAITING_SECONDS", 0.1)
    with templates.running(byte_tokenizer(), ECHO):
        (worker,) = processes()
    assert psutil.wait_procs([worker], timeout=30)[0] == [worker]


def test_worker_that_died_or_ran_out_of_time_is_replaced(processes, monkeypatch):
    assert rendered(SLOW + ECHO) == "tea"
    (worker,) = processes()
    worker.kill()
    worker.wait()
    assert rendered(SLOW + ECHO) == "tea"
    with monkeypatch.context() as patch, pytest.raises(TokenprismError, match="was stopped"):
        patch.setattr(templates, "SECONDS", 0.1)
        rendered(SLOW + ECHO, "slow")
    assert rendered(SLOW + ECHO) == "tea"


def test_template_that_ran_out_of_memory_renders_the_next_chat():
    greedy = "{{ 'a' * (10 ** 10 if messages[0].content == 'greedy' else 0) }}" + ECHO
    with pytest.raises(TokenprismError, match="was stopped"):
        rendered(greedy, "greedy")
    assert rendered(greedy) == "tea"


def test_interrupted_chat_does_not_answer_the_next():
    def interrupt(*_):
        raise KeyboardInterrupt

    rendered(SLOW + ECHO)
    usual = signal.signal(signal.SIGALRM, interrupt)
    with pytest.raises(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, 0.3)
        rendered(SLOW + ECHO, "slow")
    signal.signal(signal.SIGALRM, usual)
    assert rendered(SLOW + ECHO) == "tea"


def test_each_chat_has_its_own_moment():
    for _chat in range(2):
        before = datetime.now()
        moment = datetime.fromisoformat(rendered("{{ strftime_now('%Y-%m-%d %H:%M:%S.%f') }}"))
        assert before <= moment <= datetime.now()


def test_threads_get_their_own_chats():
    texts = list(map(str, range(60)))
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(rendered, [ECHO] * len(texts), texts)) == texts


FORKING = f"""
import multiprocessing
import tokenprism

def rendered(text):
    messages = [dict(role="user", content=text)]
    return tokenprism.chat(tokenprism.load("char"), messages, chat_template={ECHO!r}).text

rendered("tea")
texts = list(map(str, range(60)))
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map(rendered, texts, 1) == texts
assert rendered("tea") == "tea"
"""


def test_forked_processes_get_their_own_chats_and_the_program_ends_without_a_warning():
    done = subprocess.run(
        [sys.executable, "-Wd::ResourceWarning", "-c", FORKING], capture_output=True, timeout=50
    )
    assert (done.returncode, done.stderr) == (0, b"")
