"""The files beside a vocabulary that say how its model uses it. Every source reads them here."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tokenprism.errors import TokenprismError, library_failure
from tokenprism.i18n import N_
from tokenprism.tokenizers.model_settings import ModelFacts

SETTINGS = "tokenizer_config.json"
MODEL_SETTINGS = "config.json"
GENERATION = "generation_config.json"
SENTENCES = "sentence_bert_config.json"
ROLES, ADDED = "special_tokens_map.json", "added_tokens.json"
TEMPLATE = "chat_template.jinja"
MORE_TEMPLATES = "additional_chat_templates"
TOOL_TEMPLATE = f"{MORE_TEMPLATES}/tool_use.jinja"
SETTINGS_FILES = (ROLES, ADDED, TEMPLATE, GENERATION, SENTENCES, SETTINGS, MODEL_SETTINGS)

_BROKEN = N_("The settings file {file} is broken ({reason}). Mend it, or download it again.")
# transformers saves about 1e30 where a model has no limit.
_LONGEST_REAL_LIMIT = 10**9
_POSITIONS = ("max_position_embeddings", "n_positions", "max_target_positions", "seq_length", "max_seq_len")
_WIDTHS = ("hidden_size", "n_embd", "d_model")
# These count positions from after the pad token's ID, so the first rows of their table are never used.
_AFTER_PADDING = {
    *("roberta", "xlm-roberta", "xlm-roberta-xl", "roberta-prelayernorm", "camembert", "mpnet"),
    *("longformer", "xmod", "data2vec-text", "ibert", "luke"),
}

Files = Mapping[str, bytes]
Settings = Mapping[str, Mapping[str, Any]]
"""Each JSON file's contents, by the file's name."""


def is_settings_file(name: str) -> bool:
    folder, _slash, file = name.partition("/")
    is_template = folder == MORE_TEMPLATES and file.removesuffix(".jinja").replace("-", "_").isidentifier()
    return name in SETTINGS_FILES or (is_template and file.endswith(".jinja"))


def in_folder(folder: Path) -> dict[str, bytes]:
    names = [
        *SETTINGS_FILES,
        *(f"{MORE_TEMPLATES}/{file.name}" for file in folder.glob(f"{MORE_TEMPLATES}/*")),
    ]
    files = {}
    for name in (name for name in names if is_settings_file(name) and (folder / name).is_file()):
        with library_failure(_BROKEN, file=name):
            files[name] = (folder / name).read_bytes()
    return files


def parsed(files: Files) -> dict[str, dict[str, Any]]:
    """A file that is missing reads as empty, and one that is broken is refused."""
    settings = {}
    for name in (name for name in SETTINGS_FILES if name != TEMPLATE):
        with library_failure(_BROKEN, file=name):
            settings[name] = json.loads(files.get(name, b"{}"))
        if not isinstance(settings[name], dict):
            raise TokenprismError(_BROKEN, file=name, reason="it is not a JSON object")
    return settings


def read_settings(folder: Path, name: str = SETTINGS) -> dict[str, Any]:
    """One file of a folder."""
    with library_failure(_BROKEN, file=name):
        return parsed({name: (folder / name).read_bytes()} if (folder / name).is_file() else {})[name]


def facts_of(settings: Settings) -> ModelFacts:
    model = settings.get(MODEL_SETTINGS, {})
    if isinstance(inner := model.get("text_config"), dict):  # a model that also sees or hears
        model = {**inner, **{key: value for key, value in model.items() if value is not None}}
    own = _limit(settings.get(SETTINGS, {}), "model_max_length", SETTINGS)
    stated = _limit(settings.get(SENTENCES, {}), "max_seq_length", SENTENCES)
    limits = [(stated, SENTENCES) if stated else (own, SETTINGS), (_positions(model), MODEL_SETTINGS)]
    limit, limit_from = min(
        (each for each in limits if each[0]), key=lambda each: each[0] or 0, default=(None, None)
    )
    stops = [
        (_stops(settings.get(GENERATION, {}), GENERATION), GENERATION),
        (_stops(model, MODEL_SETTINGS), MODEL_SETTINGS),
    ]
    stop_ids, stops_from = next((each for each in stops if each[0]), ((), None))
    width = next(filter(None, (_limit(model, key, MODEL_SETTINGS) for key in _WIDTHS)), None)
    parameters = width and width * (2 if model.get("tie_word_embeddings") is False else 1)
    rows = _limit(model, "vocab_size", MODEL_SETTINGS)
    never = bool(settings.get(GENERATION)) and stops_from != GENERATION
    return ModelFacts(limit, limit_from, own, stop_ids, stops_from, rows, parameters, None, never)


def _limit(settings: Mapping[str, Any], key: str, file: str) -> int | None:
    if (value := settings.get(key)) is None:
        return None
    if type(value) not in (int, float):
        raise TokenprismError(_BROKEN, file=file, reason=f"{key} is not a number")
    return int(value) if 0 < value < _LONGEST_REAL_LIMIT else None


def _positions(model: Mapping[str, Any]) -> int | None:
    if not (size := next(filter(None, (_limit(model, key, MODEL_SETTINGS) for key in _POSITIONS)), None)):
        return None
    if str(model.get("model_type")) in _AFTER_PADDING:
        return size - 1 - (_limit(model, "pad_token_id", MODEL_SETTINGS) or 1)
    rope = model.get("rope_scaling") or model.get("rope_parameters")
    if isinstance(rope, dict) and rope.get("rope_type", rope.get("type")) in ("yarn", "linear", "dynamic"):
        trained = _limit(rope, "original_max_position_embeddings", MODEL_SETTINGS) or size
        is_stretched = _limit(rope, "factor", MODEL_SETTINGS) and not str(model.get("model_type")).startswith(
            "gemma3"
        )
        return max(size, int(trained * rope["factor"])) if is_stretched else size
    return size


def _stops(settings: Mapping[str, Any], file: str) -> tuple[int, ...]:
    stated = settings.get("eos_token_id")
    ids = [] if stated is None else stated if isinstance(stated, list) else [stated]
    if any(type(each) is not int for each in ids):
        raise TokenprismError(_BROKEN, file=file, reason="eos_token_id is not an ID or a list of IDs")
    return tuple(each for each in ids if each >= 0)


def declared_tokens(settings: Settings) -> set[str]:
    """Every token that the settings add, or give a role."""
    own, items = settings[SETTINGS], list(settings[ADDED])
    # transformers reads the older files only where the newer list is missing.
    for each in (own,) if "added_tokens_decoder" in own else (own, settings[ROLES]):
        for key, value in each.items():
            if key == "added_tokens_decoder" or key.endswith("_special_tokens"):
                items += (
                    value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
                )
            elif key.endswith("_token"):
                items.append(value)
    contents = (item.get("content") if isinstance(item, dict) else item for item in items)
    return {content for content in contents if content and isinstance(content, str)}
