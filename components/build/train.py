"""Train a tokenizer on a corpus."""

from concurrent.futures import wait

import streamlit as st

from components.build import results
from components.shell import server_memory, state
from components.shell.queues import place_in_queue
from components.shell.results import SHARED, result_of
from components.tokenizers import user_tokenizers
from components.widgets import file_tables
from components.widgets.display import say, show_error
from components.widgets.inputs import number, segments, select, toggle
from tokenprism.errors import TokenprismError
from tokenprism.features.build import training
from tokenprism.features.build.record import Build
from tokenprism.features.build.result import BuildResult
from tokenprism.features.build.runs import Run
from tokenprism.features.build.training import Algorithm
from tokenprism.features.build.training_process import MemoryLimitError
from tokenprism.features.result import Resources
from tokenprism.i18n import N_, _
from tokenprism.serving.visitor import Visitor
from tokenprism.tokenizers.tokenizer import Tokenizer

_RUN, _INPUTS = "training", "training-inputs"
_BYTES_AN_ENTRY = 100
"""Of a model's file, which waits for its visitor."""
_READING = 0.25
"""How much of the bar stands for reading the corpus."""
_THINNING = 4


def _last_run() -> Run | None:
    return run if isinstance(run := server_memory.items().get(_RUN), Run) else None


def collect() -> None:
    """Take up a training that has ended, whichever page the visitor was on meanwhile."""
    name, run = state.value(Visitor.training), _last_run()
    if name is None or (run and not run.model.done()):
        return
    state.change({Visitor.training: None})
    if run is None:
        raise TokenprismError(N_("The server lost the training of {name}. Start it again."), name=name)
    if isinstance(run.model.exception(), TokenprismError):
        st.toast(_("The training failed. The reason is under the Train button."), duration="long")
    else:
        trained = training.open_model(name, run.recipe.algorithm, run.model.result())
        inputs = server_memory.items().get(_INPUTS)
        results.keep(Build.trained, trained, base=state.value(Build.tokenizer), inputs=inputs)


def train_tab(page: Build) -> None:
    texts, busy = _corpus(), state.value(Visitor.training) is not None
    names = {
        Algorithm.BPE: _("byte-level BPE"),
        Algorithm.WORDPIECE: _("WordPiece"),
        Algorithm.UNIGRAM: _("Unigram"),
        Algorithm.SENTENCEPIECE_UNIGRAM: "SentencePiece · Unigram",
        Algorithm.SENTENCEPIECE_BPE: "SentencePiece · BPE",
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        select(_("Algorithm"), names, Build.algorithm, width=240)
        number(_("Vocabulary size"), Build.vocab_size, step=500, width=180)
        toggle(_("Lowercase"), Build.lowercase)
        about = _("SentencePiece then spells a character that it lacks in bytes, and nothing is unknown.")
        toggle(
            _("Byte fallback"), Build.byte_fallback, help=about, disabled=not page.algorithm.is_sentencepiece
        )
        st.button(
            _("Train"), type="primary", disabled=not texts or busy, on_click=_start, args=[texts], key="train"
        )
        if (run := _last_run()) and busy:
            st.button(_("Stop"), icon=":material/stop:", on_click=_stop, args=[run])
    notices = st.container()
    if (tokenizer := results.show_result(page.trained)) is None:
        _show_example()
    with notices:
        if run and busy:
            _await(run)
        elif run and isinstance(error := run.model.exception(), TokenprismError):
            show_error(error)
            if isinstance(error, MemoryLimitError) and texts:
                every = run.every * _THINNING
                label = _("Train on 1/{parts:,} of the corpus").format(parts=every)
                st.button(label, icon=":material/filter_alt:", on_click=_start, args=[texts, every])
        elif tokenizer and not results.is_made_from(Build.trained, _inputs(page)):
            st.info(_("The tokenizer below was trained with other settings. Press Train to use these."))
        elif run and tokenizer:
            _show_notes(run, tokenizer)


def _inputs(page: Build) -> object:
    corpus = page.corpus_file if page.corpus == "file" else page.corpus
    return corpus, page.algorithm, page.vocab_size, page.lowercase, page.byte_fallback


def _start(texts: list[str], every: int = 1) -> None:
    if state.value(Visitor.training) is None:
        page = state.read(Build)
        recipe = page.recipe
        run = Run(texts, recipe, every, None if page.corpus == "file" else SHARED)
        server_memory.put(_RUN, run, _BYTES_AN_ENTRY * recipe.size)
        server_memory.put(_INPUTS, _inputs(page), 0)
        state.change({Visitor.training: user_tokenizers.new_name(f"{recipe.algorithm}-{recipe.size}")})


def _stop(run: Run) -> None:
    run.stop()
    server_memory.remove(_RUN)
    state.change({Visitor.training: None})
    state.resume_language()
    st.toast(_("The training was stopped."))


def _show_notes(run: Run, tokenizer: Tokenizer) -> None:
    if run.every > 1:
        message = _("It learnt from 1/{parts:,} of the corpus, taken evenly from start to end.")
        st.caption(message.format(parts=run.every))
    if tokenizer.vocab_size != run.recipe.size:
        message = _("This corpus gave {size:,} entries, not the {asked:,} that you asked for.")
        st.caption(message.format(size=tokenizer.vocab_size, asked=run.recipe.size))


def _show_example() -> None:
    example = SHARED.get("training-example", (), BuildResult(Build({}), Resources()).train, may_keep=True)
    with st.container(border=True):
        message = _(
            "**An example:** byte-level BPE with {size:,} entries, trained on the English and Chinese "
            "sentences. What it met often is one token, and the rest falls into pieces. Press Train to make "
            "your own."
        )
        say(message, size=example.vocab_size)
        results.show_trial(example)


def _await(run: Run) -> None:
    with st.container(border=True):
        bar = st.empty()
        st.caption(_("You can use the other pages meanwhile. The result will wait for you here."))
    while not run.model.done():
        bar.progress(*_progress(run))
        wait([run.model], 0.25)
    st.rerun()


def _progress(run: Run) -> tuple[float, str]:
    if run.place:
        return 0.0, place_in_queue(run.place)
    status = run.status
    if status.is_reading:
        return _READING * run.share_read, _("Reading the corpus…")
    text = _("Learning the vocabulary: {seconds:.0f} s so far, with {used:,} of {limit:,} MB of memory.")
    said = text.format(seconds=run.seconds, used=status.megabytes, limit=run.most_mb)
    return _READING + (1 - _READING) * (status.share or 0), said


def _corpus() -> list[str]:
    names = {"en-zh": _("English and Chinese"), "all": _("18 languages"), "file": _("From a file")}
    source = segments(_("Corpus"), names, Build.corpus)
    if source != "file":
        st.caption(_("Forty sentences of news, daily life and science, model-written and model-translated."))
    elif picked := file_tables.pick_table(Build.corpus_file):
        file_tables.preview(picked[1], [file_tables.pick_column(*picked)], rows=2)
    else:
        return []
    return result_of(BuildResult).corpus
