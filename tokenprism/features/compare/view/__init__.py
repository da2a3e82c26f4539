"""Several tokenizers side by side."""

from collections.abc import Mapping, Sequence

from tokenprism.features.compare.view.aligned import lay_out_columns
from tokenprism.tokenizers.counting import Total, fewest, shortest
from tokenprism.tokenizers.encoding import Encoding
from tokenprism.tokenizers.labels import label
from tokenprism.view.render import for_legend, render


def aligned_view(encodings: Sequence[Encoding], labels: Sequence[str], window: range) -> str:
    """The characters of `window`, with a row for each encoding."""
    lines = lay_out_columns(encodings, window)
    words = [word for line in lines for word in line.words]
    cells = [cell for word in words for column in word for cell in column.cells]
    return render(
        "compare/aligned_view.html",
        lines=lines,
        labels=labels,
        share=min(len(window) / (len(encodings[0].text) or 1), 1),
        most_lines=len(words),
        kinds=for_legend({cell.kind for cell in cells}),
        several=any(cell.tokens > 1 for cell in cells),
    )


def totals_table(
    totals: Mapping[str, Total],
    columns: Sequence[str],
    cells: Sequence[Sequence[str]],
    failures: Sequence[tuple[str, str]] = (),
) -> str:
    """A row for each tokenizer: its total, and then its `cells` under `columns`."""
    best = fewest(totals)
    rows = [
        {"label": label(name), "total": total, "fewest": name in best, "cells": row}
        for (name, total), row in zip(totals.items(), cells, strict=True)
    ]
    return render(
        "compare/score_table.html",
        columns=columns,
        rows=rows,
        failures=failures,
        passed_over=best != shortest(totals),
    )
