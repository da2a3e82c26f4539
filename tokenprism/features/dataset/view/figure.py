"""Dataset as a figure: the check of the rows that the link holds."""

from tokenprism.features.dataset.result import DatasetResult
from tokenprism.features.dataset.view import costs_view, findings_view, lengths_view, verdict_view
from tokenprism.features.dataset.view.rows import row_view
from tokenprism.features.figure import Figure, Value
from tokenprism.tokenizers.labels import label
from tokenprism.view.base.prose import side_by_side

_WINDOW = 120


def draw(result: DatasetResult) -> Figure:
    page, report, shown, row = result.page, result.report, result.shown, ""
    if result.place:
        opened = result.opened
        start = max(opened.focus(shown, report.max_length) - _WINDOW * 2 // 3, 0)
        row = row_view(opened, range(start, start + _WINDOW), report.max_length)
    values: dict[str, Value] = {
        "rows": report.rows,
        "tokens": report.tokens,
        "errors": report.rows_with_errors,
        "cut": report.rows_cut,
        **report.lengths,
    }
    if report.max_length:
        values["max_length"] = report.max_length
    if report.trained_tokens is not None:
        values["trained"] = report.trained_tokens
    steps = {
        1: side_by_side(findings_view(report, shown), row),
        2: side_by_side(costs_view(report), lengths_view(report, shown)),
    }
    return Figure(label(page.tokenizer), verdict_view(report), values, steps, step=1)
