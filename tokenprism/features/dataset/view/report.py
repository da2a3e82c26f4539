"""A report as one HTML file, with an example row for each finding."""

from collections.abc import Sequence

from tokenprism.features.dataset.opening import open_rows
from tokenprism.features.dataset.report import FORMAT, Report
from tokenprism.features.dataset.sources import Source
from tokenprism.features.dataset.view import summary_view
from tokenprism.features.dataset.view.rows import row_view
from tokenprism.i18n import language
from tokenprism.notes import Note
from tokenprism.tokenizers.tokenizer import Tokenizer
from tokenprism.view.notes import notes_view
from tokenprism.view.render import render, stylesheet

_WINDOW = 120


def report_page(
    report: Report,
    tokenizer: Tokenizer,
    sources: Sequence[Source],
    chat_template: str | None,
    notes: Sequence[Note],
) -> str:
    firsts = {finding.kind: finding.places[0] for finding in report.found.values() if finding.places}
    examples = {}
    for source in sources:
        own = {kind: place.row for kind, place in firsts.items() if place.file == source.file}
        opened = open_rows(tokenizer, source, own.values(), chat_template)
        for kind, row in own.items():
            start = max(opened[row].focus(kind, report.max_length) - _WINDOW * 2 // 3, 0)
            examples[kind] = row_view(opened[row], range(start, start + _WINDOW), report.max_length)
    return render(
        "dataset/report.html",
        css=stylesheet(),
        language=language.get(),
        format=FORMAT,
        tokenizer=report.tokenizer,
        summary=notes_view(notes) + summary_view(report, examples),
    )
