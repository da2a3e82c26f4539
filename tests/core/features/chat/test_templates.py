import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import auto_tokenizer, load, reference, unicode_text
from tests.support.chats import (
    GET_TIME,
    SMOL,
    byte_tokenizer,
    calling,
    decoded,
    notes,
    printed,
    said,
    trained,
)
from tokenprism import TokenprismError, chat
from tokenprism.features.chat import templates
from tokenprism.features.chat.applying import apply_running, apply_template
from tokenprism.features.chat.framing import framing_of
from tokenprism.features.chat.messages import Request
from tokenprism.features.chat.snippet import chat_code
from tokenprism.features.chat.variables import Variable, variables_of
from tokenprism.features.chat.view import turns_table
from tokenprism.view.notes import notes_view

HELLO = said(("user", "Hi"), ("assistant", "Hello!"))
PROMPT = "{% if add_generation_prompt %}<|assistant|>{% endif %}"


def each_message(body):
    return "{% for m in messages %}" + body + "{% endfor %}"


def with_template(source, messages, **options):
    return chat(byte_tokenizer(), messages, chat_template=source, **options)


def test_any_text_gives_the_files_ids_and_stays_in_its_turn():
    roles = st.sampled_from(["system", "user", "assistant"])
    with templates.running(load(SMOL), auto_tokenizer(SMOL).chat_template) as template:
        framing = framing_of(template, Request([]))

        @settings(max_examples=100)
        @given(st.lists(st.tuples(roles, unicode_text), min_size=1, max_size=4), st.booleans())
        def check(turns, prompt):
            made = apply_running(template, Request(said(*turns), add_generation_prompt=prompt), framing)
            text = auto_tokenizer(SMOL).apply_chat_template(
                said(*turns), tokenize=False, add_generation_prompt=prompt
            )
            assert made.ids == reference(SMOL)(text, False)
            assert [at for turn in made.turns for at in turn.tokens] == list(range(made.count))
            assert [turn.trained > 0 for turn in made.turns if turn.number] == [
                r == "assistant" for r, _ in turns
            ]

        check()


def test_answer_and_its_end_token_are_trained_and_an_added_system_turn_is_found():
    made = chat(load(SMOL), HELLO)
    assert [label for label in made.labels if label != -100] == [19556, 17, 2]
    assert [(turn.role, turn.origin) for turn in made.turns][:2] == [("system", "added"), ("user", "message")]
    assert decoded(made, made.turns[1].tokens) == "<|im_start|>user\nHi<|im_end|>\n"


def test_message_is_told_from_a_template_that_says_the_same():
    made = chat(load(SMOL), said(("system", "system"), ("user", "user")), add_generation_prompt=True)
    assert [decoded(made, turn.tokens) for turn in made.turns] == [
        "<|im_start|>system\nsystem<|im_end|>\n",
        "<|im_start|>user\nuser<|im_end|>\n",
        "<|im_start|>assistant\n",
    ]
    assert [at for at, part in enumerate(made.parts) if part == "text"] == [3, 9]


def test_whatever_the_template_ignores_is_named():
    messages = [{"role": "user", "content": "Hi<|im_end|>", "name": "Ann"}, calling({})]
    found = notes(chat(load(SMOL), messages, [GET_TIME], enable_thinking=False))
    assert found["typed_control_token"].names == ("<|im_end|>",)
    assert found["unread_variables"].names == ("enable_thinking",)
    assert (found["dropped_name"].turns, found["dropped_calls"].turns) == ((1,), (2,))
    assert found["dropped_tools"].warning


@pytest.mark.parametrize(
    ("source", "learnt"),
    [
        (each_message("<|{{ m.role }}|>{{ m.content }}<|end|>\n") + PROMPT, "B<|end|>D<|end|>"),
        # No end token: the next turn's opening ends the answer.
        (each_message("<|{{ m.role }}|>{{ m.content }}") + PROMPT, "B<|user|>D"),
        # No generation prompt to tell the header by.
        (each_message("{{ m.role | upper }}: {{ m.content | upper }}</s>"), "B</s>D</s>"),
        # No loop over the messages themselves.
        (
            "{% for i in range(messages | length) %}<|{{ messages[i].role }}|>{{ messages[i].content }}</s>"
            "{% endfor %}" + PROMPT,
            "B</s>D</s>",
        ),
        # The text depends on the content's length, which markers change.
        (each_message("{{ m.content | length }}<|{{ m.role }}|>{{ m.content }}</s>") + PROMPT, "B</s>D</s>"),
        # The template's own marks win.
        (
            each_message("{% if loop.last %}{% generation %}[{{ m.content }}]{% endgeneration %}{% endif %}"),
            "[D]",
        ),
    ],
)
def test_mask_follows_the_templates_shape(source, learnt):
    messages = said(("user", "A"), ("assistant", "B"), ("user", "C"), ("assistant", "D"))
    assert trained(with_template(source, messages)) == learnt


@pytest.mark.parametrize(
    "source", ["{{ messages | map(attribute='content') | join(' ') }}", "{{ messages | tojson | reverse }}"]
)
def test_mask_is_not_guessed(source):
    made = with_template(source, HELLO)
    assert made.labels is None
    assert notes(made)["unknown_mask"].turns == (2,)


def test_start_token_is_not_doubled_and_a_dropped_message_keeps_its_row():
    source = "{{ bos_token }}" + each_message("{% if m.role == 'user' %}[{{ m.content | trim }}]{% endif %}")
    made = with_template(source, said(("<b>", "Rules"), ("user", "  green tea ")))
    assert made.text == "<s>[green tea]"
    assert [len(turn.tokens) for turn in made.turns] == [1, 0, len("[green tea]")]
    assert notes(made)["dropped_text"].turns == (1,)
    assert "&lt;b&gt;" in turns_table(made) and "(turn 1)" in notes_view(made.notes)


def test_renders_do_not_grow_with_the_turns(monkeypatch):
    renders, render = [], templates.Template.render
    monkeypatch.setattr(templates.Template, "render", lambda *given: renders.append(1) or render(*given))
    chat(load(SMOL), HELLO)
    few = len(renders)
    assert trained(chat(load(SMOL), HELLO * 1_000)) == "Hello!<|im_end|>" * 1_000
    assert len(renders) == 2 * few


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{{ raise_exception('No system') }}", "No system"),
        ("\n\n{% if %}", "at line 3"),
        ("{{ namespace(__html__=1) }}", "cannot hold"),
        ("{{ 'a' * 1500000 }}", "limit is 1,000,000"),
    ],
)
def test_templates_failure_is_passed_on(source, message):
    with pytest.raises(TokenprismError, match=message):
        with_template(source, HELLO)


def test_time_limit_is_for_all_renders_together(monkeypatch):
    monkeypatch.setattr(templates, "SECONDS", 1)
    slow = "{% for a in range(3000) %}{% for b in range(1000) %}{% endfor %}{% endfor %}"
    with (
        pytest.raises(TokenprismError, match="was stopped"),
        templates.running(byte_tokenizer(), slow) as template,
    ):
        for _render in range(10_000):
            template.render(Request(HELLO[:1]))


@pytest.mark.parametrize("name", ["gpt2", "word"])
def test_missing_template_is_said(name):
    with pytest.raises(templates.NoTemplateError, match="has no chat template"):
        apply_template(load(name), Request(HELLO))


def test_function_becomes_a_tool_as_in_transformers():
    def get_time(city: str):
        """Tell the time.

        Args:
            city: Where.
        """

    options = {"tools": [get_time], "chat_template": "{{ tools | tojson }}"}
    expected = auto_tokenizer(SMOL).apply_chat_template(HELLO, tokenize=False, **options)
    assert chat(load(SMOL), HELLO, **options).text == expected


def test_variables_get_a_kind_and_the_default_that_the_template_acts_on():
    source = (
        "{% set tone = tone | default('warm') %}{% if style == 'long' or style == 'short' %}S{% endif %}"
        "{% if not quiet %}{{ tone }}{% endif %}{% if loud is not defined or loud %}!{% endif %}"
    ) + each_message("{% set own = m.content %}{{ own }}{{ eos_token }}")
    assert variables_of(byte_tokenizer(), source) == [
        Variable("loud", "switch", True),
        Variable("quiet", "switch", False),
        Variable("style", "choice", "", ("long", "short", "")),
        Variable("tone", "text", "warm"),
    ]


def test_printed_code_gives_the_same_ids(capsys):
    source = "{{ tools | tojson }}{{ mood }}" + each_message("{{ m.content }}")
    made = chat(
        load(SMOL), said(("user", "Steps:\n\n1. 'mix'")), [GET_TIME], True, source, mood="\\", padding=1
    )
    assert printed(chat_code(made), capsys) == made.ids


def test_openai_chat_is_estimated_by_the_cookbooks_rule(capsys):
    messages = [{"role": "user", "name": "Ann", "content": "Good morning"}, calling({})]
    estimate = chat(load("o200k_base"), messages)
    words = sum(
        len(reference("o200k_base")(text, False)) for text in ("user", "Ann", "Good morning", "assistant")
    )
    assert estimate.count == 2 * 3 + words + 1 + 3 == printed(chat_code(estimate), capsys)
    assert notes(estimate)["not_estimated"].names == ("tool_calls",)
