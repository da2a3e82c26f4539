"""Encode a text that is being edited, by encoding again only the stretch between two seams."""

import threading
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import regex

from tokenprism.text.alignment import Cuts, Places
from tokenprism.text.limits import check_text
from tokenprism.text.segments import Ints, code_points
from tokenprism.tokenizers.encoding import Encoding, Provenance
from tokenprism.tokenizers.tokenizer import Tokenizer
from tokenprism.work.queue import QUEUE

SHORTEST = 2_000
"""A shorter text is encoded whole in about the time that joining the parts takes."""
LONGEST = 50_000
"""A longer text is encoded in parts: a library holds hundreds of bytes a token, and the joined parts tens."""
_PAIRS_AT_ONCE = 10_000
_SIZE_A_CHARACTER = 10


class Reencoder:
    """Gives what `tokenizer.encode` would. It holds the last encoding, so each text needs its own.

    >>> import tokenprism
    >>> encode = Reencoder(tokenprism.load("gpt2"))
    >>> len(encode("some tea " * 500).ids), len(encode("some tea " * 500 + "leaves").ids)
    (1001, 1001)
    """

    def __init__(
        self, tokenizer: Tokenizer, *, shortest: int = SHORTEST, longest: int = LONGEST, **options: bool
    ) -> None:
        self._tokenizer, self._options = tokenizer, options
        self._shortest, self._longest = shortest, longest
        self._last: Encoding | None = None
        self._lock = threading.Lock()

    def __call__(self, text: str) -> Encoding:
        with self._lock:
            if self._last is None or self._last.text != text:
                last, self._last = self._last, None
                spliced = self._spliced(last, text) if last and len(text) >= self._shortest else None
                del last  # first, so that two whole encodings never coexist
                self._last = spliced or self._in_halves(text)
            return self._last

    def _encode(self, text: str) -> Encoding:
        return self._tokenizer.encode(text, **self._options)

    def _in_halves(self, text: str) -> Encoding:
        if len(text) <= self._longest:
            return self._encode(text)
        check_text(text)
        if (seams := self._tokenizer.seams) and (seam := regex.search(seams, text, pos=len(text) // 2)):
            letter = seam.start()
            first = _part(self._in_halves(text[: letter + 1]), None, letter + 1, 0)
            second = _part(rest := self._in_halves(text[letter:]), 1, None, letter)
            if first and second:
                return self._joined(text, [first, second], rest)
        with QUEUE.turn(_SIZE_A_CHARACTER * len(text)):  # so that several do not fill the memory together
            whole = self._encode(text)
            part = _part(whole, None, None, 0) if seams else None
            return self._joined(text, [part], whole) if part else whole

    def _spliced(self, old: Encoding, text: str) -> Encoding | None:
        if (seams := self._tokenizer.seams) is None:
            return None
        check_text(text)
        head, tail = _unchanged(old.text, text)
        before = regex.search(seams, text, regex.REVERSE, endpos=head)
        after = regex.search(seams, text, pos=len(text) - tail)
        if not (before or after):
            return None
        # From the letter before the seam, which takes whatever a tokenizer does to the start of a text.
        start, growth = before.start() if before else 0, len(text) - len(old.text)
        stop = after.start() + 1 if after else len(text)
        stretch = self._in_halves(text[start:stop])
        edges = [
            (old, None, start + 1, 0) if before else None,
            (stretch, 1 if before else None, stop - start if after else None, start),
            (old, stop - growth, None, growth) if after else None,
        ]
        parts = [_part(*each) for each in edges if each]
        whole = [part for part in parts if part]
        return self._joined(text, whole, old) if len(whole) == len(parts) else None

    def _joined(self, text: str, parts: list["_Part"], old: Encoding) -> Encoding:
        ids: list[int] = []
        tokens = []
        for part in parts:
            tokens.append(part.tokens + len(ids))
            ids += part.ids
        body = slice(old.body.start, len(ids) - (len(old.ids) - old.body.stop))
        offsets = np.concatenate([part.offsets for part in parts])
        offsets[body.stop :] = 0
        places = Places(
            *(np.concatenate(edge) for edge in zip(*(part.places for part in parts), strict=True))
        )
        words = _WordIds(np.concatenate([part.word_steps for part in parts]), body.stop)
        provenance = Provenance(
            offsets=lambda: _Offsets(offsets),
            places=lambda: places,
            word_ids=lambda: words,
            body=lambda: body,
            cuts=Cuts(np.concatenate([part.chars for part in parts]), np.concatenate(tokens)),
        )
        return Encoding(self._tokenizer, text, ids, provenance)


class _Offsets(Sequence[tuple[int, int]]):
    """Pairs that stay in an array, since only those on screen are read."""

    def __init__(self, array: Ints) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, position: Any) -> Any:
        return tuple(self.array[position].tolist())

    def __iter__(self) -> Any:
        for start in range(0, len(self), _PAIRS_AT_ONCE):
            yield from zip(*self.array[start : start + _PAIRS_AT_ONCE].T.tolist(), strict=True)


class _WordIds(Sequence[int | None]):
    """Kept as each token's step from the one before, which an edit elsewhere does not change."""

    def __init__(self, steps: Ints, stop: int) -> None:
        """From `stop` on come the tokens that the tokenizer added, which belong to no word."""
        self.steps, self._stop = steps, stop

    @staticmethod
    def steps_of(words: Sequence[int | None]) -> Ints:
        if isinstance(words, _WordIds):
            return words.steps
        return np.diff([0, *(-1 if word is None else word for word in words)]).astype(np.int32)

    @cached_property
    def _sums(self) -> Ints:
        sums = self.steps.cumsum(dtype=np.int32)
        sums[self._stop :] = -1
        return sums

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, position: Any) -> Any:
        return None if (word := int(self._sums[position])) < 0 else word


class _Part(NamedTuple):
    """Some of an encoding, with its offsets in the new text, and its cuts' tokens counted from 0."""

    ids: list[int]
    offsets: Ints
    places: Places
    word_steps: Ints
    chars: Ints
    tokens: Ints


def _part(encoding: Encoding, start: int | None, stop: int | None, shift: int) -> _Part | None:
    """Between two seams, where None is the text's own end. Nothing, if faulty offsets reach over a seam."""
    chars, tokens = encoding.cuts
    first = 0 if start is None else int(chars.searchsorted(start))
    last = len(chars) if stop is None else int(chars.searchsorted(stop))
    offsets = encoding.lazy_offsets
    pairs = offsets.array if isinstance(offsets, _Offsets) else np.array(offsets, np.int64).reshape(-1, 2)
    for cut, seam in ((first, start), (last, stop)):
        if seam is not None and (chars[cut] != seam or seam not in pairs[: tokens[cut]][-1:, 1]):
            return None
    kept = slice(tokens[first], None if stop is None else tokens[last])
    return _Part(
        encoding.ids[kept],
        pairs[kept] + shift,
        Places(*(edge[kept] + shift for edge in encoding.places)),
        _WordIds.steps_of(encoding.lazy_word_ids)[kept],
        chars[first:last] + shift,
        tokens[first:last] - tokens[first],
    )


def _unchanged(old: str, new: str) -> tuple[int, int]:
    """How many characters the two share at the start, and then at the end.

    >>> _unchanged("a tea", "a green tea"), _unchanged("aa", "aaa")
    ((2, 3), (2, 0))
    """

    def shared(first: Any, second: Any) -> int:
        size = min(len(first), len(second))
        return int(np.append(first[:size] != second[:size], True).argmax())

    before, now = code_points(old), code_points(new)
    head = shared(before, now)
    return head, shared(before[head:][::-1], now[head:][::-1])
