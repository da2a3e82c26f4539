"""Vocabulary as a figure."""

from tokenprism.differences.comparing import diff
from tokenprism.errors import TokenprismError
from tokenprism.figures.figure import Figure, Value
from tokenprism.figures.sources import Sources
from tokenprism.i18n import N_, _
from tokenprism.labels import label
from tokenprism.lines import lines_of
from tokenprism.records.pages import Vocabulary
from tokenprism.view.base.prose import remark, side_by_side
from tokenprism.view.base.tables import plain_table
from tokenprism.view.diff import diff_view, page_count
from tokenprism.view.render import percent
from tokenprism.view.vocabulary import entries_table
from tokenprism.view.vocabulary.surveys import coverage_table, entries_by_script, overlap_view, special_table
from tokenprism.vocabulary import surveys
from tokenprism.vocabulary.index import Index, index_of

_ROWS, _ROWS_ON_THE_PAGE = 10, 25
_MOST_SAMPLES = 50


def draw(page: Vocabulary, sources: Sources) -> Figure:
    tokenizer, name = sources.tokenizer(page.tokenizer), label(page.tokenizer)
    index = index_of(tokenizer)
    values: dict[str, Value] = {"vocabulary": len(index.ids)}
    match page.tab:
        case "search":
            html, found = _search(page, index)
            values |= found
        case "composition":
            coverage = {codec: surveys.coverage(tokenizer, codec) for codec in surveys.CHARACTER_SETS}
            rows = [(script, f"{n:,}", percent(n / len(index.ids))) for script, n in entries_by_script(index)]
            html = side_by_side(
                plain_table("scripts", [_("Entries by script"), _("Count"), "%"], rows),
                "".join(coverage_table(found, codec) for codec, found in coverage.items()),
            )
            values["chinese"] = surveys.composition(index).get("Hani", 0)
        case "overlap":
            second = page.second or page.usual_other
            overlap = surveys.overlap(index, index_of(sources.tokenizer(second)))
            html = overlap_view(overlap, name, label(second))
            values["shared"] = sum(map(len, overlap.shared.values()))
        case "special":
            html = special_table(tokenizer)
        case "diff":
            new = sources.tokenizer(page.new or page.usual_other)
            changes = diff(tokenizer, new, lines_of(page.sample, _MOST_SAMPLES))
            html = diff_view(changes, page.page if page.page <= page_count(changes) else 1)
            values |= {
                "added": len(changes.added),
                "removed": len(changes.removed),
                "moved": len(changes.moved),
            }
        case _:
            raise TokenprismError(N_("This tab cannot be a figure. Share another of the page's tabs."))
    return Figure(name, html, values)


def _search(page: Vocabulary, index: Index) -> tuple[str, dict[str, Value]]:
    rows = index.search(
        page.text[:200], groups=page.scripts, places=page.kinds, lengths=page.lengths, order=page.order
    )
    first = (page.page - 1) * _ROWS_ON_THE_PAGE
    shown = rows[first if first < len(rows) else 0 :][:_ROWS].tolist()
    html = entries_table(index, shown) if shown else ""
    html += remark(
        _("Entries found: **{count:,}**, of which {shown:,} are shown."), count=len(rows), shown=len(shown)
    )
    return html, {
        "found": len(rows),
        "ids": tuple(str(index.ids[row]) for row in shown),
        "entries": tuple(index.texts[row] for row in shown),
    }
