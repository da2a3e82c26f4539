"""Algorithms' record."""

from collections.abc import Mapping

from tokenprism.features.algorithms.corpus import Sample, sample
from tokenprism.records.fields import (
    Choice,
    Number,
    Switch,
    Text,
    chinese,
    on_tab,
    one_of,
)
from tokenprism.records.record import Record

_CLASSROOM = sample("classroom")


class Algorithms(Record):
    stem = "algorithms"
    corpus = Choice(
        "classroom",
        ("classroom", "en", "zh-Hans", "zh-Hant", "own"),
        by_language=chinese("zh-Hans", "zh-Hant"),
    )
    text = Text(
        _CLASSROOM.training,
        by_language=chinese(
            "学生 学生 学生 大学 大学 大学生 中学 中学生 学习 学习",
            "學生 學生 學生 大學 大學 大學生 中學 中學生 學習 學習",
        ),
        lasting=True,
        only=lambda page: page.corpus == "own" and page.tab != "match",
    )
    unseen = Text(
        _CLASSROOM.unseen,
        by_language=chinese("大学生学习 小学生", "大學生學習 小學生"),
        lasting=True,
        only=lambda page: page.corpus == "own" and page.tab != "match",
    )
    tab = one_of("bpe", "wordpiece", "unigram", "contest", "match")
    bytes = Switch(False)
    bpe_step = Number[int | None](None, 0, follows=["corpus", "bytes"])
    wordpiece_step = Number[int | None](None, 0, follows=["corpus"])
    unigram_step = Number[int | None](None, 0, follows=["corpus"])
    word = Text[str | None](None, follows=["corpus"], only=on_tab("bpe", "wordpiece", "unigram"))
    size = Number[int | None](None, 1, follows=["corpus"])
    vocabulary = Text(
        "the</w> green est</w> tea team pot</w> leaf</w> er</w> s</w>",
        by_language=chinese("他 泡 的 茶 茶水 水平 平 很 高"),
        lasting=True,
        only=on_tab("match"),
    )
    sentence = Text(
        "the greenest teapot", by_language=chinese("他泡的茶水平很高"), lasting=True, only=on_tab("match")
    )

    @property
    def sample(self) -> Sample:
        return Sample(self.text, self.unseen) if self.corpus == "own" else sample(self.corpus)

    @classmethod
    def _spelt_out(cls, query: Mapping[str, str]) -> Mapping[str, str]:
        return {"corpus": "own", **query} if "text" in query else query
