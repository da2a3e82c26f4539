"""Count the tokens of many texts, a batch at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from tokenprism.i18n import N_
from tokenprism.notes import Note
from tokenprism.text.segments import Ints
from tokenprism.tokenizers.backends.splitters import SPLITTERS
from tokenprism.tokenizers.labels import label
from tokenprism.tokenizers.tokenizer import Tokenizer

MOST_UNKNOWN = 0.10
"""Past this unknown share, few tokens mean lost text, so a count is left out of rankings."""

_BATCH_CHARACTERS = 250_000
_BATCH_TEXTS = 4_096
_PART_CHARACTERS = 2_000
_BINS = 40


@dataclass(frozen=True)
class Total:
    rows: int = 0
    tokens: int = 0
    characters: int = 0
    unknown: int = 0
    """Characters under unknown tokens."""

    def __add__(self, other: "Total") -> "Total":
        return Total(*map(sum, zip(vars(self).values(), vars(other).values(), strict=True)))

    def as_dict(self) -> dict[str, float]:
        sizes = {"rows": self.rows, "tokens": self.tokens, "characters": self.characters}
        return {**sizes, "unknown_share": self.unknown_share}

    @property
    def unknown_share(self) -> float:
        return self.unknown / max(self.characters, 1)

    @property
    def loses_text(self) -> bool:
        return self.unknown_share > MOST_UNKNOWN


@dataclass(frozen=True, eq=False)
class Lengths:
    """Each text's count without special tokens."""

    counts: Ints
    total: Total
    special: int
    """How many tokens the tokenizer would add to each text."""

    @property
    def mean(self) -> float:
        return float(self.counts.mean())

    @property
    def median(self) -> float:
        return float(np.median(self.counts))

    @property
    def longest(self) -> int:
        return int(self.counts.max())

    def cut_by(self, max_length: int) -> int:
        """How many texts `max_length` would truncate. It has to hold the special tokens too."""
        return int(np.count_nonzero(self.counts + self.special > max_length))


def batches(texts: Iterable[str]) -> Iterator[list[str]]:
    """Large enough to keep every core busy, and small enough that memory stays flat."""
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        size += len(text)
        if size >= _BATCH_CHARACTERS or len(batch) >= _BATCH_TEXTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _counted(
    tokenizer: Tokenizer, texts: Iterable[str], special_tokens: bool
) -> Iterator[tuple[list[int], Total]]:
    """Each batch's lengths and total."""
    for batch in batches(texts):
        lengths, unknown = tokenizer.count(batch, special_tokens=special_tokens)
        yield lengths, Total(len(batch), sum(lengths), sum(map(len, batch)), unknown)


def add_up(tokenizer: Tokenizer, texts: Iterable[str], *, special_tokens: bool = False) -> Total:
    """Nothing but the total is kept, so the input may be of any size."""
    return sum((total for _lengths, total in _counted(tokenizer, texts, special_tokens)), Total())


def count_whole(tokenizer: Tokenizer, chunks: Iterable[str], *, special_tokens: bool = False) -> Total:
    """The chunks, joined, as one text of any length. Memory stays flat where the tokenizer has seams.

    Each part ends on the letter before a seam, and the next begins with that letter again, where it takes
    whatever the tokenizer does to the start of a text. The letter's own tokens are then taken off.
    """
    total = Total(rows=1, tokens=len(tokenizer.encode("").ids) if special_tokens else 0)
    for batch in batches(_parts(chunks, tokenizer.seams)):
        repeated = [part[0] for part in (batch if total.characters else batch[1:])]
        (lengths, unknown), (extra, extra_unknown) = (
            tokenizer.count(each, limit=None) for each in (batch, repeated)
        )
        characters = sum(map(len, batch)) - len(repeated)
        total += Total(0, sum(lengths) - sum(extra), characters, unknown - extra_unknown)
    return total


def _parts(chunks: Iterable[str], seams: str | None) -> Iterator[str]:
    held: list[str] = []
    for chunk in chunks:
        start = 0
        while seams and (seam := regex.search(seams, chunk, pos=start + _PART_CHARACTERS)):
            yield "".join([*held, chunk[start : seam.start() + 1]])
            held, start = [], seam.start()
        held.append(chunk[start:])
    yield "".join(held)


def measure(
    tokenizer: Tokenizer, texts: Iterable[str], progress: Callable[[int], None] | None = None
) -> Lengths:
    """`progress` hears how many texts are done.

    >>> from tokenprism import load
    >>> measure(load("byte"), ["tea", "茶!"]).counts.tolist()
    [3, 4]
    """
    counts, total = [], Total()
    for lengths, part in _counted(tokenizer, texts, False):
        counts += lengths
        total += part
        if progress:
            progress(total.rows)
    return Lengths(np.array(counts, dtype=np.int64), total, len(tokenizer.encode("").ids))


def histogram(series: Sequence[Lengths]) -> tuple[list[int], list[list[int]]]:
    """Bins that all series share, and each one's texts in them, by length with special tokens.

    The bins reach the 99th percentile, so that one very long text does not squeeze all others into the
    first. The last bin holds all that are longer.
    """
    lengths = [each.counts + each.special for each in series]
    reach = max(int(np.percentile(each, 99)) for each in lengths) + 1
    step = -(-reach // _BINS)
    edges = np.arange(0, reach + 2 * step, step)
    return edges.tolist(), [np.histogram(np.minimum(each, edges[-1]), edges)[0].tolist() for each in lengths]


def fewest(totals: Mapping[str, Total]) -> set[str]:
    """The tokenizers that win. No model reads a splitter's tokens, so one wins only where no other can."""
    models = {name: total for name, total in totals.items() if name not in SPLITTERS}
    return shortest(models) or shortest(totals)


def shortest(totals: Mapping[str, Total]) -> set[str]:
    """The names with the fewest tokens, among those that keep the text."""
    fair = {name: total.tokens for name, total in totals.items() if total.tokens and not total.loses_text}
    return {name for name, tokens in fair.items() if tokens == min(fair.values())}


def too_long(tokenizer: Tokenizer, count: int) -> Note:
    """For an input of `count` tokens that is over `tokenizer.max_length`."""
    template = N_("{name} reads at most {limit:,} tokens, by its {file}, and this input has {count:,}.")
    values = {"limit": tokenizer.max_length, "file": tokenizer.facts.max_length_from, "count": count}
    return Note(template, {"name": label(tokenizer.name), **values}, "too_long", warning=True)
