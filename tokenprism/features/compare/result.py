"""From Compare's record to its result."""

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial

from tokenprism.errors import TokenprismError
from tokenprism.features.compare import comparison
from tokenprism.features.compare.record import Compare
from tokenprism.features.lengths import Progress, measure_all
from tokenprism.features.result import Result
from tokenprism.files.columns import empty
from tokenprism.files.table import column_texts
from tokenprism.notes import Note
from tokenprism.text.limits import check_text
from tokenprism.tokenizers.counting import Lengths, too_long
from tokenprism.tokenizers.encoding import Encoding
from tokenprism.tokenizers.reencoding import Reencoder

_SHORTEST_LIMIT = 30
Encoded = tuple[dict[str, Encoding], dict[str, TokenprismError]]
"""Each tokenizer's encoding, and why the others refused the text."""


class CompareResult(Result[Compare]):
    record = Compare

    @cached_property
    def encode(self) -> Callable[[str], Encoded]:
        """For any text, such as one that is being typed."""

        def encoders() -> dict[str, Reencoder]:
            return {name: Reencoder(each, special_tokens=False) for name, each in self.tokenizers.items()}

        return partial(_encode_all, self.resources.keep("encodings", self.tokenizers, encoders))

    @cached_property
    def encodings(self) -> dict[str, Encoding]:
        return self.encode(self.page.text)[0]

    @cached_property
    def scores(self) -> list[comparison.Score]:
        inputs = (list(self.encodings), self.page.text)
        return self.remember("scores", inputs, lambda: list(map(comparison.score, self.encodings.values())))

    @property
    def reference(self) -> str:
        return self.page.reference if self.page.reference in self.encodings else next(iter(self.encodings))

    @cached_property
    def shared_cuts(self) -> list[float | None]:
        """Of each tokenizer, with the `reference`."""
        names, encodings = list(self.encodings), list(self.encodings.values())
        shares = self.remember("agreement", (names, self.page.text), lambda: comparison.agreement(encodings))
        return shares[names.index(self.reference)]

    @cached_property
    def rows(self) -> list[tuple[int, str]]:
        """The file's texts, each with its row."""
        (upload,) = self.page.file
        table = self.resources.table(Compare.file.key, upload)
        column = upload.column_of(table)
        if not (
            rows := self.remember("many-texts-rows", (table, column), lambda: column_texts(table, column))
        ):
            raise empty(table.name)
        return rows

    def lengths(self, progress: Progress) -> dict[str, Lengths]:
        """Of `rows`, by tokenizer."""
        groups = {"": [text for _row, text in self.rows]}
        lengths = measure_all(self.resources, "many-texts-lengths", self.page.file, groups, progress)
        return {name: by_group[""] for name, by_group in lengths.items()}

    @property
    def limits(self) -> dict[str, int | None]:
        """Where each tokenizer cuts a row: at the record's limit, or else at its own model's."""
        return {name: self.page.max_length or each.max_length for name, each in self.tokenizers.items()}

    def _notes(self) -> Iterator[Note]:
        for encoding in self.encodings.values() if self.page.tab == "one" else ():
            tokenizer = encoding.tokenizer
            # No model's limit is this low, so a short text need not wait for the model's settings.
            if len(encoding.ids) > _SHORTEST_LIMIT and tokenizer.max_length:
                count = len(encoding.ids) + len(tokenizer.encode("").ids)
                yield from [too_long(tokenizer, count)] if count > tokenizer.max_length else ()


def _encode_all(encoders: Mapping[str, Reencoder], text: str) -> Encoded:
    check_text(text)
    encodings, failures = {}, {}
    for name, encode in encoders.items():
        try:
            encodings[name] = encode(text)
        except TokenprismError as error:
            failures[name] = error
    return encodings, failures
