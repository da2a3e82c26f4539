"""The text that Explore and Compare have between them."""

from tokenprism.records.fields import (
    Number,
    Text,
    Uploads,
    chinese,
)
from tokenprism.records.record import Record

OPENING_TEXT = chinese("今天天气很好。我们来学 tokenization。", "今天天氣很好。我們來學 tokenization。")


class TextEditor(Record):
    """Explore and Compare have one text between them."""

    text = Text(
        "Tokenizers cut 今天天气很好 into surprisingly small pieces.",
        by_language=OPENING_TEXT,
        shared=True,
        lasting=True,
        only=lambda page: page.tab != "many",
    )
    text_file = Uploads(shared=True, follows=["text"])
    text_from = Text[str | None](None, shared=True, in_link=False, lasting=True, follows=["text"])
    """The name of the file that the text came from, also once that file is removed."""
    text_checksum = Number[int | None](None, 0, shared=True, in_link=False, lasting=True, follows=["text"])
    """Of the file's text, by which a text that has been typed over is told from it."""
