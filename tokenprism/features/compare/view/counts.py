"""Each tokenizer's count for one text."""

from collections.abc import Mapping

from tokenprism.features.compare.comparison import total
from tokenprism.tokenizers.counting import fewest, shortest
from tokenprism.tokenizers.encoding import Encoding
from tokenprism.tokenizers.labels import label
from tokenprism.view.render import render


def counts_line(encodings: Mapping[str, Encoding], characters: int) -> str:
    totals = {name: total(encoding) for name, encoding in encodings.items()}
    best = fewest(totals)
    rows = [{"label": label(name), "total": totals[name], "fewest": name in best} for name in totals]
    return render("compare/counts.html", rows=rows, count=characters, passed_over=best != shortest(totals))
