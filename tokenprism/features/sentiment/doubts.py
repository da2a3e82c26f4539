"""Whether a classifier's answer on a text means anything."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from tokenprism.features.batch.batching import Part
from tokenprism.i18n import N_
from tokenprism.models.script_coverage import foreign_to
from tokenprism.notes import Note
from tokenprism.tokenizers.catalog import CLASSIFIERS
from tokenprism.tokenizers.counting import MOST_UNKNOWN

_CHINESE = regex.compile(r"\p{Han}")


@dataclass(frozen=True)
class Doubt:
    """Why a model's answer on a text means little."""

    share: float
    unknown_piece: str | None
    """`share` of the text becomes this. If None, the text is not Latin and `share` of the vocabulary is."""

    @property
    def reason(self) -> Note:
        if self.unknown_piece is not None:
            template = N_("{share} of it becomes {token}, which says nothing.")
        else:
            template = N_(
                "{share} of the model's vocabulary is in Latin letters, so it has hardly seen this script."
            )
        return Note(template, {"share": self.share, "token": self.unknown_piece})


def doubt_about(part: Part) -> Doubt | None:
    encoding, tokenizer = part.encoding, part.encoding.tokenizer
    if encoding.unknown_share > MOST_UNKNOWN:
        return Doubt(encoding.unknown_share, tokenizer.piece(tokenizer.unknown_id or 0))
    latin = foreign_to(tokenizer, part.text_around()[1])
    return Doubt(latin, None) if latin else None


def chinese_classifier_for(texts: Sequence[str], current: str) -> str | None:
    """The catalogue's classifier to offer, where the texts hold Chinese and `current` is not made for it."""
    chinese = [repo for repo, entry in CLASSIFIERS.items() if entry.chinese]
    return chinese[0] if chinese and current not in chinese and any(map(_CHINESE.search, texts)) else None
