import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

import tokenprism
from tests.support import load
from tokenprism import TokenprismError
from tokenprism.features.predict.forecasts import forecast, repetitions
from tokenprism.features.predict.view import next_view, surprise_view, unlearnt_view
from tokenprism.models import language_model
from tokenprism.models.language_model import LanguageModel
from tokenprism.models.prompt_cache import PromptCache
from tokenprism.models.undertrained import NoReferenceError

END = 50256
WEATHER = "The weather is nice today."


@pytest.fixture(scope="module")
def gpt2():
    return tokenprism.load_language_model("openai-community/gpt2")


def tiny(kind="llama", tokenizer="bert-base-uncased", spare=0, **options):
    """Random weights, in a real architecture."""
    torch.manual_seed(0)
    tokenizer = load(tokenizer)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    sizes |= {"num_key_value_heads": 2, "max_position_embeddings": 64, "initializer_range": 0.5}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=tokenizer.vocab_size + spare, **sizes | options
    )
    return LanguageModel(kind, transformers.AutoModelForCausalLM.from_config(config).eval(), tokenizer)


def logits_of(model, ids):
    with torch.inference_mode():
        return model.model(torch.tensor([ids]), use_cache=False).logits[0]


def bits_of(model, ids):
    nats = torch.nn.functional.cross_entropy(
        logits_of(model, ids)[:-1], torch.tensor(ids[1:]), reduction="none"
    )
    return (nats / math.log(2)).tolist()


@pytest.mark.parametrize(
    ("text", "start_token", "expected"),
    [
        ("Once upon a", True, {"Ġtime": 0.992}),
        ("Once upon a ", True, {"vern": 0.242}),
        ("The link is http", True, {"://": 0.997}),
        ("The link is http:", True, {"Ġ//": 0.640, "//": 0.064}),
        ("Once upon a", False, {"Ġtime": 0.177}),
    ],
)
def test_next_tokens_are_the_known_ones(gpt2, text, start_token, expected):
    top = {token.piece: token.probability for token in gpt2.next_tokens(text, start_token=start_token)}
    assert (len(top), next(iter(top))) == (10, next(iter(expected)))
    assert {piece: top[piece] for piece in expected} == pytest.approx(expected, abs=6e-4)


def test_probabilities_and_bits_equal_those_of_transformers(gpt2):
    text = "Tea, 茶 and 🍵\n  twice"
    theirs = transformers.AutoModelForCausalLM.from_pretrained(gpt2.name, dtype="float32")
    ids = [END, *transformers.AutoTokenizer.from_pretrained(gpt2.name)(text).input_ids]
    with torch.inference_mode():
        output = theirs(torch.tensor([ids]), labels=torch.tensor([ids]))
    logits = output.logits[0]
    for temperature in (1, 0.3):
        best = (logits[-1] / temperature).softmax(-1).topk(10)
        ours = gpt2.next_tokens(text, temperature=temperature)
        assert [token.id for token in ours] == best.indices.tolist()
        assert [token.probability for token in ours] == pytest.approx(best.values.tolist(), rel=2e-3)
        assert [token.logit for token in ours] == pytest.approx(logits[-1, best.indices].tolist(), abs=1e-3)
    result = gpt2.surprisal(text)
    assert result.ids == ids[1:]
    assert result.bits == pytest.approx(bits_of(gpt2, ids), abs=1e-3)
    assert result.perplexity == pytest.approx(output.loss.exp().item(), rel=1e-4)
    assert result.favourites == logits[:-1].argmax(-1).tolist()
    order = logits[:-1].argsort(descending=True).tolist()
    assert result.ranks == [row.index(own) + 1 for row, own in zip(order, ids[1:], strict=True)]


@pytest.mark.parametrize(
    ("text", "total", "per_byte"), [(WEATHER, 32.63, 1.255), ("今天天气很好。", 69.34, 3.302)]
)
def test_bits_are_the_known_ones(gpt2, text, total, per_byte):
    result = gpt2.surprisal(text)
    assert sum(result.bits) == pytest.approx(total, abs=6e-3)
    assert result.bits_per_byte == pytest.approx(per_byte, abs=6e-4)
    assert not result.notes


def test_an_empty_text_has_no_bits_and_needs_the_start_token(gpt2):
    result = gpt2.surprisal("")
    assert (result.bits, math.isnan(result.bits_per_byte)) == ([], True)
    assert "no token to predict" in surprise_view([result])
    assert gpt2.next_tokens("", top=1)[0].id == logits_of(gpt2, [END]).argmax()
    with pytest.raises(TokenprismError, match="at least one token"):
        gpt2.next_tokens("", start_token=False)


def test_a_text_past_the_context_is_refused_with_how_far(gpt2):
    for run in (gpt2.next_tokens, gpt2.surprisal):
        with pytest.raises(TokenprismError, match=r"1,027 tokens.*1,024.*at least 3"):
            run(" a" * 1_026)


@pytest.mark.parametrize("keep_end", [False, True])
def test_a_text_is_cut_to_fit_between_characters(gpt2, keep_end):
    text = "天气 tea 🍵" * 300
    kept = gpt2.fitted(text, keep_end=keep_end)
    assert text.endswith(kept) if keep_end else text.startswith(kept)
    assert 1_021 <= len(gpt2.prompt(kept).ids) <= 1_024


def test_impossible_arguments_are_refused(gpt2):
    assert gpt2.next_tokens("a", top=0) == []
    with pytest.raises(TokenprismError, match="0 or more"):
        gpt2.undertrained(top=-1)
    with pytest.raises(TokenprismError, match="above 0"):
        gpt2.next_tokens("a", temperature=0)
    with pytest.raises(TokenprismError, match="50257"):
        forecast(gpt2, "a", appended=[50_257])


def test_a_typed_start_token_is_not_doubled(gpt2):
    assert gpt2.prompt("<|endoftext|>a").ids == gpt2.prompt("a").ids == [END, 64]


def test_an_appended_id_stays_though_its_text_would_be_split_otherwise(gpt2):
    encode = gpt2.tokenizer.encode
    made = forecast(gpt2, "Once upon a ", appended=encode("time").ids)
    assert made.prompt.pieces[-2:] == ["Ġ", "time"]
    assert made.prompt.afresh.ids == encode("Once upon a time").ids
    assert 'data-testid="afresh"' in next_view([made])
    assert gpt2.prompt("Once upon a", appended=encode(" time").ids).afresh is None


def test_parts_of_a_character_are_bytes_until_they_join(gpt2):
    first, second = gpt2.tokenizer.encode("好").ids
    assert gpt2.prompt("你", appended=[first]).text == r"你\xe5\xa5"
    assert gpt2.prompt("你", appended=[first, second]).text == "你好"


@pytest.mark.parametrize(
    ("text", "healed"),
    [("Once upon a ", "Ġtime"), ("The link is http:", "://"), ("Once upon a", None), (WEATHER, None)],
)
def test_healing_is_offered_where_a_prompt_ends_inside_a_token(gpt2, text, healed):
    made = forecast(gpt2, text)
    assert (made.healed and made.healed.top(1)[0].piece) == healed
    if healed:
        end = made.prompt.pieces[-1]
        fitting = [i for i in range(END) if gpt2.tokenizer.piece(i).startswith(end)]
        expected = logits_of(gpt2, made.prompt.ids[:-1])[-1, fitting].softmax(-1).max().item()
        assert made.healed.top(1)[0].probability == pytest.approx(expected, abs=1e-4)


def test_the_known_glitch_tokens_are_among_the_first_candidates(gpt2):
    ids = gpt2.undertrained(top=40)
    assert {"ĠexternalToEVA", "ĠTheNitrome", "rawdownload"} <= set(map(gpt2.tokenizer.piece, ids))
    assert min(gpt2.undertrained(top=10**6)) >= 256
    assert END not in gpt2.undertrained(top=10**6)
    candidate, ordinary = repetitions(gpt2, gpt2.tokenizer.piece_id("ĠTheNitrome"))
    assert candidate.probability < 1e-6 < 0.3 < ordinary.probability
    assert "·externalToEVA" in unlearnt_view(gpt2.ranking, [candidate, ordinary])


def test_without_impossible_bytes_spare_rows_are_measured_against_or_nothing():
    with pytest.raises(NoReferenceError, match="nothing to measure against"):
        tiny().undertrained()
    model = tiny(spare=2)
    table = model.model.get_output_embeddings().weight.data
    table[5_000] = table[-2:].mean(0)
    assert model.undertrained(top=1) == [5_000]


@pytest.mark.parametrize(
    ("kind", "options"), [("llama", {}), ("mistral", {"sliding_window": 4}), ("mamba", {})]
)
def test_a_cache_never_changes_the_answer(kind, options):
    model, cache = tiny(kind, **options), PromptCache()

    @settings(max_examples=8)
    @given(
        st.lists(
            st.tuples(st.integers(0, 9), st.lists(st.integers(0, 3), min_size=1, max_size=5)), max_size=4
        )
    )
    def edit(edits):
        ids = []
        for kept, more in edits:
            ids = ids[:kept] + more
            (after,) = model.distributions(ids, cache=cache)
            assert np.allclose(after.logits, logits_of(model, ids)[-1], atol=1e-3)

    edit()


def test_appending_runs_one_token_and_a_long_text_is_scored_in_parts(monkeypatch):
    model, cache, shapes = tiny(), PromptCache(), []
    text = "one two three four five six seven eight nine ten"
    expected = bits_of(model, model.prompt(text).ids)
    forecast(model, text, cache=cache)
    model.model.get_output_embeddings().register_forward_hook(lambda _m, _i, out: shapes.append(out.shape[1]))
    model.model.get_input_embeddings().register_forward_hook(lambda _m, _i, out: shapes.append(out.shape[1]))
    forecast(model, text, appended=[2_000], cache=cache)
    assert shapes == [1, 1]
    monkeypatch.setattr(language_model, "_LOGITS_AT_ONCE", 4 * model.tokenizer.vocab_size)
    assert model.surprisal(text).bits == pytest.approx(expected, abs=1e-3)
    assert shapes[2:] == [4, 4, 4, 4, 2, 2]


def test_the_oldest_callers_cache_makes_room(monkeypatch):
    # Two layers, each with 16 keys and 16 values of 4 bytes for a token.
    monkeypatch.setattr(language_model, "MOST_CACHED_BYTES", 25 * 2 * 32 * 4)
    model, ids, lengths = tiny(), list(range(10)), []
    model.model.get_input_embeddings().register_forward_hook(lambda _m, _i, out: lengths.append(out.shape[1]))
    first, second, third = PromptCache(), PromptCache(), PromptCache()
    for cache in (first, second, third, second, first):
        model.distributions(ids, cache=cache)
    assert lengths == [10, 10, 10, 1, 10]


def test_threads_can_share_a_model():
    model, texts = tiny(), [f"count {number} sheep" for number in range(8)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.next_tokens, texts)) == list(map(model.next_tokens, texts))


def test_text_that_the_tokenizer_loses_is_named_and_not_counted():
    result = tiny().surprisal("tea\u200b")
    assert result.byte_count == 3
    assert "loses 3 of the text's 6 bytes" in str(result.notes[0])


def test_a_saved_folder_loads_in_float32(tmp_path):
    model = tiny(tokenizer="gpt2")
    model.model.to(torch.bfloat16).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained("openai-community/gpt2").save_pretrained(tmp_path)
    loaded = tokenprism.load_language_model(tmp_path)
    assert (loaded.model.dtype, loaded.start_id, loaded.max_length) == (torch.float32, END, 64)


def test_a_model_that_is_not_causal_is_refused():
    with pytest.raises(TokenprismError, match="not a trained causal"):
        tokenprism.load_language_model("google-bert/bert-base-uncased")
    with pytest.raises(TokenprismError, match="not a trained causal"):
        tiny("bert")


def test_a_prompt_stays_text_in_the_views(gpt2):
    text = '"><img src=x>'
    assert "<img" not in next_view([forecast(gpt2, text)], live=True) + surprise_view([gpt2.surprisal(text)])


def test_plain_text_follows_the_token_between_documents_and_no_marker_of_a_turn():
    model = tiny(tokenizer="smollm2-instruct")
    assert model.tokenizer.roles()["bos_token"] == "<|im_start|>"
    result = model.surprisal(WEATHER)
    assert result.prompt.ids[0] == 0
    assert "&lt;|endoftext|&gt; (ID 0)" in surprise_view([result])
