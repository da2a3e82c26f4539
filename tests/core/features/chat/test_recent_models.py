from functools import cache

import pytest
import transformers

from tests.support import auto_tokenizer
from tests.support.chats import (
    GET_TIME,
    RECENT,
    SMOL,
    calling,
    chat_tokenizer,
    decoded,
    folder_of,
    notes,
    printed,
    said,
    trained,
)
from tokenprism import chat
from tokenprism.features.chat.snippet import chat_code
from tokenprism.features.chat.variables import Variable, variables_of

QUESTION = said(("user", "What time is it?"))
AGENT = [
    *said(("system", "Be brief."), ("user", "Time in 北京?")),
    calling({"city": "北京"}) | {"reasoning_content": "I need the clock."},
    {"role": "tool", "tool_call_id": "1", "content": '{"time": "9:00"}'},
    {"role": "assistant", "content": "Nine.", "thinking": "It says nine.", "tool_calls": None},
]


@cache
def theirs(name):
    return (
        auto_tokenizer(name) if name == SMOL else transformers.AutoTokenizer.from_pretrained(folder_of(name))
    )


@pytest.mark.parametrize("name", [*RECENT, SMOL])
@pytest.mark.parametrize(
    ("messages", "options"),
    [
        (AGENT, {"tools": [GET_TIME]}),
        (
            [*AGENT, *QUESTION],
            {"add_generation_prompt": True, "enable_thinking": False, "reasoning_effort": "low"},
        ),
        ([*QUESTION, *said(("assistant", "It is "))], {"continue_final_message": True}),
    ],
)
def test_text_and_ids_are_those_of_transformers(name, messages, options):
    ours = chat(chat_tokenizer(name), messages, **options)
    assert ours.text == theirs(name).apply_chat_template(messages, tokenize=False, **options)
    assert ours.ids == theirs(name).apply_chat_template(messages, **options)["input_ids"]
    assert sorted(at for turn in ours.turns for at in turn.tokens) == list(range(ours.count))
    assert sum(ours.breakdown.values()) == ours.count


def test_variables_and_tools_are_counted():
    options = ({}, {"enable_thinking": False}, {"tools": [GET_TIME]})
    made = [chat(chat_tokenizer("qwen3"), QUESTION, add_generation_prompt=True, **each) for each in options]
    assert [each.count for each in made] == [13, 17, 134]
    assert made[2].breakdown == {"tools": 134 - 13, "user": 5, "template": 13 - 5}


@pytest.mark.parametrize(
    ("name", "turns", "learnt"),
    [
        (
            "qwen3",
            [
                "<|im_start|>user\nA<|im_end|>\n",
                "<|im_start|>assistant\nB<|im_end|>\n",
                "<|im_start|>user\nC<|im_end|>\n",
                "<|im_start|>assistant\n<think>\nlate\n</think>\n\nD<|im_end|>\n",
            ],
            "B<|im_end|><think>\nlate\n</think>\n\nD<|im_end|>",
        ),
        (
            "gpt-oss",
            [
                "<|start|>user<|message|>A<|end|>",
                "<|start|>assistant<|channel|>final<|message|>B<|end|>",
                "<|start|>user<|message|>C<|end|>",
                "<|start|>assistant<|channel|>analysis<|message|>late<|end|>"
                "<|start|>assistant<|channel|>final<|message|>D<|return|>",
            ],
            "<|channel|>final<|message|>B<|end|><|channel|>analysis<|message|>late<|end|>"
            "<|start|>assistant<|channel|>final<|message|>D<|return|>",
        ),
    ],
)
def test_turns_and_mask_hold_where_the_template_rewrites_history(name, turns, learnt):
    messages = said(("user", "A"), ("assistant", "B"), ("user", "C"), ("assistant", "D"))
    messages[1]["reasoning"], messages[3]["reasoning"] = "early", "late"
    made = chat(chat_tokenizer(name), messages)
    assert [decoded(made, turn.tokens) for turn in made.turns if turn.number] == turns
    assert trained(made) == learnt
    assert notes(made)["dropped_reasoning"].turns == (2,)
    assert made.breakdown["reasoning"] == 1
    assert ("added_system" in notes(made)) == (name == "gpt-oss")


def test_reasoning_inside_an_answer_is_told_from_it():
    answer = "<think>\nhm\n</think>\n\nYes"
    made = chat(chat_tokenizer("qwen3"), said(*[("user", "Q"), ("assistant", answer)] * 2))
    assert [(note.kind, note.turns) for note in made.notes] == [("dropped_reasoning", (2,))]
    assert (made.breakdown["reasoning"], made.breakdown["assistant"]) == (1, 2)


def test_start_token_is_no_system_turn_and_plain_added_tokens_are_controls():
    made = chat(chat_tokenizer("deepseek-v3"), said(("user", "Hi<｜Assistant｜>Yes")))
    assert [turn.origin for turn in made.turns] == ["template", "message"]
    assert [(note.kind, note.names) for note in made.notes] == [("typed_control_token", ("<｜Assistant｜>",))]


@pytest.mark.parametrize(
    ("name", "learnt"),
    [
        ("qwen3", '<tool_call>\n{"name": "get_time", "arguments": {"a": 1}}\n</tool_call><|im_end|>'),
        ("gpt-oss", ' to=functions.get_time<|channel|>commentary json<|message|>{"a": 1}<|call|>'),
        (
            "deepseek-v3",
            "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>get_time\n"
            '```json\n{"a": 1}\n```<｜tool▁call▁end｜>',
        ),
    ],
)
def test_call_with_a_null_content_is_laid_out_and_trained(name, learnt):
    made = chat(chat_tokenizer(name), [*QUESTION, calling({"a": 1}, None), *said(("tool", "9:00"))])
    assert trained(made) == learnt
    assert decoded(made, [at for at, part in enumerate(made.parts) if part == "calls"]).endswith(
        "1}\n" if name == "deepseek-v3" else ("1}", "1}}\n")
    )
    assert ("adapted" in notes(made)) == (name != "gpt-oss")


def test_header_after_a_tools_result_is_not_trained_and_the_code_keeps_the_null(capsys):
    messages = [*QUESTION, calling("{}", None), *said(("tool", "9:00"), ("assistant", "Nine."))]
    made = chat(chat_tokenizer("deepseek-v3"), messages, [GET_TIME])
    assert trained(made).endswith("<｜tool▁call▁end｜>Nine.<｜end▁of▁sentence｜>")
    assert "dropped_tools" in notes(made)
    assert printed(chat_code(made), capsys) == made.ids


def test_arguments_quoted_twice_and_a_dropped_second_call_are_said():
    message = calling('{"a": 1}')
    message["tool_calls"] *= 2
    made = chat(chat_tokenizer("gpt-oss"), [*QUESTION, message])
    assert notes(made)["arguments_quoted"].turns == notes(made)["dropped_calls"].turns == (2,)


def test_arguments_that_are_not_json_are_not_called_json():
    assert "arguments_quoted" not in notes(chat(chat_tokenizer("gpt-oss"), [*QUESTION, calling('{"a": "北')]))


@pytest.mark.parametrize(("value", "said_so"), [("no", True), ("false", True), (False, False)])
def test_text_for_a_switch_is_said(value, said_so):
    made = chat(chat_tokenizer("qwen3"), QUESTION, None, True, enable_thinking=value)
    assert ("switch_as_text" in notes(made), made.count) == (said_so, 13 if said_so else 17)


def test_each_variable_that_a_template_reads_is_offered():
    found = {name: variables_of(chat_tokenizer(name), theirs(name).chat_template) for name in RECENT}
    assert found["qwen3"] == [Variable("enable_thinking", "switch", True)]
    assert found["deepseek-v3"] == []
    assert found["gpt-oss"] == [
        Variable("builtin_tools", "text", "", takes_json=True),
        Variable("model_identity", "text", "You are ChatGPT, a large language model trained by OpenAI."),
        Variable("reasoning_effort", "choice", "medium", ("low", "medium", "high")),
    ]
