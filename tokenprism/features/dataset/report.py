"""What a check found. Its size does not grow with the number of rows."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, NamedTuple

from tokenprism.errors import TokenprismError
from tokenprism.features.dataset.findings import KINDS, Finding
from tokenprism.features.dataset.shapes import Shape
from tokenprism.i18n import N_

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
    max_length: int | None
    parts: tuple[Part, ...]
    rows_by_length: Counter[int]
    trained_tokens: int | None
    """Within `max_length`. None where no row's loss mask can be inferred."""
    trained_tokens_lost: int
    """Beyond `max_length`."""
    rows_with_errors: int
    found: dict[str, Finding]
    """The findings and the notes, by kind."""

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
        return [self.found[kind] for kind in KINDS if kind in self.found and KINDS[kind].severity != "note"]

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
            self,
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
            "max_length": self.max_length,
            "files": [
                {"file": file, "shape": shape.kind, "columns": shape.columns, "rows": rows}
                for file, shape, rows in self.parts
            ],
            "rows": self.rows,
            "tokens": self.tokens,
            "trained_tokens": self.trained_tokens,
            "trained_tokens_lost": self.trained_tokens_lost,
            "lengths": self.lengths,
            "findings": list(map(_as_dict, self.findings)),
            "notes": list(map(_as_dict, self.notes)),
        }

    def __repr__(self) -> str:
        kinds = ", ".join(f"{each.kind} {each.count:,}" for each in self.findings) or "no findings"
        return f"<Report for {self.tokenizer}: {self.rows:,} rows, {self.tokens:,} tokens; {kinds}>"

    def _repr_html_(self) -> str:
        from tokenprism.features.dataset.view import standalone

        return standalone(self)


def _as_dict(finding: Finding) -> dict[str, Any]:
    return {
        "kind": finding.kind,
        "severity": finding.severity,
        "count": finding.count,
        "rows": finding.rows,
        "files": [place.file for place in finding.places],
        "details": [place.detail and str(place.detail) for place in finding.places],
        "names": finding.commonest,
        "effect": finding.effect,
        "remedy": finding.remedy,
    }
