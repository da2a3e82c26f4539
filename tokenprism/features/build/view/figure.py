"""Build as a figure: a tokenizer that is trained on the built-in sentences, or one with added tokens."""

from tokenprism.errors import TokenprismError
from tokenprism.features.build.result import BuildResult
from tokenprism.features.build.view.extension import languages_table, summary, words_table
from tokenprism.features.explore.view.figure import counting_of, tokens_of, values_of
from tokenprism.features.figure import Figure, Value
from tokenprism.features.result import NEEDS_UPLOAD
from tokenprism.i18n import _, joined
from tokenprism.tokenizers.labels import label
from tokenprism.view.base.prose import sentence, side_by_side
from tokenprism.view.tokens import counts


def draw(result: BuildResult) -> Figure:
    page = result.page
    if page.tab == "extend":
        return _extended(result)
    if page.tab == "grow":
        report = result.grown.report
        html = sentence(joined(summary(report))) + side_by_side(languages_table(report), words_table(report))
        return Figure(label(page.base), html, {"added": len(report.old_ids)})
    if page.tab != "train":
        raise TokenprismError(NEEDS_UPLOAD)
    tokenizer = result.train()
    encoding = tokenizer.encode(page.text)
    made_by = f"{_(tokenizer.algorithm)} · {tokenizer.vocab_size:,}"
    return Figure(
        made_by, counts(encoding) + tokens_of(encoding), values_of(encoding), counting=counting_of(encoding)
    )


def _extended(result: BuildResult) -> Figure:
    page, fast, extended = result.page, result.base, result.extended
    before, after = fast.encode(result.sample), extended.encode(result.sample)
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
