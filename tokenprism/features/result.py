"""What every feature's result has. Pages and figures only draw a result, so neither can lose a note."""

import io
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar

from tokenprism.errors import TokenprismError
from tokenprism.files.table import Table, open_table
from tokenprism.i18n import N_
from tokenprism.models.loading import Loader
from tokenprism.notes import Note
from tokenprism.records.fields import Upload
from tokenprism.records.record import Record
from tokenprism.tokenizers.tokenizer import Tokenizer

T = TypeVar("T")
R = TypeVar("R", bound=Record)
NEEDS_UPLOAD = N_(
    "This link needs an uploaded file, which no link holds. Type the text into the page or pick a built-in "
    "one, and share it again."
)
NO_TEXT = N_("No text yet, so no tokens.")


@dataclass(frozen=True)
class Resources:
    """What a record names, once it is loaded. As it stands here, it has no uploads and keeps nothing."""

    tokenizers: Mapping[str, Tokenizer] = field(default_factory=dict)
    models: Mapping[str, Any] = field(default_factory=dict)

    def data(self, upload: Upload) -> bytes:
        raise TokenprismError(NEEDS_UPLOAD)

    def remember(self, slot: str, inputs: object, compute: Callable[[], T], size: int | None = None) -> T:
        """`inputs` must determine the result, and nothing may change it afterwards: others may be given it.

        Heavy work gives its `size`, and takes its turn in the queue.
        """
        return compute()

    def keep(self, slot: str, inputs: object, make: Callable[[], T], *, lasting: bool = False) -> T:
        """For what one visitor goes on changing. Only a `lasting` thing outlasts a change of page."""
        return make()

    def table(self, slot: str, upload: Upload) -> Table:
        def read() -> Table:
            return open_table(io.BytesIO(self.data(upload)), upload.name, upload.reading)

        return self.keep(slot, (upload.id, upload.reading), read, lasting=True)


class Result(Generic[R]):
    """All that one record gives. Each part is worked out when it is first read."""

    record: ClassVar[type[Record]]
    model_kind: ClassVar[Loader[Any] | None] = None

    def __init__(self, page: R, resources: Resources) -> None:
        self.page, self.resources = page, resources
        self.tokenizers, self.remember = resources.tokenizers, resources.remember

    @property
    def tokenizer(self) -> Tokenizer:
        """The first that the record names."""
        return self.tokenizers[self.page.tokenizer_names()[0]]

    @cached_property
    def notes(self) -> list[Note]:
        """All that was dropped, cut, guessed or swapped."""
        used = [*self.tokenizers.values(), *(model.tokenizer for model in self.resources.models.values())]
        return [*(note for tokenizer in used for note in tokenizer.notes), *self._notes()]

    def _notes(self) -> Iterable[Note]:
        return ()
