"""Ask a classifier what padding and special tokens do to it, and which words it went by."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from tokenprism.errors import TokenprismError
from tokenprism.features.batch.batching import Batch, Role, batch
from tokenprism.i18n import N_
from tokenprism.models.classifier import Classifier, Prediction
from tokenprism.models.running import Floats
from tokenprism.text.limits import check_text
from tokenprism.text.segments import word_ranges
from tokenprism.tokenizers.encoding import Encoding
from tokenprism.tokenizers.pasted import read_ids

MOST_TEXTS = 8
LONGEST_INSPECTED = 96
"""Attention grows with the square of the tokens, and so does leaving out each word."""
_ROWS_A_RUN = 16


def prepare(classifier: Classifier, texts: Sequence[str], max_length: int | None = None) -> Batch:
    """Texts as the model takes them: cut to its length, and padded on the right."""
    return batch(
        classifier.tokenizer,
        texts,
        padding=True,
        truncation=True,
        max_length=min(max_length or classifier.max_length, classifier.max_length),
        padding_side="right",
        truncation_side="right",
        pad_token=classifier.pad_token,
    )


def unpadded(made: Batch) -> list[list[int]]:
    return [ids[: sum(mask)] for ids, mask in zip(made.input_ids, made.attention_mask, strict=True)]


def strip_padding(classifier: Classifier, ids: Sequence[int]) -> list[int]:
    """Typed IDs without the pad IDs at their end."""
    length = len(ids)
    while length > 1 and ids[length - 1] == classifier.pad_id:
        length -= 1
    return list(ids[:length])


@dataclass(frozen=True)
class Padded:
    """One row with padding, run with its mask (row 0) and without (row 1)."""

    ids: list[int]
    pads: int
    prediction: Prediction

    def drift(self, alone: Sequence[float]) -> list[float]:
        """For each run, the furthest that any logit moved."""
        return [float(np.abs(np.subtract(logits, alone)).max()) for logits in self.prediction.logits]

    @property
    def layers_and_heads(self) -> tuple[int, int] | None:
        """None where the model gave no attention weights from token to token."""
        weights = self.prediction.attentions
        return None if weights is None or weights.shape[3:] != (len(self.ids),) * 2 else weights.shape[1:3]

    def attention(self, layer: int, head: int | None) -> Floats:
        """For each run, how much each token attends to each. Without a `head`, the mean of all."""
        assert self.prediction.attentions is not None
        heads = self.prediction.attentions[:, layer]
        weights: Floats = heads.mean(axis=1) if head is None else heads[:, head]
        return weights

    def padding_share(self, weights: Floats) -> float:
        """How much of a real token's attention goes to the padding, on average, in one run's `weights`."""
        real = len(self.ids) - self.pads
        return float(weights[:real, real:].sum(axis=1).mean())


def pad_and_run(classifier: Classifier, ids: Sequence[int], pads: int, *, attentions: bool = False) -> Padded:
    """As many of `pads` as the model has room for."""
    pads = max(min(pads, classifier.max_length - len(ids)), 0)
    row = [*ids, *[classifier.pad_id] * pads]
    masks = [[1] * len(ids) + [0] * pads, [1] * len(row)]
    return Padded(row, pads, classifier.run([row, row], masks, attentions=attentions))


PaddingRuns = tuple[tuple[str, Padded, Padded], ...]
"""For each input: its name, its run without padding, and its run with."""


def pad_texts(classifier: Classifier, texts: Sequence[str], pads: int) -> PaddingRuns:
    return tuple(
        (text, pad_and_run(classifier, ids, 0), pad_and_run(classifier, ids, pads))
        for text, ids in zip(texts, unpadded(prepare(classifier, texts)), strict=True)
    )


def usual_ids(classifier: Classifier) -> str:
    return f"[[200, 200, 200], [200, 200, {classifier.pad_id}]]"


def pad_typed(classifier: Classifier, typed: str, more_pads: int) -> PaddingRuns:
    """Rows of IDs, in brackets or one on each line, padded to the longest and then by `more_pads`."""
    check_text(typed)
    rows = read_ids(typed if "[" in typed else ",".join(f"[{line}]" for line in typed.splitlines()))
    if not rows or len(rows) > MOST_TEXTS:
        template = N_("Enter 1 to {most} rows of whole numbers, such as [[200, 200], [200, 0]].")
        raise TokenprismError(template, most=MOST_TEXTS)
    width = max(map(len, rows)) + more_pads
    return tuple(
        (str(row), pad_and_run(classifier, ids, 0), pad_and_run(classifier, ids, width - len(ids)))
        for row, ids in ((row, strip_padding(classifier, row)) for row in rows)
    )


def drop_special_tokens(
    classifier: Classifier, texts: Sequence[str]
) -> tuple[tuple[Padded, Padded | None], ...]:
    """Each text's run with the tokens that the tokenizer adds; and without them, if any other is left."""
    made = prepare(classifier, texts)
    bare = [part.encoding.ids[part.kept.start : part.kept.stop] for (part,) in made.parts]
    return tuple(
        (pad_and_run(classifier, ids, 0), pad_and_run(classifier, own, 0) if own else None)
        for ids, own in zip(unpadded(made), bare, strict=True)
    )


@dataclass(frozen=True)
class Effect:
    word: str
    tokens: range
    """Positions in the encoding, which has no special tokens."""
    changes: list[float]
    """How each logit changes when the word is left out."""


@dataclass(frozen=True)
class Effects:
    top: int
    """The highest logit's index, for the tokens that were run: a cut text may have another than the whole."""
    words: list[Effect]


def leave_out_words(classifier: Classifier, made: Batch) -> Effects:
    """Run the batch's first row once without each word's tokens."""
    ids, (part,) = unpadded(made)[0], made.parts[0]
    words = _words(part.encoding, len(part.kept))
    offset = made.roles[0].index(Role.FIRST) if words else 0
    rows = [
        ids,
        *(ids[: offset + word.start] + ids[offset + word.stop :] or [classifier.pad_id] for word in words),
    ]
    logits = []
    for start in range(0, len(rows), _ROWS_A_RUN):
        some = rows[start : start + _ROWS_A_RUN]
        width = max(map(len, some))
        padded = [row + [classifier.pad_id] * (width - len(row)) for row in some]
        logits += classifier.run(padded, [[int(i < len(row)) for i in range(width)] for row in some]).logits
    text, (starts, ends) = part.encoding.text, part.encoding.places
    effects = [
        Effect(
            text[starts[word.start] : ends[word.stop - 1]].strip(),
            word,
            np.subtract(without, logits[0]).tolist(),
        )
        for word, without in zip(words, logits[1:], strict=True)
    ]
    return Effects(int(np.argmax(logits[0])), effects)


def _words(encoding: Encoding, count: int) -> list[range]:
    """The first `count` tokens, grouped by the dictionary word in which each ends."""
    ends = encoding.places.ends[:count]
    word_ends = [end for _start, end in word_ranges(encoding.text[: ends.max(initial=0)])]
    words, start = [], 0
    for _word, tokens in groupby(np.searchsorted(word_ends, ends).tolist()):
        words.append(range(start, start := start + len(list(tokens))))
    return words
