"""Special tokens' roles and chat templates, read without transformers where the files state them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tokenprism.tokenizers.sources.formats import read_json
from tokenprism.tokenizers.sources.settings_files import TEMPLATE
from tokenprism.tokenizers.tokenizer import Tokenizer

_ROLES = ("bos_token", "eos_token", "unk_token", "sep_token", "pad_token", "cls_token", "mask_token")
_CONFIG = "tokenizer_config.json"
_CLASSES_WITHOUT_DEFAULTS = ("PreTrainedTokenizerFast", "TokenizersBackend")

Roles = dict[str, str | None]


@dataclass(frozen=True)
class Settings:
    roles: Mapping[str, str | None]
    """A role is missing where the files leave it to the tokenizer's class."""
    template: str


def settings_of(tokenizer: Tokenizer) -> Settings:
    files = tokenizer.files() if tokenizer.has_model_inputs else {}
    if _CONFIG not in files:
        if not tokenizer.has_model_inputs:
            served, own = tokenizer.facts.served, tokenizer.chat_settings
            templates = {"default": own.chat_template, **own.named_templates}
            return Settings(tokenizer.roles(), (served and served.go_template) or _joined(templates))
        usual = tokenizer.conventions
        templates = {"default": usual.chat_template, **usual.named_templates}
        return Settings(every_role(tokenizer), _joined(templates))

    config = read_json(_CONFIG, files[_CONFIG])
    stated = config | read_json("special_tokens_map.json", files.get("special_tokens_map.json", b"{}"))
    stated |= config if "added_tokens_decoder" in config else {}  # transformers then ignores the older file
    is_whole = config.get("tokenizer_class") in _CLASSES_WITHOUT_DEFAULTS
    roles = {role: _spelling(stated.get(role)) for role in _ROLES if role in stated or is_whole}
    template = files[TEMPLATE].decode(errors="replace") if TEMPLATE in files else config.get("chat_template")
    if isinstance(template, list):
        template = _joined(
            {each.get("name"): each.get("template") for each in template if isinstance(each, dict)}
        )
    return Settings(roles, str(template or "").replace("\r\n", "\n"))


def every_role(tokenizer: Tokenizer) -> Roles:
    """With the defaults of its class. This loads transformers."""
    roles = tokenizer.roles()
    return {role: roles.get(role) for role in _ROLES}


def comparable_roles(
    old: Tokenizer, new: Tokenizer, before: Settings, after: Settings
) -> tuple[Mapping[str, str | None], Mapping[str, str | None]]:
    """The two sides' roles, in a form that can be compared."""
    if old.has_model_inputs != new.has_model_inputs:  # a bare model knows only some of the roles
        shared = [role for role in _ROLES if before.roles.get(role) and after.roles.get(role)]
        return {role: before.roles[role] for role in shared}, {role: after.roles[role] for role in shared}
    one_sided = before.roles.keys() ^ after.roles.keys()
    is_unstated = not before.roles or not after.roles
    if is_unstated or any(before.roles.get(role) or after.roles.get(role) for role in one_sided):
        return every_role(old), every_role(new)
    return before.roles, after.roles


def _spelling(token: Any) -> str | None:
    spelling = token.get("content") if isinstance(token, dict) else token
    return spelling if isinstance(spelling, str) else None


def _joined(templates: Mapping[Any, Any]) -> str:
    """Named templates as one text, the default first."""
    others = [f"{{# {name} #}}\n{text}" for name, text in templates.items() if text and name != "default"]
    return "\n".join([str(templates.get("default") or ""), *others])
