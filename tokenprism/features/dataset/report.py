"""What a check found. Its size does not grow with the number of rows."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, NamedTuple

from tokenprism.errors import TokenprismError
from tokenprism.features.dataset.findings import KINDS, Finding
from tokenprism.features.dataset.shapes import Kind, Shape
from tokenprism.features.dataset.trainers import TRAINERS
from tokenprism.i18n import N_, _
from tokenprism.notes import Note

FORMAT = 1


class Part(NamedTuple):
    """A file; or, without one, rows that were in memory."""

    file: str | None
    shape: Shape
    rows: int


@dataclass(frozen=True, repr=False)
class Report:
    """Reports of successive parts add up with `+`. In a notebook it draws itself."""

    tokenizer: str
    trainer: str
    max_length: int | None
    max_length_from: str | None
    """The model's file that states it, where none was given."""
    parts: tuple[Part, ...]
    rows_by_length: Counter[int]
    trained_tokens: int | None
    """Within `max_length`. None where no row's loss mask can be inferred."""
    trained_tokens_lost: int
    """Beyond `max_length`."""
    rows_with_errors: int
    found: dict[str, Finding]
    """The findings and the notes, by kind."""
    has_all_rows: bool = True
    """False where the check was stopped or capped."""

    @property
    def complete(self) -> bool:
        """Whether all that the trainer will get was checked."""
        return self.has_all_rows and "left_out" not in self.found

    @property
    def gap(self) -> str:
        """Why it is not `complete`."""
        if not self.has_all_rows:
            return _("Only the first {count:,} rows were checked.").format(count=self.rows)
        return "" if self.complete else _("Only the text was checked: images and other media add tokens.")

    @property
    def basis(self) -> list[Note]:
        """What the figures rest on: the limit, and what the trainer may do otherwise."""
        trainer = TRAINERS[self.trainer]
        values = {"limit": self.max_length, "file": self.max_length_from, "usual": trainer.usual_limit}
        said = []
        if self.max_length_from:
            said.append(N_("No max_length was given, so it is the model's own: {limit:,}, by its {file}."))
        elif not self.max_length:
            said.append(N_("No max_length was given and the model's files state none, so nothing is cut."))
        if said and trainer.usual_limit:
            said.append(
                N_(
                    "This trainer cuts at {usual:,} unless you set it, so give the length that you train "
                    "with."
                )
            )
        if any(part.shape.kind not in (Kind.TEXT, Kind.TOKENIZED) for part in self.parts):
            is_mask_exact = self.trainer == "trl" and all(len(part.shape.columns) > 1 for part in self.parts)
            said += [] if is_mask_exact else [trainer.caveat]
        return [Note(template, values) for template in said]

    @property
    def rows(self) -> int:
        return sum(part.rows for part in self.parts)

    @property
    def tokens(self) -> int:
        return sum(length * rows for length, rows in self.rows_by_length.items())

    @property
    def lengths(self) -> dict[str, int]:
        """Percentiles by nearest rank, and the longest."""
        lengths = sorted(self.rows_by_length)
        reached = list(zip(lengths, accumulate(map(self.rows_by_length.__getitem__, lengths)), strict=True))
        total = self.rows_by_length.total()
        return {
            name: next((length for length, rank in reached if 100 * rank >= percent * total), 0)
            for name, percent in (("p50", 50), ("p95", 95), ("p99", 99), ("max", 100))
        }

    @property
    def findings(self) -> list[Finding]:
        """Errors first."""
        listed = [self.found[kind] for kind in KINDS if kind in self.found and KINDS[kind].severity != "note"]
        return sorted(listed, key=lambda finding: finding.severity != "error")

    @property
    def notes(self) -> list[Finding]:
        return [self.found[kind] for kind in KINDS if kind in self.found and KINDS[kind].severity == "note"]

    @property
    def rows_cut(self) -> int:
        return self.found["too_long"].count if "too_long" in self.found else 0

    @property
    def padding_share(self) -> float:
        """How much would be padding, if every row were padded to `max_length`."""
        room = self.max_length or 0
        padding = sum(max(room - length, 0) * rows for length, rows in self.rows_by_length.items())
        return padding / max(room * self.rows_by_length.total(), 1)

    def __add__(self, later: "Report") -> "Report":
        if not isinstance(later, Report):
            return NotImplemented
        if (self.tokenizer, self.max_length) != (later.tokenizer, later.max_length):
            raise TokenprismError(N_("Only reports with the same tokenizer and max_length add up."))
        if self.parts and later.parts and self.trainer != later.trainer:
            raise TokenprismError(
                N_("These reports follow different trainers. Pass one trainer for every part.")
            )
        # A file's rows keep their numbers. Rows from memory go on counting.
        before = sum(part.rows for part in self.parts if part.file is None)
        found, parts = dict(self.found), Counter[tuple[str | None, Shape]]()
        for kind, finding in later.found.items():
            places = (p._replace(row=p.row + before) if p.file is None else p for p in finding.places)
            moved = replace(finding, places=tuple(places))
            found[kind] = found[kind] + moved if kind in found else moved
        for part in self.parts + later.parts:
            parts[part.file, part.shape] += part.rows
        known = [each.trained_tokens for each in (self, later) if each.rows_by_length]
        return replace(
            self if self.parts else later,
            has_all_rows=self.has_all_rows and later.has_all_rows,
            parts=tuple(Part(*key, rows) for key, rows in parts.items()),
            rows_by_length=self.rows_by_length + later.rows_by_length,
            trained_tokens=None if set(known) == {None} else sum(filter(None, known)),
            trained_tokens_lost=self.trained_tokens_lost + later.trained_tokens_lost,
            rows_with_errors=self.rows_with_errors + later.rows_with_errors,
            found=found,
        )

    def __radd__(self, start: int) -> "Report":
        """For `sum`, which starts from 0."""
        return self if start == 0 else NotImplemented

    def as_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "tokenizer": self.tokenizer,
            "trainer": self.trainer,
            "complete": self.complete,
            "max_length": self.max_length,
            "basis": list(map(str, self.basis)),
            "files": [
                {"file": file, "shape": shape.kind, "columns": shape.columns, "rows": rows}
                for file, shape, rows in self.parts
            ],
            "rows": self.rows,
            "tokens": self.tokens,
            "trained_tokens": self.trained_tokens,
            "trained_tokens_lost": self.trained_tokens_lost,
            "lengths": self.lengths,
            "findings": list(map(Finding.as_dict, self.findings)),
            "notes": list(map(Finding.as_dict, self.notes)),
        }

    def __repr__(self) -> str:
        kinds = ", ".join(f"{each.kind} {each.count:,}" for each in self.findings) or "no findings"
        return f"<Report for {self.tokenizer}: {self.rows:,} rows, {self.tokens:,} tokens; {kinds}>"

    def _repr_html_(self) -> str:
        from tokenprism.features.dataset.view import standalone

        return standalone(self)
