"""Sentiment's record."""

from collections.abc import Mapping

from tokenprism.records.fields import (
    Number,
    Switch,
    Text,
    chinese,
    examples_beside,
    one_of,
)
from tokenprism.records.record import Record
from tokenprism.tokenizers import catalog

EXAMPLES = examples_beside(__file__)["example"]
_CHINESE_MODEL = next(repo for repo, entry in catalog.CLASSIFIERS.items() if entry.chinese)


class Sentiment(Record):
    stem = "sentiment"
    model = Text(catalog.USUAL_CLASSIFIER, lasting=True, by_language=chinese(_CHINESE_MODEL), suggested=True)
    text = Text[str](
        EXAMPLES[0]["text"],
        lasting=True,
        by_language=chinese(EXAMPLES[-1]["text"], "這家店的菜很好吃，下次還來。\n等了一個小時，菜還是涼的。"),
        suggested=True,
    )
    tab = one_of("steps", "mask", "special", "attention", "words", "vectors")
    pads = Number(16, 0, 64)
    use_ids = Switch(False)
    ids = Text[str | None](
        None, lasting=True, only=lambda page: page.use_ids and page.tab in ("steps", "mask")
    )
    more_pads = Number(0, 0, 64)
    row = Number(0, 0, follows=["text"])
    attention_pads = Number(3, 1, 16)
    layer = Number(1, 1)
    head = Number(0, 0)
    """0 is the mean of all."""
    token = Number[int | None](None, 0, follows=["text", "row"])
    vectors = one_of("tokens", "positions", "sum")

    def model_names(self) -> list[str]:
        return [self.model]

    @classmethod
    def _spelt_out(cls, query: Mapping[str, str]) -> Mapping[str, str]:
        return {**query, "model": query["model"].strip() or cls.model.default} if "model" in query else query
