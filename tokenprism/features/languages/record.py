"""Languages' record."""

from tokenprism.features.languages import parallel_corpus
from tokenprism.records.fields import (
    Amount,
    Columns,
    Number,
    Text,
    Uploads,
    one_of,
)
from tokenprism.records.tokenizers import SeveralTokenizers, Tokenizers


class Languages(SeveralTokenizers):
    stem = "languages"
    tokenizer = Tokenizers(parallel_corpus.USUAL_TOKENIZERS)
    corpus = one_of("built-in", "typed", "files")
    table = Columns[dict[str, list[str]] | None](None, lasting=True, only=lambda page: page.corpus == "typed")
    removed_columns = Columns[dict[str, list[str]]]({}, in_link=False, follows=["table"], lasting=True)
    files = Uploads()
    base = Text[str | None](None)
    language = Text[str | None](None)
    cell = Text[str | None](None)
    sentence = Number(1, 1, follows=["corpus", "files"])
    bill = Amount("100", whole=False)
    window = Amount("8192", whole=True)
