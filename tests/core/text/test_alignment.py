from itertools import accumulate

import numpy as np
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support import ALL, load, unicode_text
from tests.support.hard_texts import HARD_TEXTS
from tokenprism.text.alignment import Places, align
from tokenprism.text.segments import grapheme_edges, utf8_offsets, utf16_offsets
from tokenprism.tokenizers.encoding import Kind
from tokenprism.view.tokens import token_view
from tokenprism.view.tokens.layout import Show


def edges_of(text):
    return [0, *accumulate(map(len, regex.findall(r"\X", text)))]


def assert_five_rules(encoding):
    text, spans, count = encoding.text, encoding.spans, len(encoding.ids)
    assert "".join(span.text for span in spans) == text
    assert [position for span in spans for position in span.tokens] == list(range(count))

    edges = edges_of(text)
    places = list(zip(*(edge.tolist() for edge in encoding.places), strict=True))
    for span in spans:
        assert span.text or span.tokens
        assert span.start in edges
        placed = [places[position] for position in span.tokens if places[position][0] < places[position][1]]
        assert all(span.start <= start and end <= span.start + len(span.text) for start, end in placed)
        assert bool(placed) == bool(span.text and span.tokens)
        for edge in edges:
            if placed and span.start < edge < span.start + len(span.text):
                before = [end <= edge for _start, end in placed]
                crossed = any(start < edge < end for start, end in placed)
                assert crossed or before != sorted(before, reverse=True), f"could be cut at {edge}"

    if "\ufffd" not in text:
        for show in Show:
            assert "\ufffd" not in token_view(encoding, range(count), show=show)


@pytest.mark.parametrize("name", ALL)
@settings(max_examples=60)
@given(text=unicode_text, special=st.booleans(), split=st.booleans())
def test_five_rules_hold_on_generated_text(name, text, special, split):
    assert_five_rules(load(name).encode(text, special_tokens=special, split_special_tokens=split))


@pytest.mark.parametrize("name", ALL)
def test_five_rules_hold_on_hard_texts(name):
    for text in HARD_TEXTS:
        assert_five_rules(load(name).encode(text))


@pytest.mark.parametrize("name", ["gpt2", "roberta-base", "cl100k_base", "o200k_base", "char", "byte"])
@given(text=unicode_text.filter(lambda text: "<mask>" not in text))
def test_lossless_tokenizers_spans_hold_exactly_their_own_bytes(name, text):
    encoding = load(name).encode(text, special_tokens=False)
    assert [encoding.span_bytes(span) for span in encoding.spans] == [s.text.encode() for s in encoding.spans]


@pytest.mark.parametrize(
    ("name", "text", "spans"),
    [
        ("gpt2", "Hi 爱", [("Hi", 1), (" 爱", 3)]),
        ("gpt2", "Go 👩‍🚀!", [("Go", 1), (" 👩‍🚀", 7), ("!", 1)]),
        ("gpt2", "a\r\n", [("a", 1), ("\r\n", 2)]),
        ("roberta-base", "a  big ", [("a", 1), (" ", 1), (" big", 1), (" ", 1)]),
        ("xlm-roberta-base", "茶很好", [("", 1), ("茶", 1), ("很好", 1)]),
        ("xlm-roberta-base", "\x01\x02hello world", [("\x01\x02", 0), ("hell", 1), ("o", 1), (" world", 1)]),
        ("xlm-roberta-base", "cafe\u0301 ok", [("cafe\u0301", 1), (" ok", 1)]),
        ("smollm2-instruct", "(\x04)-!", [("(\x04)", 1), ("-", 1), ("!", 1)]),
        ("bert-base-uncased", "a \ue000 b", [("a", 1), (" \ue000 ", 0), ("b", 1)]),
    ],
)
def test_spans_are_right_where_the_librarys_offsets_are_not(name, text, spans):
    encoding = load(name).encode(text, special_tokens=False)
    assert [(span.text, len(span.tokens)) for span in encoding.spans] == spans


def test_each_kind_of_span_is_told_apart():
    encoding = load("bert-base-uncased").encode("Café 爱\x01[SEP]tea")
    assert [encoding.span_kind(span) for span in encoding.spans] == [
        *(Kind.ADDED, Kind.REWRITTEN, Kind.SPACE, Kind.UNKNOWN),
        *(Kind.DROPPED, Kind.CONTROL, Kind.TEXT, Kind.ADDED),
    ]


@given(text=unicode_text, offsets=st.lists(st.tuples(st.integers(-2, 40), st.integers(-2, 40)), max_size=8))
def test_any_offsets_at_all_give_cuts_in_order(text, offsets):
    cuts = align(text, Places(*np.array(offsets, dtype=np.int64).reshape(-1, 2).T))
    assert (cuts.chars[0], cuts.chars[-1], cuts.tokens[0], cuts.tokens[-1]) == (0, len(text), 0, len(offsets))
    assert all((np.diff(edges) >= 0).all() for edges in cuts)


@given(text=unicode_text, size=st.integers(1, 5))
def test_windows_together_hold_every_span(text, size):
    encoding = load("bert-base-uncased").encode(text)
    count = len(encoding.ids)
    windows = [encoding.spans_around(first, min(first + size, count)) for first in range(0, count, size)]
    assert list(dict.fromkeys(span for window in windows for span in window)) == encoding.spans


@settings(max_examples=400)
@given(text=unicode_text)
def test_units_equal_the_slow_obvious_ones(text):
    prefixes = [text[:end] for end in range(len(text) + 1)]
    assert grapheme_edges(text).tolist() == edges_of(text)
    assert utf8_offsets(text).tolist() == [len(prefix.encode()) for prefix in prefixes]
    assert utf16_offsets(text).tolist() == [len(prefix.encode("utf-16-le")) // 2 for prefix in prefixes]
