"""Every entry that differs between two tokenizers, for a spreadsheet."""

from tokenprism.features.vocabulary.differences.verdict import Diff
from tokenprism.files.writing import to_csv


def entries_csv(diff: Diff) -> bytes:
    kinds = {"added": diff.added, "removed": diff.removed, "moved": diff.moved}
    rows = ({"change": kind, **entry._asdict()} for kind, entries in kinds.items() for entry in entries)
    return to_csv(("change", "piece", "old_id", "new_id"), rows)
