"""Build as a figure: a tokenizer that is trained on the built-in sentences, or one with added tokens."""

from tokenprism import parallel_corpus
from tokenprism.building import converting, editing, training
from tokenprism.errors import TokenprismError
from tokenprism.figures.explore import counting_of, tokens_of, values_of
from tokenprism.figures.figure import Figure, Value
from tokenprism.figures.sources import NEEDS_UPLOAD, Sources
from tokenprism.i18n import N_, _
from tokenprism.labels import label
from tokenprism.lines import lines_of
from tokenprism.records.pages import Build
from tokenprism.view.base.prose import sentence
from tokenprism.view.tokens import counts


def draw(page: Build, sources: Sources) -> Figure:
    if page.tab == "extend":
        return _extended(page, sources)
    if page.tab == "race":
        raise TokenprismError(N_("This tab cannot be a figure. Share another of the page's tabs."))
    if page.tab != "train" or page.corpus == "file":
        raise TokenprismError(NEEDS_UPLOAD)
    codes = ("en", "zh-Hans") if page.corpus == "en-zh" else parallel_corpus.BUILT_IN
    tokenizer = training.train(
        page.algorithm,
        lambda: [text for code in codes for text in parallel_corpus.built_in()[code]],
        page.algorithm,
        page.vocab_size,
        lowercase=page.lowercase,
        byte_fallback=page.byte_fallback,
    )
    encoding = tokenizer.encode(page.text)
    made_by = f"{_(tokenizer.algorithm)} · {tokenizer.vocab_size:,}"
    return Figure(
        made_by, counts(encoding) + tokens_of(encoding), values_of(encoding), counting=counting_of(encoding)
    )


def _extended(page: Build, sources: Sources) -> Figure:
    fast = converting.as_fast(sources.tokenizer(page.tokenizer))
    first, last = map(str.strip, page.series)
    tokens = [line.strip() for line in lines_of(page.tokens, editing.MOST_ADDED)]
    tokens += editing.series(first, last) if first or last else []
    extended = editing.extend(
        fast, fast.name, tokens, special=page.special, single=page.template, pair=page.pair_template
    )
    before, after = fast.encode(page.sample), extended.encode(page.sample)
    html = "".join(
        sentence(title, size=encoding.tokenizer.vocab_size) + tokens_of(encoding)
        for title, encoding in (
            (_("Before: {size:,} entries"), before),
            (_("After: {size:,} entries"), after),
        )
    )
    values: dict[str, Value] = {
        "tokens": (len(before.ids), len(after.ids)),
        "vocabulary": (fast.vocab_size or 0, extended.vocab_size or 0),
    }
    return Figure(label(page.tokenizer), html, values, counting=counting_of(after))
