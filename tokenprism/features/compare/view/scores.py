"""Each tokenizer's figures for one text."""

from collections.abc import Sequence

from tokenprism.features.compare import comparison
from tokenprism.features.compare.result import CompareResult
from tokenprism.features.compare.view import totals_table
from tokenprism.i18n import _
from tokenprism.text.amounts import percent
from tokenprism.tokenizers.labels import label
from tokenprism.view.render import figure


def measure_names() -> dict[str, str]:
    return {
        "tokens": _("Tokens"),
        "characters_per_token": _("Characters per token"),
        "bytes_per_token": _("Bytes per token"),
        "split_characters": _("Split characters"),
    }


def scores_table(result: CompareResult, failures: Sequence[tuple[str, str]] = ()) -> str:
    columns = [
        *list(measure_names().values())[1:],
        *(_("Dropped characters"), _("Round trip"), _("Vocabulary")),
        _("Cuts shared with {name}").format(name=label(result.reference)),
    ]
    cells = [
        [
            figure(score.characters_per_token, "{:.2f}".format),
            figure(score.bytes_per_token, "{:.2f}".format),
            figure(score.split_characters),
            figure(score.dropped_characters),
            _("yes") if score.round_trip else _("no"),
            f"{score.vocab_size:,}" if score.vocab_size else _("open"),
            figure(share, percent),
        ]
        for score, share in zip(result.scores, result.shared_cuts, strict=True)
    ]
    totals = {name: comparison.total(encoding) for name, encoding in result.encodings.items()}
    return totals_table(totals, columns, cells, failures)
