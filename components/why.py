"""Why this split: one word through the tokenizer's stages."""

import streamlit as st

from components import why_models
from components.clickable import clickable
from components.display import literal, render
from components.state import choose_tab, held, remember
from tokenprism.encoding import Encoding
from tokenprism.i18n import _
from tokenprism.replay import focus
from tokenprism.replay.explaining import Explanation, Word
from tokenprism.replay.pipeline import CannotReplayError

_NEIGHBOURS = 5


def pick_token(position: int) -> None:
    st.session_state["picked"] = position
    choose_tab("explore-tab", "why")


def why_this_split(encoding: Encoding, *, split_special_tokens: bool) -> None:
    if not encoding.body:
        st.caption(_("No text yet, so no tokens."))
        return
    try:
        with st.spinner(_("Reading the vocabulary…")):
            explanation = remember(
                "explanation",
                encoding,
                lambda: Explanation(encoding, split_special_tokens=split_special_tokens),
            )
            position = held("picked", -1, limits=(0, len(encoding.ids)))
            position = position if position in range(len(encoding.ids)) else explanation.most_telling()
            position = min(max(position, encoding.body.start), encoding.body.stop - 1)
            word = remember("word", (explanation, position), lambda: explanation.word_at(position))
    except CannotReplayError as error:
        st.info(error.message(literal))
        return
    shown = focus.around(encoding, word.tokens, position)
    st.caption(_("Click any token above, or a chunk below, to follow another word."))
    clickable(_stages(explanation, word, shown), key="stages", on_pick=lambda token: pick_token(int(token)))
    if word.trace is None:
        return
    if shown != word.tokens:
        st.caption(_("This chunk is long, so what follows is the part around the token that you clicked."))
    if table := focus.byte_table(encoding, shown):
        st.subheader(_("From character to ID"), anchor=False)
        spelt = explanation.pipeline.spelling == "bytes"
        st.html(render("byte_table.html", table=table, spelt=spelt, tokenizer=encoding.tokenizer))
    offset = word.tokens.start
    why_models.show_trace(word.trace, range(shown.start - offset, shown.stop - offset), explanation.pipeline)


def _stages(explanation: Explanation, word: Word, shown: range) -> str:
    encoding, pipeline, tokenizer = explanation.encoding, explanation.pipeline, explanation.encoding.tokenizer
    index = explanation.chunks.index(word.chunk)
    near = explanation.chunks[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
    ids = encoding.ids[shown.start : shown.stop]
    cuts = {
        "bytes": _(
            "Cuts the text into chunks that no token can cross, and writes each byte as a letter: a "
            "space is Ġ."
        ),
        "metaspace": _(
            "Cuts the text into chunks that no token can cross, and marks the start of each word with ▁."
        ),
        "plain": _("Cuts the text into chunks that no token can cross, usually at spaces and punctuation."),
    }
    return render(
        "stages.html",
        word=word,
        normalized=pipeline.normalize(word.source) if pipeline.normalize else None,
        chunks=[(chunk, explanation.tokens_of(chunk.number)) for chunk in near],
        cuts=cuts[pipeline.spelling],
        model=why_models.in_one_sentence(pipeline.model),
        tokens=[(tokenizer.piece(token_id), token_id) for token_id in ids],
        more=(shown.start > word.tokens.start, shown.stop < word.tokens.stop),
        before=[tokenizer.piece(token_id) for token_id in encoding.ids[: encoding.body.start]],
        after=[tokenizer.piece(token_id) for token_id in encoding.ids[encoding.body.stop :]],
        decoded=tokenizer.decode(ids),
    )
