"""Languages as a figure: the map of premiums, and its chosen cell."""

from tokenprism.features.figure import Figure, Value
from tokenprism.features.languages.record import Languages
from tokenprism.features.languages.result import LanguagesResult
from tokenprism.features.languages.view import premium_table, sentence_pair
from tokenprism.features.languages.view.cells import bill_sentence, cell_meaning, window_sentence
from tokenprism.i18n import _
from tokenprism.text.amounts import money
from tokenprism.tokenizers.labels import label
from tokenprism.view.base.prose import ranking_note, sentence, side_by_side


def draw(result: LanguagesResult) -> Figure:
    page, grid, names, base = result.page, result.premiums(), result.names, result.base
    code, name = result.cell
    cell = grid[code][name]
    about = cell_meaning(cell, names[code], names[base], label(name)) + sentence_pair(result.sentence_pair)
    # The page folds these two away, so a figure has them only where its link sets them.
    if cell.is_fair and page.bill != Languages.bill.default and (bill := Languages.bill.number(page.bill)):
        about += sentence(f"{_('A bill in the base language')}: {money(bill)}. {bill_sentence(cell, bill)}")
    if (
        cell.is_fair
        and page.window != Languages.window.default
        and (size := Languages.window.number(page.window))
    ):
        about += sentence(f"{_('Context window, in tokens')}: {size:,}. {window_sentence(cell, size)}")
    html = side_by_side(premium_table(grid, names, result.cell) + ranking_note(), about)
    cells = grid[code].values()
    values: dict[str, Value] = {
        "language": names[code],
        "base": names[base],
        "tokenizers": tuple(map(label, result.tokenizers)),
        "premium": tuple(round(cell.ratio, 2) if cell.ratio else "–" for cell in cells),
        "tokens": tuple(cell.total.tokens for cell in cells),
        "base_tokens": tuple(cell.base.tokens for cell in cells),
    }
    return Figure("", html, values)
