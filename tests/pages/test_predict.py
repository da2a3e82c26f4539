"""Predict, and Sentiment's worked examples, with no JavaScript."""

import json
import re

import pytest

import tokenprism
from components.shell.results import SHARED
from tests.pages.opening import open_page
from tests.support import load
from tokenprism.courses.figures import draw, result_of
from tokenprism.courses.sources import Sources
from tokenprism.features.chat.record import Chat
from tokenprism.features.predict.record import EXAMPLES, Predict
from tokenprism.models.language_model import LanguageModel
from tokenprism.serving.built_in import is_built_in
from tokenprism.serving.choices import Choices
from tokenprism.serving.links import read_link


def text_of(app):
    return re.sub(r"<[^>]*>|\s+", " ", " ".join(html.proto.body for html in app.get("html")))


def test_temperature_redraws_without_running_the_model(monkeypatch):
    SHARED.clear()
    runs, run = [], LanguageModel.distributions
    monkeypatch.setattr(LanguageModel, "distributions", lambda *given: runs.append(1) or run(*given))
    app = open_page("predict")
    app.slider[0].set_value(0.5).run()
    assert "Probability at temperature 0.5" in str(app.get("bidi_component")[-2].proto)
    assert len(runs) == 2


def test_ids_from_a_link_go_when_its_text_is_edited():
    app = open_page("predict", text="Once upon a", ids="640,11,11")
    choices = app.session_state["choices"]
    app.button(key="remove-0").click().run()
    assert choices.read(Predict).sides[0].appended == (640, 11)
    choices.enter(Predict.text.key, "Twice upon a")
    assert choices.read(Predict).sides[0].appended == ()


def test_a_text_past_the_context_is_refused_and_can_be_cut():
    app = open_page("predict", tab="surprise", text="b" + " a" * 1_030)
    assert "1,032 tokens" in app.error[0].value
    next(button for button in app.button if "as fits" in button.label).click()
    # The button's callback alone: scoring the whole context takes seconds.
    app.session_state["choices"].set({Predict.tab: "unlearnt"})
    assert app.run().session_state["choices"].read(Predict).text == "b" + " a" * 1_022


def test_a_prompt_that_is_cut_keeps_its_appended_ids_and_has_room_for_more():
    app = open_page("predict", text="b" + " a" * 1_022, ids="11,11")
    assert "1,026 tokens" in app.error[0].value
    app.button(key="cut-0").click()
    (side,) = app.run().session_state["choices"].read(Predict).sides
    assert (side.text, side.appended, list(app.error)) == (" a" * (1_024 - 1 - 2 - 32), (11, 11), [])
    (choices := app.session_state["choices"]).undo()
    assert choices.read(Predict).sides[0][1::2] == ("b" + " a" * 1_022, (11, 11))


def test_an_error_on_one_side_leaves_the_other_its_bars():
    app = open_page("predict", text="a " * 1_030, twin="Once upon", twin_ids="257")
    assert len(app.error) == 1
    assert "1:640" in str(app.get("bidi_component")[-2].proto)
    app.button(key="cut-0").click().run()
    assert app.session_state["choices"].read(Predict).sides[1].appended == (257,)


def test_a_bar_of_bytes_shows_the_character_that_it_completes():
    app = open_page("predict", text="你好，你好，你", ids="25001")
    assert "→ <bdi>好</bdi>" in json.loads(app.get("bidi_component")[-2].proto.json)["html"]


def test_surprisal_opens_on_a_sentence_and_its_translation():
    assert re.search(r"32\.63.*1\.255.*69\.34.*3\.302", text_of(open_page("predict", tab="surprise")))


@pytest.mark.parametrize(("tab", "example"), [(tab, each) for tab in EXAMPLES for each in EXAMPLES[tab]])
def test_an_example_is_recognised_and_shared_between_visitors(tab, example):
    choices = Choices()
    choices.set({Predict.tab: tab} | Predict.holding(example))
    assert choices.read(Predict).example == example
    assert is_built_in(choices.read(Predict))


def test_chat_hands_over_its_own_ids():
    tokenizer, choices = load("smollm2-instruct"), Choices()
    chat = tokenprism.chat(tokenizer, Chat.messages.default, add_generation_prompt=True)
    choices.set(Predict.continuing("a/b", chat.encoding))
    (side,) = choices.read(Predict).sides
    assert (tokenizer.encode(side.text, special_tokens=False).ids, side[2:]) == (chat.ids, (False, ()))
    assert any(button.label == "Predict the next token" for button in open_page("chat").button)


def test_each_tab_is_a_figure_whose_values_prose_can_quote():
    sources = Sources()

    def values(query):
        return draw(result_of(read_link(f"/predict?{query}"), sources)).values

    pair = values("text=Once%20upon%20a&twin=Once%20upon%20a%20")
    assert (pair["next"], pair["probability"]) == (("Ġtime", "vern"), ("99.2%", "24.2%"))
    assert pair["healed"][1] == "Ġtime"
    assert values("tab=surprise")["bits"] == (32.63, 69.34)
    assert "rawdownload" in values("tab=unlearnt")["candidates"]


def test_sentiment_gives_the_logits_with_and_without_special_tokens():
    text = "I've been waiting for a HuggingFace course my whole life.\n\u200b"
    shown = text_of(open_page("sentiment", tab="special", text=text))
    assert re.search(r"Without them.*\[-1\.5607, 1\.6123\].*\[-2\.7276, 2\.8789\].*No token is left", shown)
