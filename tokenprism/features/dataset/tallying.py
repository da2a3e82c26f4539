"""From measured rows to a report, under one max_length."""

from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from tokenprism.features.dataset.findings import KINDS, MOST_ROWS, Fault, Finding, Place
from tokenprism.features.dataset.measuring import Measured
from tokenprism.features.dataset.report import Part, Report
from tokenprism.features.dataset.setup import Setup
from tokenprism.features.dataset.sources import Source
from tokenprism.features.dataset.trainers.base import Runs
from tokenprism.i18n import N_
from tokenprism.notes import Note
from tokenprism.tokenizers.tokenizer import Tokenizer

_ERRORS = {kind for kind, wording in KINDS.items() if wording.severity == "error"}
_TOO_LONG = N_("It has {count:,} tokens.")
_STARTS_LATE = N_("Its first trained token comes after {count:,} others.")
_DELETED = N_("It has {count:,} tokens, and this trainer deletes a row that is over max_length.")
_NO_ANSWER = N_("None of its tokens is trained.")
_REPEATS = N_("It repeats row {row:,}.")
_REPEATS_ELSEWHERE = N_("It repeats row {row:,} of {name}.")


class _Seen:
    """Twelve bytes for each row, from which the duplicates are found at the end."""

    def __init__(self) -> None:
        self._digests, self._numbers = array("q"), array("I")
        self._firsts: list[int] = []
        self._sources: list[Source] = []

    def add(self, row: Measured) -> None:
        if not self._sources or self._sources[-1] is not row.source:
            self._sources.append(row.source)
            self._firsts.append(len(self._numbers))
        self._digests.append(row.digest)
        self._numbers.append(row.number)

    def duplicates(self, most: int | None) -> Finding:
        digests = np.frombuffer(self._digests, np.int64)
        ranked = np.sort(digests)
        repeats = ranked[1:][ranked[1:] == ranked[:-1]]
        del ranked
        return Finding("duplicate", len(repeats), tuple(islice(self._repeating(repeats), most)))

    def _repeating(self, repeats: Any) -> Iterator[Place]:
        firsts: dict[int, int] = {}
        for at, digest in enumerate(self._digests if len(repeats) else ()):
            is_repeated = repeats[min(repeats.searchsorted(digest), len(repeats) - 1)] == digest
            if is_repeated and firsts.setdefault(digest, at) != at:
                (file, row), (first_file, first) = self._place(at), self._place(firsts[digest])
                template = _REPEATS if first_file == file else _REPEATS_ELSEWHERE
                # Rows from memory get other numbers when their reports are added.
                yield Place(
                    file, row, Note(template, {"row": first, "name": first_file}) if first_file else None
                )

    def _place(self, at: int) -> tuple[str | None, int]:
        return self._sources[bisect_right(self._firsts, at) - 1].file, self._numbers[at]


def tally(
    setup: Setup, rows: Iterable[Measured], max_length: int | None, most: int | None = MOST_ROWS
) -> Report:
    """`max_length` is by default the model's. `most` is how many rows a finding lists; None for all."""
    tokenizer, limit = setup.tokenizer, max_length or setup.tokenizer.max_length
    sizes, lengths, counts, seen = Counter[Source](), Counter[int](), Counter[str](), _Seen()
    places: dict[str, list[Place]] = defaultdict(list)
    names: dict[str, Counter[str]] = defaultdict(Counter)
    uncertain: set[str] = set()
    trained = kept = bad = masked = 0
    for row in rows:
        sizes[row.source] += 1
        faults = row.faults
        if row.length is not None:
            lengths[row.length] += 1
            seen.add(row)
            masked += row.trained is not None
            trained += (own := sum(stop - start for start, stop in row.trained or ()))
            if limit and row.length > limit:
                left = setup.trainer.kept(row.length, row.trained or (), limit)
                own = sum(max(min(b, d) - max(a, c), 0) for a, b in row.trained or () for c, d in left)
                faults += _when_cut(row, left, own)
            kept += own
            if row.trained == [] and all(fault.kind not in ("empty", "erased") for fault in faults):
                faults += (Fault("nothing_to_learn", Note(_NO_ANSWER)),)
        bad += any(fault.kind in _ERRORS and fault.is_certain for fault in faults)
        for kind, detail, own_names, is_certain in faults:
            counts[kind] += 1
            names[kind].update(own_names)
            if not is_certain:
                uncertain.add(kind)
            if most is None or counts[kind] <= most:
                places[kind].append(Place(row.source.file, row.number, detail))
    findings = [
        Finding(kind, count, tuple(places[kind]), names[kind], kind not in uncertain)
        for kind, count in counts.items()
    ]
    findings += [seen.duplicates(most), pad_is_end(tokenizer)]
    return Report(
        tokenizer.name,
        setup.trainer.name,
        limit,
        None if max_length else tokenizer.facts.max_length_from,
        tuple(Part(source.file, source.shape, count) for source, count in sizes.items()),
        lengths,
        None if lengths and not masked else kept,
        trained - kept,
        bad,
        {finding.kind: finding for finding in findings if finding.count},
    )


def _when_cut(row: Measured, left: Runs, trained: int) -> tuple[Fault, ...]:
    """The faults of a row that is over max_length, of which these runs and trained tokens are left."""
    too_long = Fault("too_long", Note(_TOO_LONG, {"count": row.length}))
    if not left:
        return too_long, Fault("skipped", Note(_DELETED, {"count": row.length}))
    if row.trained and not trained:
        return too_long, Fault("nothing_to_learn", Note(_STARTS_LATE, {"count": row.trained[0][0]}))
    return () if left == [(0, row.length)] else (too_long,)


def pad_is_end(tokenizer: Tokenizer) -> Finding:
    roles = tokenizer.roles()
    pad = roles.get("pad_token")
    return Finding(
        "pad_is_end", int(pad is not None and pad == roles.get("eos_token")), names=Counter([pad or ""])
    )
