"""The link that Share gives for a page, and what it leaves out."""

from dataclasses import dataclass
from zlib import crc32

from tokenprism.records.record import Record
from tokenprism.settings import OWN

_NAME_TOKENIZERS = (
    *("tokenizer", "reference", "cell", "second", "new"),
    *("model", "trained", "uploaded", "edited", "converted"),
)


@dataclass(frozen=True)
class Shared:
    parameters: dict[str, str]
    own_tokenizers: list[str]
    """Those on the page, which no one else can load."""
    text_file: str | None
    """The file that the page's text came from."""


def checksum(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def share(record: Record, *, with_file_text: bool | None = None) -> Shared:
    """By default a file's text is left out, until the visitor has typed into it."""
    parameters, own = record.to_link(), set()
    for field in (each for each in record.fields() if each.name in _NAME_TOKENIZERS and each.only(record)):
        names = field.write(vars(record)[field.name] or "").split(",")
        own |= {name for name in names if name.startswith(OWN)}
        if not own.isdisjoint(names) and field.name in parameters:
            del parameters[field.name]
            others = [name for name in names if name not in own]
            if others:  # one name alone would be joined by the page's usual ones
                parameters[field.name] = ",".join(others if len(others) > 1 else others * 2)
    file = getattr(record, "text_from", None) if "text" in parameters else None
    if with_file_text is None:
        with_file_text = getattr(record, "text_checksum", None) not in (
            None,
            checksum(parameters.get("text", "")),
        )
    if file and not with_file_text:
        del parameters["text"]
    return Shared(dict(sorted(parameters.items())), sorted(own), file)
