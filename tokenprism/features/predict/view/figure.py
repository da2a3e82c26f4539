"""Predict as a figure: the next tokens, a text's bits, or the tokens that were never learnt."""

from tokenprism.features.figure import Figure, Value
from tokenprism.features.predict.result import PredictResult
from tokenprism.features.predict.view import CANDIDATES, next_view, surprise_view, unlearnt_view
from tokenprism.i18n import _
from tokenprism.text.amounts import percent
from tokenprism.tokenizers.labels import label
from tokenprism.view.marks import token_text

_Drawn = tuple[str, dict[str, Value]]


def draw(result: PredictResult) -> Figure:
    """Most values have an item for each side."""
    page = result.page
    html, values = {"next": _next, "surprise": _surprise, "unlearnt": _unlearnt}[page.tab](result)
    made_by = "" if len(set(page.model_names())) > 1 else label(result.model().name)
    return Figure(made_by, html, values, counting={"tokens": _("The start token is not counted.")})


def _next(result: PredictResult) -> _Drawn:
    page = result.page
    forecasts = list(map(result.forecast, range(len(page.sides))))
    best = [each.next.top(1, page.temperature)[0] for each in forecasts]
    healed = [(each.healed or each.next).top(1, page.temperature)[0] for each in forecasts]
    return next_view(forecasts, page.temperature), {
        "tokens": tuple(len(each.prompt.body_ids) for each in forecasts),
        "next": tuple(each.prompt.tokenizer.label(top.id) for each, top in zip(forecasts, best, strict=True)),
        "next_text": tuple(
            token_text(each.prompt.tokenizer, top.id) for each, top in zip(forecasts, best, strict=True)
        ),
        "probability": tuple(percent(token.probability) for token in best),
        "healed": tuple(
            each.prompt.tokenizer.label(top.id) for each, top in zip(forecasts, healed, strict=True)
        ),
        "healed_probability": tuple(percent(token.probability) for token in healed),
    }


def _surprise(result: PredictResult) -> _Drawn:
    results = list(map(result.surprisal, range(len(result.page.sides))))
    return surprise_view(results), {
        "tokens": tuple(len(result.bits) for result in results),
        "bytes": tuple(result.byte_count for result in results),
        "bits": tuple(round(result.total_bits, 2) for result in results),
        "bits_per_token": tuple(round(result.bits_per_token, 2) for result in results),
        "perplexity": tuple(round(result.perplexity, 1) for result in results),
        "bits_per_byte": tuple(round(result.bits_per_byte, 3) for result in results),
    }


def _unlearnt(result: PredictResult) -> _Drawn:
    model = result.model()
    candidate, ordinary = tested = result.repetitions
    return unlearnt_view(model.ranking, tested), {
        "candidates": tuple(map(model.tokenizer.label, model.undertrained(CANDIDATES))),
        "token": model.tokenizer.label(candidate.token_id),
        "probability": percent(candidate.probability),
        "token_text": token_text(model.tokenizer, candidate.token_id),
        "ordinary_text": token_text(model.tokenizer, ordinary.token_id),
        "ordinary": model.tokenizer.label(ordinary.token_id),
        "ordinary_probability": percent(ordinary.probability),
    }
