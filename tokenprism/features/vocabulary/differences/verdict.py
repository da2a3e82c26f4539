"""The differences between two tokenizers."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from tokenprism.i18n import N_
from tokenprism.notes import Note
from tokenprism.tokenizers.mismatch import Mismatch
from tokenprism.tokenizers.tokenizer import Tokenizer


class Verdict(StrEnum):
    IDENTICAL = "identical"
    COMPATIBLE = "compatible"
    INCOMPATIBLE = "incompatible"


VERDICTS = {
    Verdict.IDENTICAL: (N_("Identical"), N_("No difference was found.")),
    Verdict.COMPATIBLE: (
        N_("IDs kept"),
        N_("Every old ID keeps its meaning, but the two differ in other ways."),
    ),
    Verdict.INCOMPATIBLE: (
        N_("Not compatible"),
        N_("Old IDs lose or change their meaning, so a model or data made with the old one will not fit."),
    ),
}


class Entry(NamedTuple):
    piece: str
    old_id: int | None
    new_id: int | None

    def source(self, old: Tokenizer, new: Tokenizer) -> tuple[Tokenizer, int]:
        """A tokenizer that has the entry, and its ID there."""
        return (new, self.new_id or 0) if self.old_id is None else (old, self.old_id)


class Change(NamedTuple):
    """A setting whose value differs. None means that it is not there."""

    section: str
    """A stage's name in `tokenizer.json`, or `special_tokens`, or `settings`."""
    name: str
    old: str | None
    new: str | None


class ChatDifference(NamedTuple):
    name: str
    """Of the sample chat."""
    place: Mismatch | None
    refusal: str = ""
    """Why the new template does not take it, where there is no place."""


@dataclass(frozen=True, eq=False, repr=False)
class Diff:
    """In a notebook it draws itself."""

    old: Tokenizer
    new: Tokenizer
    added: list[Entry]
    removed: list[Entry]
    moved: list[Entry]
    changes: list[Change]
    template: list[str]
    """The chat template's changes, as the lines of a unified diff."""
    samples: list[Mismatch]
    """The sample texts whose IDs differ."""
    sample_count: int
    """How many were tried."""
    same_library: bool
    chats: list[ChatDifference]
    problems: list[Note]
    """What will go wrong if a model that was trained with the old one gets the new, the worst first."""
    notes: list[Note]
    """What the verdict leaves out."""

    @property
    def verdict(self) -> Verdict:
        if self.removed or self.moved:
            return Verdict.INCOMPATIBLE
        differs = self.added or self.changes or self.template or self.samples or self.problems
        return Verdict.COMPATIBLE if differs else Verdict.IDENTICAL

    def __repr__(self) -> str:
        counts = f"{len(self.added):,} added, {len(self.removed):,} removed, {len(self.moved):,} moved"
        return f"<Diff from {self.old.name} to {self.new.name}: {self.verdict}; {counts}>"

    def _repr_html_(self) -> str:
        from tokenprism.features.vocabulary.view.changes import standalone

        return standalone(self)
