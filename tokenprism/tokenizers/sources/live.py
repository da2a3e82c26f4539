"""A tokenizer from an object of transformers or `tokenizers` that is already in memory."""

import copy
from typing import Any

import tokenizers

from tokenprism.errors import library_failure
from tokenprism.i18n import N_
from tokenprism.notes import Note
from tokenprism.tokenizers.backends import pipelines
from tokenprism.tokenizers.backends.own_code import OwnCodeTokenizer
from tokenprism.tokenizers.sources import folder
from tokenprism.tokenizers.tokenizer import Tokenizer

_NOT_COPIED = N_("Could not copy {name} ({reason}). Take out any stage that is written in Python.")
_SPLITS_SPECIAL = N_(
    "{name} was set to read typed special tokens as plain text. Here, ask for that with "
    "split_special_tokens=True."
)


def from_object(given: Any) -> Tokenizer:
    """A copy as of now, so that neither the original nor the copy can change the other."""
    if isinstance(given, Tokenizer):
        return given
    built = getattr(given, "tokenizer", given)  # a processor or a pipeline holds one
    from_transformers = hasattr(built, "special_tokens_map")
    library = getattr(built, "backend_tokenizer", None) if from_transformers else built
    if not from_transformers and not isinstance(
        built, tokenizers.Tokenizer | tokenizers.implementations.BaseTokenizer
    ):
        wanted = "a name, a path, or a tokenizer of transformers or tokenizers"
        raise TypeError(f"load takes {wanted}, not {type(given).__name__}")
    name = getattr(built, "name_or_path", "") or type(built).__name__
    limit = folder.length_limit({"model_max_length": getattr(built, "model_max_length", None)})
    made: Tokenizer
    with library_failure(_NOT_COPIED, name=name):
        if library is None:
            made = OwnCodeTokenizer(name, copy.deepcopy(built), name, limit)
        else:
            pipeline = tokenizers.Tokenizer.from_str(library.to_str())
            padding = {"pad_token": pipeline.padding["pad_token"]} if pipeline.padding else None
            conventions = (
                folder.conventions_of(built, pipelines.FOLDER)
                if from_transformers
                else pipelines.usual_conventions(pipeline, padding)
            )
            made = pipelines.wrap(name, pipeline, conventions, limit)
    if getattr(built, "split_special_tokens", False) or getattr(built, "encode_special_tokens", False):
        made.notes += (Note(_SPLITS_SPECIAL, {"name": name}),)
    return made
