"""From Build's record to its result."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any

from tokenprism.errors import TokenprismError
from tokenprism.features.build import converting, editing, training
from tokenprism.features.build.extending import Extended, Extension
from tokenprism.features.build.record import Build
from tokenprism.features.result import NEEDS_UPLOAD, Result
from tokenprism.files.table import column_texts
from tokenprism.notes import Note
from tokenprism.text.corpus import BUILT_IN, built_in
from tokenprism.text.lines import lines_of
from tokenprism.tokenizers.backends.huggingface import HuggingFaceTokenizer
from tokenprism.tokenizers.tokenizer import Tokenizer
from tokenprism.work.queue import A_MOMENT


class BuildResult(Result[Build]):
    record = Build

    @cached_property
    def corpus(self) -> list[str]:
        if self.page.corpus != "file":
            codes = ("en", "zh-Hans") if self.page.corpus == "en-zh" else BUILT_IN
            return [sentence for code in codes for sentence in built_in()[code]]
        if not self.page.corpus_file:
            raise TokenprismError(NEEDS_UPLOAD)
        (upload,) = self.page.corpus_file
        table = self.resources.table(Build.corpus_file.key, upload)
        source = (table, upload.column_of(table))
        return self.remember("training-texts", source, lambda: [text for _row, text in column_texts(*source)])

    def train(self) -> Tokenizer:
        """Here and now. A visitor's own training is a `Run`, which goes on in the background."""
        corpus = self.corpus
        return training.train(self.page.algorithm, lambda: corpus, self.page.recipe)

    @cached_property
    def base(self) -> HuggingFaceTokenizer:
        return self.remember("fast", self.tokenizer, partial(converting.as_fast, self.tokenizer), A_MOMENT)

    @cached_property
    def grown(self) -> Extended:
        """Here and now, for a built-in corpus."""
        extension, corpus = Extension(self.base, self.page.entries), self.corpus
        return self.remember("grown", (extension, corpus), lambda: extension.learn(lambda: corpus), A_MOMENT)

    @cached_property
    def additions(self) -> list[str]:
        first, last = map(str.strip, self.page.series)
        listed = [line.strip() for line in lines_of(self.page.tokens, editing.MOST_ADDED)]
        return listed + editing.series(first, last) if first or last else listed

    @property
    def sample(self) -> str:
        """The text to try; beside it, the first new tokens, unless it has one of them."""
        text, typed = self.page.sample, self.additions if self.page.tokens.strip() else []
        return (
            text if not typed or any(token in text for token in typed) else f"{text}\n{' '.join(typed[:5])}"
        )

    @property
    def edits(self) -> dict[str, Any]:
        page = self.page
        return {
            "tokens": self.additions,
            "special": page.special,
            "single": page.template,
            "pair": page.pair_template,
        }

    @cached_property
    def extended(self) -> HuggingFaceTokenizer:
        extend = partial(editing.extend, self.base, self.base.name, **self.edits)
        return self.remember("extended", (self.base, self.edits), extend, A_MOMENT)

    def _notes(self) -> Iterator[Note]:
        if self.page.tab == "extend":
            yield from (note for note in self.extended.notes if note not in self.base.notes)
            yield from converting.agreement(self.base, self.extended, [self.page.sample]).notes
        elif self.page.tab == "grow" and self.page.corpus != "file":
            yield from self.grown.report.notes
