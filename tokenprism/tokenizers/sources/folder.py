"""Make a tokenizer from a saved folder, or from its `tokenizer.json`."""

import json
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
from tokenprism.tokenizers.model_settings import ChatSettings, Conventions
from tokenprism.tokenizers.sources import formats, own_code
from tokenprism.tokenizers.tokenizer import DAMAGED, Tokenizer

PIPELINE = "tokenizer.json"
SETTINGS = "tokenizer_config.json"
MODEL_SETTINGS = "config.json"
TEKKEN = "tekken.json"
VOCABULARIES = (
    "vocab.txt",
    "vocab.json",
    "spiece.model",
    "sentencepiece.bpe.model",
    "spm.model",
    "tokenizer.model",
)
EXTRAS = ("merges.txt", "added_tokens.json")
ALL_SETTINGS = ("special_tokens_map.json", "chat_template.jinja", SETTINGS, MODEL_SETTINGS)

TRANSFORMERS_LOCK = threading.RLock()
"""Its lazy imports fail, and its loading patches torch, when two threads start at once."""

_CHAT_ROLES = {"bos_token", "eos_token", "unk_token", "pad_token"}
_MORE_ROLES = ("extra_special_tokens", "model_specific_special_tokens")
# transformers saves about 1e30 where a model has no limit.
_LONGEST_REAL_LIMIT = 10**9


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
        setup, abridged = _pipeline_setup(file, place), pipelines.abridged(library)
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
        max_length=length_limit(settings),
        folder=path,
        stated_for_chat=lambda: _stated_for_chat(completed()),
    )
    tokenizer.notes = own_code.notes(name, settings, PIPELINE)
    return tokenizer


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


def length_limit(settings: dict[str, Any]) -> int | None:
    limit = settings.get("model_max_length")
    return limit if isinstance(limit, int) and 0 < limit < _LONGEST_REAL_LIMIT else None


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
        limit = length_limit(read_settings(folder))
        if not isinstance(library := getattr(built, "backend_tokenizer", None), tokenizers.Tokenizer):
            return OwnCodeTokenizer(
                name, built, source, limit, partial(open_with_own_code, folder, name, place)
            )
    call = f"from_pretrained({source!r}, trust_remote_code=True).backend_tokenizer"
    setup = f"from transformers import AutoTokenizer\n\ntokenizer = AutoTokenizer.{call}"
    return HuggingFaceTokenizer(
        name, library, setup=setup, conventions=conventions_of(built, source), max_length=limit
    )


def _stated_for_chat(folder: Path) -> ChatSettings | None:
    """Where the files leave nothing to a class's defaults, which spares loading transformers."""
    settings, file = read_settings(folder), folder / "chat_template.jinja"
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
        (folder / "additional_chat_templates").exists()
        or ((folder / "special_tokens_map.json").exists() and "added_tokens_decoder" not in settings)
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
        return conventions_of(_through_transformers(folder(), name), source)
    with tempfile.TemporaryDirectory() as temporary:
        abridged.save(file := str(Path(temporary) / PIPELINE))
        return conventions_of(_through_transformers(folder(), name, tokenizer_file=file), source)


def conventions_of(built: Any, source: str) -> Conventions:
    template = built.chat_template
    return Conventions(
        source,
        {role: str(token) for role, token in built.special_tokens_map.items()},
        tuple(built.model_input_names),
        built.padding_side,
        built.truncation_side,
        template.get("default") if isinstance(template, dict) else template,
        template.get("tool_use") if isinstance(template, dict) else None,
    )


def _through_transformers(path: Path, name: str, **files: str) -> Any:
    with TRANSFORMERS_LOCK, library_failure(DAMAGED, file=name):
        from transformers import AutoTokenizer, TokenizersBackend

        # Without a repository's own class, its files still say what the special tokens are.
        reader = TokenizersBackend if has_own_code(path) else AutoTokenizer
        return reader.from_pretrained(path, trust_remote_code=False, local_files_only=True, **files)


def _rebuild(folder: Path, name: str) -> tokenizers.Tokenizer:
    """Let transformers build the pipeline that the folder does not spell out."""
    library = getattr(_through_transformers(folder, name), "backend_tokenizer", None)
    if not isinstance(library, tokenizers.Tokenizer):
        raise TokenprismError(
            N_("{name} has only a slow tokenizer, which gives no offsets. Use a copy with a tokenizer.json."),
            name=name,
        )
    return library


def read_settings(folder: Path, filename: str = SETTINGS) -> dict[str, Any]:
    file = folder / filename
    if not file.is_file():
        return {}
    with library_failure(DAMAGED, file=filename):
        return dict(json.loads(file.read_bytes()))
