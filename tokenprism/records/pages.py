"""Each page's record. A default of None is one that the page works out from the other fields."""

import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, get_args

from tokenprism import catalog, comparison, parallel_corpus
from tokenprism.backends.split_patterns import PATTERNS
from tokenprism.building.training import LARGEST_VOCABULARY, Algorithm
from tokenprism.records.batch import Batch as Batch
from tokenprism.records.chat import Chat
from tokenprism.records.dataset import Dataset
from tokenprism.records.fields import (
    Amount,
    Choice,
    Columns,
    Number,
    Several,
    Span,
    Switch,
    Text,
    Texts,
    Uploads,
    chinese,
)
from tokenprism.records.predict import Predict
from tokenprism.records.record import Record, Written
from tokenprism.records.tokenizers import OneTokenizer, SeveralTokenizers, Tokenizers
from tokenprism.teaching.corpus import sample
from tokenprism.view.tokens.layout import Show
from tokenprism.vocabulary.index import GROUPS, Order, Place

EXAMPLES = tomllib.loads(Path(__file__).with_name("examples.toml").read_text(encoding="utf-8"))
_OPENING = chinese("今天天气很好，我们来学 tokenization。", "今天天氣很好，我們來學 tokenization。")


def _one_of(*options: str) -> Choice[str]:
    """The first is the default."""
    return Choice(options[0], options)


def _on(*tabs: str) -> Callable[[Any], bool]:
    return lambda record: record.tab in tabs


class Visitor(Record):
    """What belongs to no page, and goes into no link."""

    controls = Switch(False, in_link=False)
    memory_key = Text[str | None](None, in_link=False)
    """Under which the server holds this tab's uploads and tokenizers."""
    own = Several[str](in_link=False)
    names_used = Several[str](in_link=False)
    """Of own tokenizers, also of removed ones: a name is never given to another."""
    agreed = Several[str](in_link=False)
    """What the visitor, and not a link, asked to download."""
    agreed_models = Several[str](in_link=False)
    training = Text[str | None](None, in_link=False)
    """The name of the tokenizer that is being trained."""


class _Editor(Record):
    """Explore and Compare have one text between them."""

    text = Text(
        "Tokenizers cut 今天天气很好 into surprisingly small pieces.",
        by_language=_OPENING,
        shared=True,
        lasting=True,
        only=lambda page: page.tab != "many",
    )
    text_file = Uploads(shared=True, follows=["text"])
    text_from = Text[str | None](None, shared=True, in_link=False, lasting=True, follows=["text"])
    """The name of the file that the text came from, also once that file is removed."""
    text_checksum = Number[int | None](None, 0, shared=True, in_link=False, lasting=True, follows=["text"])
    """Of the file's text, by which a text that has been typed over is told from it."""


class Explore(_Editor):
    stem = "explore"
    tokenizer = OneTokenizer("gpt2")
    tab = _one_of("tokens", "why", "decode", "cost", "python")
    show = Choice(Show.TEXT, Show)
    whitespace = Switch(True)
    special_tokens = Switch(True)
    split_special_tokens = Switch(False)
    units = Switch(False)
    page = Number(1, 1, follows=["text"])
    token = Number[int | None](None, 0, follows=["text"], only=_on("why"))
    offset = Number[int | None](None, 0, follows=["text", "token"], in_link=False)
    """Where in the text `token` lies, by which its word is found under another tokenizer."""
    step = Number[int | None](None, 0, follows=["text", "token", "tokenizer"], only=_on("why"))
    seed = Number(0, 0)
    alpha = Number(0.2, 0.0, 1.0)
    pasted = Text("", only=_on("decode"))
    skip_special_tokens = Switch(False)
    context = Amount(whole=True)
    price = Amount(whole=False)


class Compare(SeveralTokenizers, _Editor):
    stem = "compare"
    tokenizer = Tokenizers(comparison.USUAL)
    tab = _one_of("one", "many")
    measure = _one_of("tokens", "characters_per_token", "bytes_per_token", "split_characters")
    reference = Text[str | None](None)
    file = Uploads()
    max_length = Number(128, 1)


class Languages(SeveralTokenizers):
    stem = "languages"
    tokenizer = Tokenizers(parallel_corpus.USUAL_TOKENIZERS)
    corpus = _one_of("built-in", "typed", "files")
    table = Columns[dict[str, list[str]] | None](None, lasting=True, only=lambda page: page.corpus == "typed")
    removed_columns = Columns[dict[str, list[str]]]({}, in_link=False, follows=["table"], lasting=True)
    files = Uploads()
    base = Text[str | None](None)
    language = Text[str | None](None)
    cell = Text[str | None](None)
    sentence = Number(1, 1, follows=["corpus", "files"])
    bill = Amount("100", whole=False)
    window = Amount("8192", whole=True)


class Lessons(Record):
    stem = "lessons"
    in_address = ("lang", "course", "lesson")
    file = Uploads()
    course = Choice[str | None](None, ("own", "class", "built-in"))
    lesson = Text[str | None](None, follows=["course"])
    opened = Texts({}, in_link=False, lasting=True)
    """The `id`, `name` and `title` of the last upload that was read."""
    edits = Texts({}, in_link=False, lasting=True)
    """What the reader has typed into figures."""


class Sentiment(Record):
    stem = "sentiment"
    model = Text(catalog.USUAL_CLASSIFIER, lasting=True)
    text = Text[str](EXAMPLES["sentiment"][0]["text"], lasting=True)
    tab = _one_of("steps", "mask", "special", "attention", "words", "vectors")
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
    vectors = _one_of("tokens", "positions", "sum")

    @classmethod
    def _spelt_out(cls, query: Mapping[str, str]) -> Mapping[str, str]:
        return {**query, "model": query["model"].strip() or cls.model.default} if "model" in query else query


class Algorithms(Record):
    stem = "algorithms"
    corpus = Choice(
        "classroom",
        ("classroom", "en", "zh-Hans", "zh-Hant", "own"),
        by_language=chinese("zh-Hans", "zh-Hant"),
    )
    text = Text(
        sample("classroom").training,
        by_language=chinese(
            "学生 学生 学生 大学 大学 大学生 中学 中学生 学习 学习",
            "學生 學生 學生 大學 大學 大學生 中學 中學生 學習 學習",
        ),
        lasting=True,
        only=lambda page: page.corpus == "own" and page.tab != "match",
    )
    unseen = Text(
        sample("classroom").unseen,
        by_language=chinese("大学生学习 小学生", "大學生學習 小學生"),
        lasting=True,
        only=lambda page: page.corpus == "own" and page.tab != "match",
    )
    tab = _one_of("bpe", "wordpiece", "unigram", "contest", "match")
    bytes = Switch(False)
    bpe_step = Number[int | None](None, 0, follows=["corpus", "bytes"])
    wordpiece_step = Number[int | None](None, 0, follows=["corpus"])
    unigram_step = Number[int | None](None, 0, follows=["corpus"])
    word = Text[str | None](None, follows=["corpus"], only=_on("bpe", "wordpiece", "unigram"))
    size = Number[int | None](None, 1, follows=["corpus"])
    vocabulary = Text(
        "the</w> green est</w> tea team pot</w> leaf</w> er</w> s</w>",
        by_language=chinese("他 泡 的 茶 茶水 水平 平 很 高"),
        lasting=True,
        only=_on("match"),
    )
    sentence = Text(
        "the greenest teapot", by_language=chinese("他泡的茶水平很高"), lasting=True, only=_on("match")
    )

    @classmethod
    def _spelt_out(cls, query: Mapping[str, str]) -> Mapping[str, str]:
        return {"corpus": "own", **query} if "text" in query else query


class Vocabulary(Record):
    stem = "vocabulary"
    tokenizer = OneTokenizer("xlm-roberta-base")
    tab = _one_of("search", "composition", "overlap", "special", "files", "diff")
    text = Text("天", only=_on("search"))
    order = Choice[Order]("id", get_args(Order))
    scripts = Several[str](among=GROUPS)
    kinds = Several[Place](among=Place)
    lengths = Span(None, follows=["tokenizer"])
    page = Number(1, 1, follows=["tokenizer", "tab", "new", "text", "order", "scripts", "kinds", "lengths"])
    second = Text[str | None](None, only=_on("overlap"))
    new = Text[str | None](None, only=_on("diff"))
    base = Text[str | None](None, in_link=False, follows=["tokenizer"])
    """What the tokenizer that was last built was made from. On What changed, it stands for `tokenizer`."""
    sample = Text("", only=_on("diff"))

    def __init__(self, written: Written, language: str = "en") -> None:
        super().__init__(written, language)
        if self.tab == "diff" and self.base:
            vars(self)["tokenizer"] = self.base

    @property
    def usual_other(self) -> str:
        """In place of `second` or `new`."""
        return "bert-base-uncased" if self.tokenizer == "gpt2" else "gpt2"


class Build(Record):
    stem = "build"
    tokenizer = OneTokenizer("bert-base-uncased")
    tab = _one_of("train", "upload", "extend", "convert", "race")
    text = Text(
        "Tokenizers cut 今天天气很好 into pieces.",
        by_language=_OPENING,
        lasting=True,
        only=_on("train", "upload"),
    )

    corpus = _one_of("en-zh", "all", "file")
    corpus_file = Uploads()
    algorithm = Choice(Algorithm.BPE, Algorithm)
    vocab_size = Number(2_000, 1, LARGEST_VOCABULARY)
    lowercase = Switch(False)
    byte_fallback = Switch(False)

    files = Uploads()
    pattern = _one_of("detect", *PATTERNS)
    case = _one_of("detect", "lower", "keep")
    opened = Text("", in_link=False, lasting=True)
    """The files and settings that `uploaded` was read from."""

    tokens = Text("", lasting=True, only=_on("extend"))
    series_from = Text[str | None](None, only=_on("extend"))
    series_to = Text[str | None](None, only=_on("extend"))
    special = Switch(False)
    template = Text[str | None](None, follows=["tokenizer"], only=_on("extend"))
    pair_template = Text[str | None](None, follows=["tokenizer"], only=_on("extend"))
    sample = Text(
        "The cat is at <loc_12> <loc_87>.",
        by_language=chinese("猫在 <loc_12> <loc_87>。", "貓在 <loc_12> <loc_87>。"),
        lasting=True,
        only=_on("extend"),
    )

    model = Text[str | None](None, in_link=False, only=_on("convert"))
    samples = Text[str | None](None, lasting=True, only=_on("convert"))

    # The name of the last tokenizer that each tab made.
    trained = Text("", in_link=False, lasting=True, only=_on("train"))
    uploaded = Text("", in_link=False, lasting=True, only=_on("upload"))
    edited = Text("", in_link=False, lasting=True, only=_on("extend"))
    converted = Text("", in_link=False, lasting=True, only=_on("convert"))
    made_from = Texts({}, in_link=False, lasting=True)
    """By those fields' names, a checksum of the inputs that each was made from."""

    @property
    def series(self) -> tuple[str, str]:
        """The example's series gives way to the visitor's own tokens, unless one of its ends was changed."""
        if self.tokens.strip() and self.series_from is None and self.series_to is None:
            return "", ""
        first, last = self.series_from, self.series_to
        return "<loc_0>" if first is None else first, "<loc_99>" if last is None else last


RECORDS: dict[str, type[Record]] = {
    record.stem: record
    for record in (
        Explore,
        Compare,
        Languages,
        Lessons,
        Batch,
        Sentiment,
        Chat,
        Predict,
        Dataset,
        Algorithms,
        Vocabulary,
        Build,
    )
}
