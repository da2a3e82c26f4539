"""What each language pays for the same meaning."""

import math
from collections.abc import Mapping, Sequence

from tokenprism.features.languages.parallel_corpus import Premium
from tokenprism.tokenizers.encoding import Encoding
from tokenprism.tokenizers.labels import label
from tokenprism.view.render import render
from tokenprism.view.tokens import token_view

Grid = Mapping[str, Mapping[str, Premium]]

_MOST_TOKENS = 1_000


def shade(ratio: float) -> str:
    """Blue below 1 and orange above, deeper with each doubling."""
    doublings = math.log2(ratio)
    colour = "240 120 20" if doublings > 0 else "30 140 255"
    return f"rgb({colour} / {4 + 58 * min(abs(doublings) / 4, 1) ** 0.75:.0f}%)"


def premium_key() -> str:
    return render("languages/premium_key.html", shade=shade)


def premium_table(
    grid: Grid,
    names: Mapping[str, str],
    chosen: tuple[str, str],
    failures: Sequence[tuple[str, str]] = (),
) -> str:
    """A row for each language of `names`, and a column for each tokenizer."""
    labels = {name: label(name) for name in grid[chosen[0]]}
    values = {"grid": grid, "names": names, "labels": labels, "chosen": chosen, "failures": failures}
    return render("languages/premium_map.html", shade=shade, **values)


def sentence_pair(sentences: Sequence[tuple[str, Encoding]]) -> str:
    """One sentence in several languages, each under its language's name."""
    sides = [
        {
            "name": name,
            "count": len(encoding.ids),
            "unknown": encoding.unknown_share,
            "view": token_view(encoding, range(min(len(encoding.ids), _MOST_TOKENS))),
        }
        for name, encoding in sentences
    ]
    return render("languages/sentence_pair.html", sides=sides, window=_MOST_TOKENS)
