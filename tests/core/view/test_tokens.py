import re
from html.parser import HTMLParser

import pytest

from tests.support import load
from tokenprism.tokenizers.encoding import Kind
from tokenprism.tokenizers.round_trip import Change, examine
from tokenprism.view.tokens import findings_view, token_view
from tokenprism.view.tokens.layout import Show


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _value in attributes)

    def handle_data(self, data):
        self.text += data


def view(name, text, **options):
    encoding = load(name).encode(text)
    return token_view(encoding, range(len(encoding.ids)), **options)


def test_split_character_is_drawn_once_above_its_bytes():
    assert "Hi17250·爱20 E788B1" in Parsed(view("gpt2", "Hi 爱")).text


@pytest.mark.parametrize(
    ("show", "drawn"), [(Show.PIECES, "爱ĠçĪ±"), (Show.IDS, "爱13328230109"), (Show.BYTES, "Hi48 69")]
)
def test_each_mode_shows_its_own_field(show, drawn):
    assert drawn in Parsed(view("gpt2", "Hi 爱", show=show)).text


def test_whitespace_marks_can_be_turned_off():
    assert "·" not in Parsed(view("gpt2", "a b", whitespace=False)).text


def test_invisible_characters_are_named():
    assert "U+0000" in Parsed(view("gpt2", "a\x00")).text
    assert "U+202E" in Parsed(view("gpt2", "a\u202eb")).text


def test_legend_lists_only_what_is_on_screen():
    assert "tp-legend" not in view("gpt2", "tea")
    legend = Parsed(view("bert-base-uncased", "tea 爱").partition("tp-legend")[2]).text
    assert "unknown" in legend
    assert "added" in legend
    assert "dropped" not in legend


@pytest.mark.parametrize("name", ["whitespace", "bert-base-uncased", "t5-small"])
@pytest.mark.parametrize("show", list(Show))
def test_markup_in_the_text_stays_text(name, show):
    text = '<script>x</script> "onclick="x <img/src=x> {{7*7}}'
    encoding = load(name).encode(text)
    page = Parsed(view(name, text, show=show) + findings_view(encoding, examine(encoding)))
    assert {"script", "img"}.isdisjoint(page.tags)
    assert "onclick" not in page.attributes


def test_notebook_view_brings_its_styles_and_stays_small():
    html = load("gpt2").encode(" tea" * 50_000)._repr_html_()
    assert "<style>" in html
    assert len(re.findall("data-token=", html)) == 2_000
    assert "The first 2,000 of 50,000 tokens" in html


def test_findings_name_what_was_changed_and_lost():
    findings = examine(load("bert-base-uncased").encode("ok Café 爱 \ue000 Café"))
    assert findings.differs_at == 3
    assert findings.of_kind(Kind.REWRITTEN) == [Change(Kind.REWRITTEN, "Café", "cafe", 2)]
    assert [change.source for change in findings.of_kind(Kind.UNKNOWN)] == ["爱"]
    assert [change.source for change in findings.of_kind(Kind.DROPPED)] == ["\ue000"]


def test_added_tokens_do_not_count_against_the_round_trip():
    assert examine(load("roberta-base").encode("Café 爱")).differs_at is None
