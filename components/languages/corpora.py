"""Choose a parallel text: the built-in one, a typed one, or files."""

from dataclasses import dataclass, replace

import streamlit as st

from components.languages.typed_table import typed_corpus
from components.shell.markdown import literal
from components.shell.results import remember
from components.widgets import file_tables
from components.widgets.display import show_error
from components.widgets.inputs import (
    segments,
    select,
    several,
)
from components.widgets.uploads import File, pick_files
from tokenprism import parallel_corpus
from tokenprism.errors import TokenprismError
from tokenprism.files.table import Table
from tokenprism.i18n import _
from tokenprism.parallel_corpus import Corpus
from tokenprism.records.pages import Languages


@dataclass(frozen=True)
class Chosen:
    corpus: Corpus
    names: dict[str, str]


def pick_source() -> None:
    names = {"built-in": _("Built-in sentences"), "typed": _("Type your own"), "files": _("From files")}
    segments(_("Sentences"), names, Languages.corpus)


def load(page: Languages) -> Chosen | None:
    """The corpus, or None while it is unfinished or once its fault is on screen."""
    if page.corpus == "built-in":
        corpus = parallel_corpus.built_in()
        return Chosen(corpus, {code: parallel_corpus.language_name(code) for code in corpus})
    try:
        own = typed_corpus(page) if page.corpus == "typed" else _from_files()
    except TokenprismError as error:
        show_error(error)
        return None
    return Chosen(own, {name: name[:60] for name in own}) if own else None


def pick_base(chosen: Chosen) -> str:
    usual = remember("usual-base", chosen.corpus, lambda: parallel_corpus.usual_base(chosen.corpus))
    return select(_("Base language"), chosen.names, Languages.base, usual, width=200)


def _from_files() -> Corpus | None:
    label = _("One table with a column for each language, or one file for each language with aligned lines")
    files = pick_files(Languages.files, label, joins=parallel_corpus.belong_together)
    if len(files) == 1:
        table = file_tables.read_table(files[0], "parallel-table-0")
        return _from_columns(files[0], table) if table else None
    if not files:
        return None
    parallel_corpus.check_languages(len(files))
    tables = {}
    with st.expander(_("How the files were read")):
        for number, (name, file) in enumerate(
            zip(parallel_corpus.file_labels([f.name for f in files]), files, strict=True)
        ):
            st.markdown(literal(name))
            if table := file_tables.read_table(file, f"parallel-table-{number}"):
                tables[name] = table
                file_tables.preview(table, [table.likeliest()], rows=2)
    if len(tables) < len(files):
        st.error(_("A file could not be read. Open “How the files were read” to see which, and why."))
        return None
    return remember(
        "parallel",
        tables,
        lambda: parallel_corpus.line_up(
            {name: file_tables.column_texts(table, table.likeliest()) for name, table in tables.items()},
            one_table=False,
        ),
    )


def _from_columns(file: File, table: Table) -> Corpus:
    option = file.option("columns")
    chosen = parallel_corpus.language_columns(table) if option.value is None else option.value
    names = file_tables.column_names(table)
    columns = several(
        _("Columns of languages"), names, replace(option, value=chosen), placeholder=_("Pick columns")
    )
    file_tables.preview(table, columns, rows=2)
    parallel_corpus.check_languages(len(columns))
    return remember(
        "parallel",
        (table, columns),
        lambda: parallel_corpus.line_up(
            {name: file_tables.column_texts(table, name) for name in columns}, one_table=True
        ),
    )
