"""Whether files that arrive one after another are one tokenizer's."""

from collections.abc import Mapping

from tokenprism.errors import TokenprismError
from tokenprism.tokenizers.sources.formats import Format, format_of, settings_name


def belong_together(earlier: Mapping[str, bytes], new: Mapping[str, bytes]) -> bool:
    """They do where one lot is only settings, or where each is half of a BPE."""
    if {name.lower() for name in earlier} & {name.lower() for name in new}:
        return False
    try:
        first, second = _formats(earlier), _formats(new)
    except TokenprismError:
        return False
    halves = len(first) == len(second) == 1 and first | second == {Format.VOCAB_JSON, Format.MERGES}
    return halves or not first or not second


def _formats(files: Mapping[str, bytes]) -> set[Format]:
    return {format_of(name, data) for name, data in files.items() if not settings_name(name)}
