"""Time a fast tokenizer beside a slow one."""

import streamlit as st

from components.shell.results import own, remember
from components.tokenizers import picker
from components.widgets import charts
from components.widgets.display import show_table
from tokenprism.features.build.race import race
from tokenprism.features.explore.result import ExploreResult
from tokenprism.i18n import _
from tokenprism.text.corpus import built_in
from tokenprism.text.escaping import escaped
from tokenprism.work.queue import A_MOMENT

_SAMPLE = "Unbelievably fast."


def race_tab(explored: ExploreResult) -> None:
    tokenizer = explored.tokenizer
    st.caption(
        _(
            "A “fast” tokenizer is written in Rust, and splits many sentences at once on all the "
            "computer's cores. A “slow” one splits one sentence at a time. Time both on the built-in "
            "English sentences."
        )
    )
    presses: list[None] = own("race-presses", tokenizer, list)
    st.button(_("Time them"), type="primary", on_click=presses.append, args=[None], key="race-start")
    if not presses:
        return
    # A class that presses together gets one timing, which the others' timings would only disturb.
    with st.spinner(_("Timing…")):
        sentences = built_in()["en"]
        result = remember("race", (tokenizer, len(presses)), lambda: race(tokenizer, sentences), A_MOMENT)
    slow = {
        "python": _("Python: transformers' BertTokenizerLegacy"),
        "sentencepiece": _("SentencePiece, a sentence at a time"),
        "replay": _("Tokenprism's replay, in Python"),
    }[result.slow]
    if result.slow == "replay":
        st.info(
            _(
                "transformers has no slow tokenizer for this model, so Tokenprism's own step-by-step "
                "Python stands in for one. The ratio therefore differs from the one in tutorials. To see "
                "that one, use BERT."
            )
        )
        picker.offer(["bert-base-uncased"])
    left, right = st.columns(2, gap="large")
    with left:
        charts.lines(
            [lap.sentences for lap in result.laps],
            [
                ("Rust", [1e3 * lap.fast for lap in result.laps]),
                (slow, [1e3 * lap.slow for lap in result.laps]),
            ],
            {"type": "log", "title": _("Sentences"), "dtick": 1},
            {"type": "log", "title": _("Milliseconds"), "dtick": 1},
            key="race",
            alt=_("Milliseconds"),
            dots=[6] * len(result.laps),
        )
    with right:
        rows = [
            (
                *(
                    f"{lap.sentences:,}",
                    f"{1e3 * lap.fast:,.2f}",
                    f"{1e3 * lap.slow:,.2f}",
                    f"{lap.slow / lap.fast:.1f}×",
                ),
                _("{count:,} differ").format(count=lap.differing) if lap.differing else _("the same"),
            )
            for lap in result.laps
        ]
        slow_ms = _("Replay, ms") if result.slow == "replay" else _("Slow, ms")
        show_table("race", [_("Sentences"), _("Fast, ms"), slow_ms, _("Ratio"), _("IDs")], rows)
        st.caption(_("The fast one also says where each token came from, and which word it is part of:"))
        encoding = result.fast.encode(_SAMPLE, special_tokens=False)
        tokens = zip(encoding.pieces, encoding.ids, encoding.offsets, encoding.word_ids, strict=True)
        show_table(
            "offsets",
            [_("Piece"), _("ID"), _("Offsets"), _("Word ID")],
            [(escaped(piece), *rest) for piece, *rest in tokens],
            short=True,
        )
