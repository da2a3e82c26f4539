"""Compare as a figure."""

from tokenprism.errors import TokenprismError
from tokenprism.figures.explore import counting_of, values_of
from tokenprism.figures.figure import Figure, Value
from tokenprism.figures.sources import NEEDS_UPLOAD, Sources
from tokenprism.i18n import _
from tokenprism.labels import label
from tokenprism.records.pages import Compare
from tokenprism.view.base.prose import remark
from tokenprism.view.comparison import aligned_view
from tokenprism.view.comparison.counts import counts_line

_MOST_CHARACTERS = 400
_BY_TOKENIZER = ("tokens", "distinct", "partial", "unknown", "unknown_share", "decoded", "vocabulary")


def draw(page: Compare, sources: Sources) -> Figure:
    if page.tab == "many":
        raise TokenprismError(NEEDS_UPLOAD)
    text, labels = page.text, tuple(map(label, page.tokenizer))
    encodings = {name: sources.tokenizer(name).encode(text, special_tokens=False) for name in page.tokenizer}
    html = counts_line(encodings, len(text))
    if text:
        html += aligned_view(list(encodings.values()), labels, range(min(len(text), _MOST_CHARACTERS)))
    if len(text) > _MOST_CHARACTERS:
        html += remark(_("Only the first {count:,} characters are shown."), count=_MOST_CHARACTERS)
    rows = list(map(values_of, encodings.values()))
    values: dict[str, Value] = {
        name: rows[0][name] for name in ("text", "characters", "chinese", "bytes", "words")
    }
    for name in _BY_TOKENIZER:
        values[name] = tuple(value for row in rows if not isinstance(value := row[name], tuple))
    counting = next(map(counting_of, encodings.values())) | {"tokens": _("Special tokens are not counted.")}
    return Figure("", html, values | {"tokenizers": labels}, counting=counting)
