"""What a language model expects next, what surprises it, and what it never learnt.

With `live`, tokens are buttons whose `data-pick` says which was pressed.
"""

import math
from collections.abc import Sequence
from difflib import SequenceMatcher

from tokenprism.features.predict.forecasts import Forecast, Repetition
from tokenprism.i18n import _
from tokenprism.models.surprisal import Surprisal
from tokenprism.models.undertrained import Ranking
from tokenprism.text.amounts import percent
from tokenprism.text.escaping import is_partial
from tokenprism.text.sequences import common_start
from tokenprism.tokenizers import catalog
from tokenprism.tokenizers.encoding import Encoding, Kind
from tokenprism.view.marks import token_text
from tokenprism.view.render import render
from tokenprism.view.tokens import WINDOW, kinds_in, token_view
from tokenprism.view.tokens.layout import Mark

BARS = 10
CANDIDATES = 40
_PROMPT_WINDOW = 120
_DARKEST_BITS = 16
_SAME, _DIFFERENT, _APPENDED = Mark("tp-same"), Mark("tp-differs"), Mark("tp-appended")


def next_view(
    forecasts: Sequence[Forecast], temperature: float = 1.0, *, live: bool = False, first: int = 0
) -> str:
    """Each prompt's tokens over its likeliest next ones.

    A press gives `COLUMN:APPENDED:ID`: the column, counted from `first`, and how many IDs its prompt had.
    """
    sides, windows, looks = [], [], set()
    has_bytes = False
    for forecast, other in zip(forecasts, reversed(forecasts), strict=True):
        prompt = forecast.prompt
        window = range(len(prompt.ids))[-_PROMPT_WINDOW:]
        marks = {} if other is forecast else _differences(prompt, other.prompt)
        marks |= dict.fromkeys(range(prompt.typed_positions.stop, len(prompt.ids)), _APPENDED)
        looks |= {marks[position].look for position in window if position in marks}
        windows.append((prompt, window))
        top = forecast.next.top(BARS, temperature)
        healed = forecast.healed.top(3, temperature) if forecast.healed else []
        has_bytes |= any(is_partial(prompt.tokenizer.token_bytes(token.id)) for token in top if token.piece)
        fresh = prompt.afresh.ids if prompt.afresh else []
        sides.append(
            {
                "forecast": forecast,
                "title": _title(forecast.name, other.name),
                "tokens": token_view(prompt, window, marks=marks, legend=False),
                "top": top,
                "healed": healed,
                "completes": {token.id: prompt.completed_by(token.id) for token in top if token.piece},
                "earlier": window.start,
                "fresh": fresh[common_start(fresh, prompt.body_ids) :],
                "held": prompt.body_ids[common_start(fresh, prompt.body_ids) :],
            }
        )
    key = {_DIFFERENT.look: _("differs from the other prompt"), _APPENDED.look: _("appended as an ID")}
    return render(
        "predict/next.html",
        sides=sides,
        kinds=dict.fromkeys(kinds_in(windows) + ([Kind.PARTIAL] if has_bytes else [])),
        first=first,
        key={look: meaning for look, meaning in key.items() if look in looks},
        temperature=temperature,
        live=live,
    )


def _differences(prompt: Encoding, other: Encoding) -> dict[int, Mark]:
    marks = dict.fromkeys(range(len(prompt.ids)), _DIFFERENT)
    for start, _other_start, size in SequenceMatcher(None, prompt.pieces, other.pieces).get_matching_blocks():
        marks |= dict.fromkeys(range(start, start + size), _SAME)
    return marks


def _title(name: str, other: str) -> str:
    """A model is named only beside another."""
    if name == other:
        return ""
    return catalog.translated(catalog.MODELS[name]).label if name in catalog.MODELS else name


def surprise_view(results: Sequence[Surprisal], windows: Sequence[range] = ()) -> str:
    """Each text coloured by its bits, over its totals. A window is of the prompt's positions."""
    windows = windows or [range(len(result.prompt.ids))[:WINDOW] for result in results]
    first, last = results[0], results[-1]
    same_text, same_model = first.prompt.text == last.prompt.text, first.name == last.name
    sides = [
        {
            "result": result,
            "title": _title(result.name, other.name),
            "tokens": token_view(result.prompt, window, marks=_bits(result, window), legend=False),
            "window": window,
        }
        for result, other, window in zip(results, reversed(results), windows, strict=True)
    ]
    return render(
        "predict/surprise.html",
        sides=sides,
        kinds=kinds_in(list(zip((result.prompt for result in results), windows, strict=True))),
        darkest=_DARKEST_BITS,
        comparable="" if same_text == same_model else "per_byte" if same_text else "total",
        isfinite=math.isfinite,
    )


def _bits(result: Surprisal, window: range) -> dict[int, Mark]:
    details = _("{bits:.2f} bits · rank {rank:,} · the model's favourite: {token}, {share}")
    marks = {0: Mark("tp-given", caption="–")}
    for position in filter(None, window):
        at, bits = position - 1, result.bits[position - 1]
        said = details.format(
            bits=bits,
            rank=result.ranks[at],
            token=f"\u2068{token_text(result.prompt.tokenizer, result.favourites[at])}\u2069",
            share=percent(result.favourite_probabilities[at]),
        )
        marks[position] = Mark("tp-bits", min(bits / _DARKEST_BITS, 1), f"{bits:.1f}", said)
    return marks


def unlearnt_view(ranking: Ranking, tested: Sequence[Repetition], *, live: bool = False) -> str:
    """The candidates, beside the test of one of them. A press gives an ID."""
    return render("predict/unlearnt.html", ranking=ranking, most=CANDIDATES, tested=tested, live=live)
