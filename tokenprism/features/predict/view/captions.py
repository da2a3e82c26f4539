"""The sentence above Predict's prompts. Whatever result it states is taken from the results."""

from collections.abc import Sequence

from markupsafe import Markup, escape

from tokenprism.features.predict.forecasts import Forecast
from tokenprism.features.predict.record import Predict
from tokenprism.i18n import _, joined
from tokenprism.models.surprisal import Surprisal
from tokenprism.text.amounts import percent
from tokenprism.view.base.prose import sentence
from tokenprism.view.marks import token_text


def next_caption(page: Predict, forecasts: Sequence[Forecast]) -> str:
    if page.example and len(forecasts) == len(page.sides):
        values = {}
        for name, each in zip(("first", "second"), forecasts, strict=False):
            (top,) = each.next.top(1, page.temperature)
            values[name] = Markup("<code>{}</code>").format(token_text(each.prompt.tokenizer, top.id))
            values[f"{name}_share"] = escape(percent(top.probability))
        return sentence(_(page.example.point), **values)
    hint = _("The bars are the ten tokens that the model finds likeliest to follow the prompt.")
    if page.compare == "texts" and page.twin == f"{page.text} " and not (page.ids or page.twin_ids):
        hint = joined([hint, _("The second prompt is the first with a space at its end.")])
    return sentence(hint)


def surprise_caption(page: Predict, results: Sequence[Surprisal]) -> str:
    if page.example and len(results) == len(page.sides):
        first, second = (f"{result.total_bits:.1f}" for result in results)
        return sentence(_(page.example.point), first_bits=first, second_bits=second)
    return sentence(
        _(
            "Bits measure how surprised the model is by a token: one more bit means half as likely (−log₂ "
            "of its probability)."
        )
    )
