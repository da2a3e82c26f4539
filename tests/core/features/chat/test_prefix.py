import json

import pytest

from tests.support import cli, load
from tests.support.chats import GET_TIME, SMOL, chat_tokenizer, said
from tokenprism import chat, common_prefix

TURNS = said(("user", "Tea?"), ("assistant", "Yes."), ("user", "Milk?"))
OTHER = {"type": "function", "function": {"name": "brew", "parameters": {}}}


def request(messages, tools=None, **variables):
    return chat(chat_tokenizer("qwen3"), messages, tools, True, **variables)


def test_qwen3_without_thinking_is_no_prefix_of_its_own_continuation():
    usual = common_prefix(first := request(TURNS[:1]), request(TURNS))
    assert (usual.length, usual.cause) == (first.count, None)
    switched = common_prefix(*(request(turns, enable_thinking=False) for turns in (TURNS[:1], TURNS)))
    assert (switched.length, switched.reason.kind) == (first.count, "template")
    assert switched.place.first.tokens[switched.place.first.changed.start][0] == "<think>"


@pytest.mark.parametrize(
    ("second", "kind"),
    [
        ({"messages": [*TURNS[:2], *said(("user", "Sugar?"))]}, "message"),
        ({"messages": [*said(("system", "Be brief.")), *TURNS]}, "message"),
        ({"tools": [OTHER, GET_TIME]}, "tool_order"),
        ({"tools": [OTHER, GET_TIME], "messages": [*TURNS[:2], *said(("user", "Sugar?"))]}, "tool_order"),
        ({"tools": [GET_TIME]}, "tools"),
    ],
)
def test_first_difference_that_is_written_is_the_cause(second, kind):
    first = {"messages": TURNS, "tools": [GET_TIME, OTHER]}
    a, b = request(**first), request(**first | second)
    found = common_prefix(a, b)
    assert (found.reason.kind, a.ids[: found.length]) == (kind, b.ids[: found.length])
    assert a.ids[found.length] != b.ids[found.length]


def test_text_that_goes_on_can_change_its_last_token():
    assert common_prefix(*map(load("gpt2").encode, ["Some te", "Some tea"])).reason.kind == "boundary"


def test_command_compares_with_an_earlier_request(tmp_path):
    (earlier := tmp_path / "a.json").write_text(json.dumps(TURNS[:1]))
    done = cli("chat", "--against", earlier, "--json", stdin=json.dumps(TURNS).encode())
    length = chat(load(SMOL), TURNS[:1], None, True).count
    assert json.loads(done.stdout)["common_prefix"].items() >= {"length": length, "cause": None}.items()
