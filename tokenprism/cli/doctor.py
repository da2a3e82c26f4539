"""`tokenprism doctor`."""

import json

import typer

from tokenprism.cli.check import HAS_ERRORS
from tokenprism.cli.common import AsJson, Pattern, TokenizerName, emit, load_without_torch
from tokenprism.features.vocabulary.doctor import examining
from tokenprism.text.escaping import escaped


def doctor(tokenizer: TokenizerName, pattern: Pattern = None, as_json: AsJson = False) -> None:
    """Check that a tokenizer, its chat template and its model's settings fit. Exit with 3 on an error."""
    found = examining.doctor(load_without_torch(tokenizer, pattern))
    lines = [found.sentence, *map(str, found.unchecked)]
    for each in found.findings:
        count = f": {each.count:,}" if each.count > 1 else ""
        lines += ["", f"{each.severity}: {each.title}{count} ({each.kind})"]
        lines += (f"  {line}" for line in (each.example, each.effect, each.remedy))
    emit(json.dumps(found.as_dict(), ensure_ascii=False) if as_json else "\n".join(map(escaped, lines)))
    if found.errors:
        raise typer.Exit(HAS_ERRORS)
