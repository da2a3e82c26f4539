"""From Languages' record to its result."""

from functools import cached_property, partial

from tokenprism.errors import TokenprismError
from tokenprism.features.languages import parallel_corpus
from tokenprism.features.languages.parallel_corpus import Premium
from tokenprism.features.languages.record import Languages
from tokenprism.features.languages.typed_table import numbered, starter, with_columns
from tokenprism.features.lengths import Progress, measure_all
from tokenprism.features.result import NEEDS_UPLOAD, Result
from tokenprism.files.table import Table, column_texts
from tokenprism.text.corpus import Corpus, built_in, language_name
from tokenprism.tokenizers.encoding import Encoding


class LanguagesResult(Result[Languages]):
    record = Languages

    @cached_property
    def corpus(self) -> Corpus:
        page = self.page
        if page.corpus == "built-in":
            return built_in()
        if page.corpus == "typed":
            table = with_columns(starter() if page.table is None else page.table, [])
            return parallel_corpus.line_up(numbered(table), one_table=True)
        if not page.files:
            raise TokenprismError(NEEDS_UPLOAD)
        tables = [
            self.resources.table(f"parallel-table-{at}", upload) for at, upload in enumerate(page.files)
        ]
        if len(tables) == 1:
            columns = {name: (tables[0], name) for name in self.language_columns(tables[0])}
        else:
            names = parallel_corpus.file_labels([table.name for table in tables])
            columns = {name: (table, table.likeliest()) for name, table in zip(names, tables, strict=True)}
        parallel_corpus.check_languages(len(columns))

        def line_up() -> Corpus:
            texts = {name: column_texts(*column) for name, column in columns.items()}
            return parallel_corpus.line_up(texts, one_table=len(tables) == 1)

        return self.remember("parallel", columns, line_up)

    def language_columns(self, table: Table) -> list[str]:
        """Of the one table that was uploaded: those that the visitor chose, or else the likely ones."""
        if (chosen := self.page.files[0].columns) is None:
            return parallel_corpus.language_columns(table)
        return [name for name in chosen if name in table.columns]

    @cached_property
    def names(self) -> dict[str, str]:
        return {
            code: language_name(code) if self.page.corpus == "built-in" else code[:60] for code in self.corpus
        }

    @cached_property
    def base(self) -> str:
        if self.page.base in self.corpus:
            return self.page.base
        return self.remember("usual-base", self.corpus, lambda: parallel_corpus.usual_base(self.corpus))

    def premiums(self, progress: Progress = lambda share, name: None) -> dict[str, dict[str, Premium]]:
        """By language and tokenizer."""
        lengths = measure_all(self.resources, "parallel-lengths", self.corpus, self.corpus, progress)
        return parallel_corpus.premiums(lengths, self.base)

    @property
    def cell(self) -> tuple[str, str]:
        """The language and the tokenizer that were asked for, or else the first that the map has."""
        page, others = self.page, (code for code in self.corpus if code != self.base)
        return (
            page.language if page.language in self.corpus else next(others),
            page.cell if page.cell and page.cell in self.tokenizers else next(iter(self.tokenizers)),
        )

    @property
    def sentence_pair(self) -> list[tuple[str, Encoding]]:
        """One sentence in the base language and in the cell's, each under its language's name."""
        (code, name), corpus = self.cell, self.corpus
        row = self.page.sentence - 1 if self.page.sentence <= len(corpus[code]) else 0
        encode = partial(self.tokenizers[name].encode, special_tokens=False)
        return [(self.names[each], encode(corpus[each][row])) for each in (self.base, code)]
