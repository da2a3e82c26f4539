"""A tokenizer from an object of transformers or `tokenizers` that is already in memory."""

import copy
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import tokenizers

from tokenprism.errors import TokenprismError, library_failure
from tokenprism.i18n import N_
from tokenprism.notes import Note
from tokenprism.tokenizers import names
from tokenprism.tokenizers.backends import pipelines
from tokenprism.tokenizers.backends.huggingface import HuggingFaceTokenizer
from tokenprism.tokenizers.backends.own_code import OwnCodeTokenizer
from tokenprism.tokenizers.model_settings import ModelFacts
from tokenprism.tokenizers.sources import folder, settings_files
from tokenprism.tokenizers.sources.settings_files import (
    GENERATION,
    MODEL_SETTINGS,
    SENTENCES,
    SETTINGS,
    Settings,
)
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
    read_facts = partial(_facts, getattr(built, "name_or_path", ""), _settings_held(given, built))
    made: Tokenizer
    with library_failure(_NOT_COPIED, name=name):
        if library is None:
            made = OwnCodeTokenizer(name, copy.deepcopy(built), name, read_facts())
        else:
            pipeline = tokenizers.Tokenizer.from_str(library.to_str())
            padding = {"pad_token": pipeline.padding["pad_token"]} if pipeline.padding else None
            conventions = (
                folder.conventions_of(built, pipelines.FOLDER)
                if from_transformers
                else pipelines.usual_conventions(pipeline, padding)
            )
            made = HuggingFaceTokenizer(name, pipeline, setup=pipelines.SETUP, conventions=conventions)
            made.read_facts = read_facts
    if getattr(built, "split_special_tokens", False) or getattr(built, "encode_special_tokens", False):
        made.notes += (Note(_SPLITS_SPECIAL, {"name": name}),)
    return made


def _settings_held(given: Any, built: Any) -> Settings:
    """What the object itself says, as its files would. A pipeline has a model, which has settings."""
    held = {SETTINGS: {"model_max_length": getattr(built, "model_max_length", None)}}
    if limit := getattr(given, "max_seq_length", None):
        held[SENTENCES] = {"max_seq_length": limit}
    for file, name in ((MODEL_SETTINGS, "config"), (GENERATION, "generation_config")):
        if hasattr(settings := getattr(getattr(given, "model", None), name, None), "to_dict"):
            held[file] = settings.to_dict()  # type: ignore[union-attr]
    return held


def _facts(source: str, held: Settings) -> ModelFacts:
    """The rest comes from the folder or the repository that the object was loaded from."""
    files: dict[str, bytes] = {}
    if source and Path(source).is_dir():
        files = settings_files.in_folder(Path(source))
    elif source:
        from tokenprism.tokenizers.sources import hub

        with suppress(TokenprismError):
            files = settings_files.in_folder(hub.fetch(names.repository(source), with_model_settings=True))
    return settings_files.facts_of({**settings_files.parsed(files), **held})
