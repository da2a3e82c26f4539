"""What changed between two tokenizers, and where two split a text differently."""

import math
from collections import Counter

from tokenprism.features.vocabulary.differences.verdict import VERDICTS, Change, Diff
from tokenprism.i18n import _, joined
from tokenprism.settings import OWN
from tokenprism.view.render import render, stylesheet

_ON_A_PAGE = {"entries": 100, "changes": 10, "lines": 60, "samples": 4}


def page_count(diff: Diff) -> int:
    longest = {
        "entries": max(map(len, (diff.added, diff.removed, diff.moved))),
        "changes": max(Counter(change.section for change in diff.changes).values(), default=0),
        "lines": len(diff.template),
        "samples": len(diff.samples),
    }
    return max(1, *(math.ceil(longest[kind] / size) for kind, size in _ON_A_PAGE.items()))


def diff_view(diff: Diff, page: int = 1) -> str:
    """The verdict, then one page of each kind of difference."""
    titles = {
        "normalizer": _("Normalizer"),
        "pre_tokenizer": _("Pre-tokenizer"),
        "model": _("Model"),
        "post_processor": _("Post-processor"),
        "decoder": _("Decoder"),
        "special_tokens": _("Special tokens"),
        "settings": _("Settings"),
    }
    sections: dict[str, list[Change]] = {}
    for change in diff.changes:
        sections.setdefault(titles[change.section], []).append(change)
    return render(
        "vocabulary/diff.html",
        diff=diff,
        names=[tokenizer.name.removeprefix(OWN) for tokenizer in (diff.old, diff.new)],
        verdict=list(map(_, VERDICTS[diff.verdict])),
        caveat=joined(list(map(str, diff.notes))),
        entries=[(_("Added"), diff.added), (_("Removed"), diff.removed), (_("Renumbered"), diff.moved)],
        sections=sections,
        shown={kind: slice((page - 1) * size, page * size) for kind, size in _ON_A_PAGE.items()},
    )


def standalone(diff: Diff) -> str:
    """The view with its own styles, as a notebook needs it."""
    return render(
        "tokens/standalone.html", css=stylesheet(), counts="", view=diff_view(diff), shown=0, total=0
    )
