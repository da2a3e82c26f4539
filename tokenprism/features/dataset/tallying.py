"""From measured rows to a report, under one max_length."""

from array import array
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable

import numpy as np

from tokenprism.features.dataset.findings import KINDS, MOST_ROWS, Fault, Finding, Place
from tokenprism.features.dataset.measuring import Measured
from tokenprism.features.dataset.report import Part, Report
from tokenprism.features.dataset.sources import Source
from tokenprism.i18n import N_
from tokenprism.notes import Note
from tokenprism.tokenizers.tokenizer import Tokenizer

_ERRORS = {kind for kind, wording in KINDS.items() if wording.severity == "error"}
_TOO_LONG = N_("It has {count:,} tokens.")
_STARTS_LATE = N_("Its first trained token comes after {count:,} others.")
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
        order = digests.argsort(kind="stable")
        ranked = digests[order]
        later = np.zeros(len(order), bool)
        later[order[1:]] = ranked[1:] == ranked[:-1]
        places = []
        for at in np.flatnonzero(later)[:most]:
            (file, row), (first_file, first) = (
                self._place(at),
                self._place(order[ranked.searchsorted(digests[at])]),
            )
            template = _REPEATS if first_file == file else _REPEATS_ELSEWHERE
            # Rows from memory get other numbers when their reports are added.
            detail = Note(template, {"row": first, "name": first_file}) if first_file else None
            places.append(Place(file, row, detail))
        return Finding("duplicate", int(later.sum()), tuple(places))

    def _place(self, at: int) -> tuple[str | None, int]:
        return self._sources[bisect_right(self._firsts, at) - 1].file, self._numbers[at]


def tally(
    tokenizer: Tokenizer, rows: Iterable[Measured], max_length: int | None, most: int | None = MOST_ROWS
) -> Report:
    """`most` is how many rows a finding lists; None for all."""
    sizes, lengths, counts, seen = Counter[Source](), Counter[int](), Counter[str](), _Seen()
    places: dict[str, list[Place]] = defaultdict(list)
    names: dict[str, Counter[str]] = defaultdict(Counter)
    trained = kept = bad = masked = 0
    for row in rows:
        sizes[row.source] += 1
        faults = row.faults
        if row.length is not None:
            lengths[row.length] += 1
            seen.add(row)
            room = max_length or row.length
            masked += row.trained is not None
            for start, stop in row.trained or ():
                trained += stop - start
                kept += max(min(stop, room) - start, 0)
            faults += _under(row, row.length, room)
        bad += any(fault.kind in _ERRORS for fault in faults)
        for kind, detail, own_names in faults:
            counts[kind] += 1
            names[kind].update(own_names)
            if most is None or counts[kind] <= most:
                places[kind].append(Place(row.source.file, row.number, detail))

    findings = [Finding(kind, count, tuple(places[kind]), names[kind]) for kind, count in counts.items()]
    findings += [seen.duplicates(most), _pad_is_end(tokenizer)]
    parts = tuple(Part(source.file, source.shape, count) for source, count in sizes.items())
    found = {finding.kind: finding for finding in findings if finding.count}
    known = None if lengths and not masked else kept
    return Report(tokenizer.name, max_length, parts, lengths, known, trained - kept, bad, found)


def _under(row: Measured, length: int, room: int) -> tuple[Fault, ...]:
    """The faults that depend on max_length."""
    faults = (Fault("too_long", Note(_TOO_LONG, {"count": length})),) if length > room else ()
    if row.trained and row.trained[0][0] >= room:
        return (*faults, Fault("nothing_to_learn", Note(_STARTS_LATE, {"count": row.trained[0][0]})))
    if row.trained == [] and all(fault.kind != "empty" for fault in row.faults):
        return (*faults, Fault("nothing_to_learn", Note(_NO_ANSWER, {})))
    return faults


def _pad_is_end(tokenizer: Tokenizer) -> Finding:
    roles = tokenizer.roles()
    pad = roles.get("pad_token")
    return Finding(
        "pad_is_end", int(pad is not None and pad == roles.get("eos_token")), names=Counter([pad or ""])
    )
