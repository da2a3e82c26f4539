"""`tokenprism diff`."""

import json
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from tokenprism.cli.common import AsJson, Pattern, emit, load_with_progress
from tokenprism.features.vocabulary.differences import comparing
from tokenprism.features.vocabulary.differences.verdict import OTHER_LIBRARIES, VERDICTS, Diff, Entry, Verdict
from tokenprism.text.escaping import escaped
from tokenprism.tokenizers.mismatch import Excerpt
from tokenprism.view.render import figure

DIFFERENT = 3
_LONGEST_LINE = 300


def diff(
    tokenizers: Annotated[
        list[str],
        typer.Option("--tokenizer", "-t", help="The old tokenizer; then, with -t again, the new one."),
    ],
    texts: Annotated[
        list[str] | None, typer.Option("--text", help="A text of your own to try. Repeatable.")
    ] = None,
    limit: Annotated[int, typer.Option(min=0, help="List this many of each kind of difference.")] = 10,
    pattern: Pattern = None,
    as_json: AsJson = False,
) -> None:
    """Show what changed from one tokenizer to another. Exit with 3 if anything did."""
    if len(tokenizers) != 2:
        raise typer.BadParameter("Give two tokenizers: -t OLD -t NEW.")
    old, new = (load_with_progress(name, pattern) for name in tokenizers)
    found = comparing.diff(old, new, texts or ())
    if as_json:
        emit(json.dumps(_as_dict(found, limit), ensure_ascii=False))
    else:
        for line in _report(found, limit):
            emit(escaped(line[:_LONGEST_LINE]) + ("…" if len(line) > _LONGEST_LINE else ""))
    if found.verdict is not Verdict.IDENTICAL:
        raise typer.Exit(DIFFERENT)


def _entries(found: Diff) -> dict[str, list[Entry]]:
    return {"added": found.added, "removed": found.removed, "moved": found.moved}


def _as_dict(found: Diff, limit: int) -> dict[str, Any]:
    samples = [
        {
            "text": s.text,
            "offset": s.offset,
            "old": found.old.encode(s.text).ids,
            "new": found.new.encode(s.text).ids,
        }
        for s in found.samples[:limit]
    ]
    return {
        "verdict": found.verdict,
        "old": found.old.name,
        "new": found.new.name,
        **{kind: len(entries) for kind, entries in _entries(found).items()},
        "entries": {
            kind: [e._asdict() for e in entries[:limit]] for kind, entries in _entries(found).items()
        },
        "same_library": found.same_library,
        "changes": [change._asdict() for change in found.changes],
        "chat_template": found.template,
        "samples_tried": found.sample_count,
        "samples_differing": len(found.samples),
        "samples": samples,
    }


def _report(found: Diff, limit: int) -> Iterator[str]:
    yield ". ".join(VERDICTS[found.verdict])
    if not found.same_library:
        yield OTHER_LIBRARIES
    yield " · ".join(f"{kind}: {len(entries):,}" for kind, entries in _entries(found).items())
    for kind, entries in _entries(found).items():
        lines = [_entry_line(found, entry) for entry in entries[:limit]]
        yield from _section(kind.capitalize(), lines, len(entries))
    for section in dict.fromkeys(change.section for change in found.changes):
        changes = [change for change in found.changes if change.section == section]
        lines = [f"{c.name or section}: {figure(c.old, str)} → {figure(c.new, str)}" for c in changes[:limit]]
        yield from _section(section, lines, len(changes))
    yield from _section("Chat template", found.template[: 2 * limit], len(found.template))
    yield ""
    yield f"Sample texts whose IDs differ: {len(found.samples):,} of {found.sample_count:,}"
    for sample in found.samples[: (limit + 1) // 2]:
        yield from (
            f"  {sample.text}",
            f"    old: {_tokens(sample.first)}",
            f"    new: {_tokens(sample.second)}",
        )


def _entry_line(found: Diff, entry: Entry) -> str:
    tokenizer, token_id = entry.source(found.old, found.new)
    return f"{tokenizer.label(token_id)}  {figure(entry.old_id, str)} → {figure(entry.new_id, str)}"


def _section(title: str, lines: list[str], total: int) -> Iterator[str]:
    if total:
        yield from ("", title, *(f"  {line}" for line in lines))
    if total > len(lines):
        yield f"  and {total - len(lines):,} more"


def _tokens(excerpt: Excerpt) -> str:
    return " ".join(f"{label}({token_id})" for label, token_id in excerpt.tokens)
