"""A classifier's logits, and experiments on it."""

from collections.abc import Sequence

import numpy as np

from tokenprism.features.batch.batching import Part
from tokenprism.features.sentiment.experiments import Effects, Padded
from tokenprism.i18n import _
from tokenprism.models.classifier import Classifier, Prediction
from tokenprism.models.running import Floats
from tokenprism.text.amounts import percent
from tokenprism.tokenizers.tokenizer import Tokenizer
from tokenprism.view.base.prose import sentence
from tokenprism.view.render import render
from tokenprism.view.tokens import token_box, token_view
from tokenprism.view.tokens.layout import Mark

_MOST_LABELS = 8


def prediction_table(
    classifier: Classifier, texts: Sequence[str], prediction: Prediction, doubts: Sequence[object]
) -> str:
    """Each text's logits and label, with a warning where its item of `doubts` is true."""
    # Few labels keep the model's order; of many, the highest come first.
    few = len(classifier.labels) <= _MOST_LABELS
    shown = [range(len(row)) if few else np.argsort(row)[::-1].tolist() for row in prediction.logits]
    values = {"prediction": prediction, "names": classifier.labels, "head": classifier.head, "shown": shown}
    return render("sentiment/prediction.html", most=_MOST_LABELS, texts=texts, doubts=doubts, **values)


def mask_table(classifier: Classifier, rows: Sequence[tuple[str, Padded, Padded]]) -> str:
    """Each row is an input's name, its run alone, and its run with padding."""
    return render("sentiment/mask_table.html", rows=rows, names=classifier.labels, pad=classifier.pad_token)


def special_tokens_table(
    classifier: Classifier, texts: Sequence[str], runs: Sequence[tuple[Padded, Padded | None]]
) -> str:
    """Each text's run with its special tokens, beside that without."""
    return render(
        "sentiment/special_tokens.html", rows=zip(texts, runs, strict=True), names=classifier.labels
    )


def effects_view(part: Part, effects: Effects, label: str) -> str:
    """Each word, tinted by how far the top logit, that of `label`, falls without it."""
    largest = max([1e-6, *(abs(effect.changes[effects.top]) for effect in effects.words)])
    marks: dict[int, Mark] = {}
    for effect in effects.words:
        change = -effect.changes[effects.top]
        mark = Mark("tp-for" if change > 0 else "tp-against", abs(change) / largest, "")
        marks |= dict.fromkeys(effect.tokens, mark) | {
            effect.tokens[0]: mark._replace(caption=f"{change:+.2f}")
        }
    key = {
        "tp-for": _("+ speaks for {label}").format(label=label),
        "tp-against": _("− speaks against it: without this word, the logit rises"),
    }
    return token_box(token_view(part.encoding, part.kept, marks=marks), key=key, height=24)


def attention_view(labels: Sequence[str], maps: Floats, at: int, *, real: int) -> str:
    """What the token `at` attends to, with the mask and without. Each of the first `real` can be picked."""
    rows = zip((_("With the mask"), _("Without it")), maps[:, at].tolist(), strict=True)
    return render(
        "sentiment/attention.html",
        labels=labels,
        rows=list(rows),
        at=at,
        real=real,
        most=float(maps[:, at].max()),
    )


def padding_shares(padded: Padded, maps: Floats) -> list[str]:
    """A sentence for the run with the mask, and one for that without."""
    titles = (
        _("With the mask, padding gets **{share}** of the attention"),
        _("Without it, padding gets **{share}**"),
    )
    shares = (percent(padded.padding_share(weights)) for weights in maps)
    return [sentence(title, share=share) for title, share in zip(titles, shares, strict=True)]


def neighbours_table(nearest: Sequence[tuple[int, float]], tokenizer: Tokenizer) -> str:
    return render("sentiment/neighbours.html", nearest=nearest, tokenizer=tokenizer)


def vector_sum(rows: Sequence[tuple[str, list[float]]]) -> str:
    return render("sentiment/vector_sum.html", rows=rows)
