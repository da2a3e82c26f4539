"""Make a tokenizer from a saved folder, or from its `tokenizer.json`."""

import tempfile
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import tokenizers

from tokenprism.errors import TokenprismError, library_failure
from tokenprism.i18n import N_
from tokenprism.tokenizers import hub_id
from tokenprism.tokenizers.backends import pipelines
from tokenprism.tokenizers.backends.huggingface import HuggingFaceTokenizer
from tokenprism.tokenizers.backends.own_code import OwnCodeTokenizer
from tokenprism.tokenizers.hub_id import HubId
from tokenprism.tokenizers.model_settings import ChatSettings, Conventions, ModelFacts
from tokenprism.tokenizers.sources import formats, own_code, settings_files
from tokenprism.tokenizers.sources.settings_files import (
    MODEL_SETTINGS,
    MORE_TEMPLATES,
    ROLES,
    TEMPLATE,
    Settings,
    read_settings,
)
from tokenprism.tokenizers.tokenizer import DAMAGED, Tokenizer

PIPELINE = "tokenizer.json"
TEKKEN = "tekken.json"
VOCABULARIES = (
    "vocab.txt",
    "vocab.json",
    "spiece.model",
    "sentencepiece.bpe.model",
    "spm.model",
    "tokenizer.model",
)

TRANSFORMERS_LOCK = threading.RLock()
"""Its lazy imports fail, and its loading patches torch, when two threads start at once."""

_CHAT_ROLES = {"bos_token", "eos_token", "unk_token", "pad_token"}
_MORE_ROLES = ("extra_special_tokens", "model_specific_special_tokens")


class _Source(str):
    """A Hub ID that printed code spells as the arguments of `from_pretrained`, revision and all."""

    def __repr__(self) -> str:
        place = hub_id.parse(self)
        return place.arguments() if place else super().__repr__()


def is_complete(folder: Path) -> bool:
    """Whether a folder has a whole pipeline, or a vocabulary and word of which class reads it."""
    if (folder / PIPELINE).is_file():
        return True
    vocabularies = [folder / filename for filename in VOCABULARIES if (folder / filename).is_file()]
    # transformers would guess a rank file's split pattern without a word.
    if (folder / TEKKEN).is_file() or any(formats.is_ranks(file.read_bytes()) for file in vocabularies):
        return False
    says_class = (folder / MODEL_SETTINGS).is_file() or "tokenizer_class" in read_settings(folder)
    return bool(vocabularies) and says_class


def open_tokenizer(
    path: Path, name: str, *, place: HubId | None = None, completed: Callable[[], Path] | None = None
) -> HuggingFaceTokenizer:
    """`place` is where the files came from, if from the Hub; `completed` fetches all their settings."""
    file, settings = path / PIPELINE, read_settings(path)
    source = _Source(place) if place else str(path)
    if file.is_file():
        with library_failure(DAMAGED, file=f"{place}/{PIPELINE}" if place else str(file)):
            library = tokenizers.Tokenizer.from_file(str(file))
        declared = settings_files.parsed(settings_files.in_folder(path))
        setup = _pipeline_setup(file, place) + add_declared(
            library, declared, partial(through_transformers, path, name)
        )
        abridged = pipelines.abridged(library)
    elif own_code.modules(settings):
        # Told not to trust a repository's code, transformers would silently use a built-in class.
        raise own_code.refusal(name)
    else:
        library, abridged = _rebuild(path, name), None
        call = f"from_pretrained({source!r}).backend_tokenizer"
        setup = f"from transformers import AutoTokenizer\n\ntokenizer = AutoTokenizer.{call}"
    completed = completed or partial(Path, path)
    tokenizer = HuggingFaceTokenizer(
        name,
        library,
        setup=setup,
        conventions=partial(read_conventions, completed, name, source, abridged),
        folder=path,
        stated_for_chat=lambda: _stated_for_chat(completed()),
    )
    tokenizer.read_facts = lambda: facts_in(completed())
    tokenizer.notes = own_code.notes(name, settings, PIPELINE)
    return tokenizer


def facts_in(folder: Path) -> ModelFacts:
    return settings_files.facts_of(settings_files.parsed(settings_files.in_folder(folder)))


def add_declared(library: tokenizers.Tokenizer, settings: Settings, built: Callable[[], Any]) -> str:
    """Add the tokens that only the settings have, and give the Python that does so.

    Their IDs are taken from the tokenizer that transformers has `built`, since its rules for them change.
    """
    present = {token.content for token in library.get_added_tokens_decoder().values()}
    if not (missing := settings_files.declared_tokens(settings) - present):
        return ""
    theirs = built().added_tokens_decoder
    new = [theirs[at] for at in sorted(theirs) if theirs[at].content not in present]
    # One that the vocabulary lacks takes an ID, whether or not the settings name it.
    new = [token for token in new if token.content in missing or library.token_to_id(token.content) is None]
    library.add_tokens(new)
    listed = "".join(f"    AddedToken(**{token.__getstate__()!r}),\n" for token in new)
    return f"\nfrom tokenizers import AddedToken\n\ntokenizer.add_tokens([\n{listed}])" if new else ""


def _pipeline_setup(file: Path, place: HubId | None) -> str:
    imports = "from tokenizers import Tokenizer"
    if place is None:
        call = f"from_file({str(file)!r})"
    elif not place.subfolder:
        call = f"from_pretrained({place.arguments()})"
    else:
        imports = f"from huggingface_hub import hf_hub_download\n{imports}"
        call = f"from_file(hf_hub_download({place.arguments()}, filename={PIPELINE!r}))"
    return f"{imports}\n\ntokenizer = Tokenizer.{call}"


def has_own_code(folder: Path) -> bool:
    return bool(own_code.modules(read_settings(folder)))


def open_with_own_code(folder: Path, name: str, place: HubId | None = None) -> Tokenizer:
    """Run the folder's code. Only for a repository that the user or the operator has named as trusted."""
    source = _Source(place) if place else name
    for module in own_code.modules(read_settings(folder)):
        if "--" in module:
            template = N_("{name} takes its code from {other}. Load that repository, if you trust it.")
            raise TokenprismError(template, name=name, other=module.partition("--")[0])
    with (
        TRANSFORMERS_LOCK,
        library_failure(
            N_(
                "The code of {name} failed ({reason}). It may need an older transformers, or another package."
            ),
            name=name,
        ),
    ):
        from transformers import AutoTokenizer

        built = AutoTokenizer.from_pretrained(folder, trust_remote_code=True, local_files_only=True)
        facts = facts_in(folder)
        if not isinstance(library := getattr(built, "backend_tokenizer", None), tokenizers.Tokenizer):
            return OwnCodeTokenizer(
                name, built, source, facts, partial(open_with_own_code, folder, name, place)
            )
    call = f"from_pretrained({source!r}, trust_remote_code=True).backend_tokenizer"
    setup = f"from transformers import AutoTokenizer\n\ntokenizer = AutoTokenizer.{call}"
    tokenizer = HuggingFaceTokenizer(name, library, setup=setup, conventions=conventions_of(built, source))
    tokenizer.facts = facts
    return tokenizer


def _stated_for_chat(folder: Path) -> ChatSettings | None:
    """Where the files leave nothing to a class's defaults, which spares loading transformers."""
    settings, file = read_settings(folder), folder / TEMPLATE
    with library_failure(DAMAGED, file=file.name):
        template = file.read_text(encoding="utf-8") if file.is_file() else settings.get("chat_template")
    roles = {
        key: value for key, value in settings.items() if key.endswith("_token") and type(value) is not bool
    }
    tokens = {
        role: value.get("content") if isinstance(value, dict) else value
        for role, value in roles.items()
        if value
    }
    elsewhere = (
        (folder / MORE_TEMPLATES).exists()
        or ((folder / ROLES).exists() and "added_tokens_decoder" not in settings)
        or any(isinstance(more := settings.get(key), dict) and more for key in _MORE_ROLES)
    )
    if (
        elsewhere
        or roles.keys() != _CHAT_ROLES
        or not all(isinstance(t, str) for t in (template, *tokens.values()))
    ):
        return None
    return ChatSettings(tokens, template)  # type: ignore[arg-type]


def read_conventions(
    folder: Callable[[], Path], name: str, source: str, abridged: tokenizers.Tokenizer | None = None
) -> Conventions:
    """transformers reads `abridged` in place of the folder's pipeline.

    The conventions do not depend on the vocabulary, and building a large one again would take seconds.
    """
    if abridged is None:
        return conventions_of(through_transformers(folder(), name), source)
    with tempfile.TemporaryDirectory() as temporary:
        abridged.save(file := str(Path(temporary) / PIPELINE))
        return conventions_of(through_transformers(folder(), name, tokenizer_file=file), source)


def conventions_of(built: Any, source: str) -> Conventions:
    templates = (
        dict(built.chat_template)
        if isinstance(built.chat_template, dict)
        else {"default": built.chat_template}
    )
    return Conventions(
        source,
        {role: str(token) for role, token in built.special_tokens_map.items()},
        tuple(built.model_input_names),
        built.padding_side,
        built.truncation_side,
        templates.pop("default", None),
        templates,
    )


def through_transformers(path: Path, name: str, **files: str) -> Any:
    with TRANSFORMERS_LOCK, library_failure(DAMAGED, file=name):
        from transformers import AutoTokenizer, TokenizersBackend

        # Without a repository's own class, its files still say what the special tokens are.
        reader = TokenizersBackend if has_own_code(path) else AutoTokenizer
        return reader.from_pretrained(path, trust_remote_code=False, local_files_only=True, **files)


def _rebuild(folder: Path, name: str) -> tokenizers.Tokenizer:
    """Let transformers build the pipeline that the folder does not spell out."""
    library = getattr(through_transformers(folder, name), "backend_tokenizer", None)
    if not isinstance(library, tokenizers.Tokenizer):
        raise TokenprismError(
            N_("{name} has only a slow tokenizer, which gives no offsets. Use a copy with a tokenizer.json."),
            name=name,
        )
    return library
