"""Predict as a figure: the next tokens, a text's bits, or the tokens that were never learnt."""

from tokenprism import catalog
from tokenprism.figures.figure import Figure, Value
from tokenprism.figures.sources import Sources
from tokenprism.i18n import _
from tokenprism.models.forecasts import forecast, repetitions
from tokenprism.records.predict import Predict
from tokenprism.view.marks import token_text
from tokenprism.view.predict import CANDIDATES, next_view, surprise_view, unlearnt_view
from tokenprism.view.render import percent

_Drawn = tuple[str, dict[str, Value]]


def draw(page: Predict, sources: Sources) -> Figure:
    """Most values have an item for each side."""
    html, values = {"next": _next, "surprise": _surprise, "unlearnt": _unlearnt}[page.tab](page, sources)
    names_itself = page.tab != "unlearnt" and len({side.model for side in page.sides}) > 1
    entry = catalog.MODELS[sources.language_model(page.model).name]
    counting = {"tokens": _("The start token is not counted.")}
    return Figure("" if names_itself else catalog.translated(entry).label, html, values, counting=counting)


def _next(page: Predict, sources: Sources) -> _Drawn:
    forecasts = [forecast(sources.language_model(side.model), *side[1:]) for side in page.sides]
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


def _surprise(page: Predict, sources: Sources) -> _Drawn:
    results = [sources.language_model(side.model).surprisal(side.text) for side in page.sides]
    return surprise_view(results), {
        "tokens": tuple(len(result.bits) for result in results),
        "bytes": tuple(result.byte_count for result in results),
        "bits": tuple(round(result.total_bits, 2) for result in results),
        "bits_per_token": tuple(round(result.bits_per_token, 2) for result in results),
        "perplexity": tuple(round(result.perplexity, 1) for result in results),
        "bits_per_byte": tuple(round(result.bits_per_byte, 3) for result in results),
    }


def _unlearnt(page: Predict, sources: Sources) -> _Drawn:
    model = sources.language_model(page.model)
    candidate, ordinary = tested = repetitions(model, page.token)
    return unlearnt_view(model.ranking, tested), {
        "candidates": tuple(map(model.tokenizer.label, model.undertrained(CANDIDATES))),
        "token": model.tokenizer.label(candidate.token_id),
        "probability": percent(candidate.probability),
        "token_text": token_text(model.tokenizer, candidate.token_id),
        "ordinary_text": token_text(model.tokenizer, ordinary.token_id),
        "ordinary": model.tokenizer.label(ordinary.token_id),
        "ordinary_probability": percent(ordinary.probability),
    }
