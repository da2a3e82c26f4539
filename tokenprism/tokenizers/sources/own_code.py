"""Tell whether a tokenizer is a class in its repository, and say so."""

from collections.abc import Mapping
from typing import Any

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_
from tokenprism.notes import Note


def modules(settings: Mapping[str, Any]) -> list[str]:
    """The Python files that a `tokenizer_config.json` names for the tokenizer.

    >>> modules({"auto_map": {"AutoTokenizer": ["pairs.PairTokenizer", None], "AutoProcessor": "a.B"}})
    ['pairs.py']
    """
    classes = settings.get("auto_map")
    if isinstance(classes, dict):
        classes = classes.get("AutoTokenizer")
    listed = classes if isinstance(classes, list) else [classes]
    return [name.rpartition(".")[0] + ".py" for name in listed if isinstance(name, str)]


def refusal(name: str) -> TokenprismError:
    template = N_(
        "{name} needs its own code. If you trust it, name it in TOKENPRISM_TRUST_REMOTE_CODE or the app's "
        "--trust-remote-code, or pass trust_remote_code=True."
    )
    return TokenprismError(template, name=name)


def notes(name: str, settings: Mapping[str, Any], file: str) -> tuple[Note, ...]:
    """For a tokenizer that was read from `file`, without any code that its settings name."""
    template = N_("{name} has its own code, which was not run. These are the IDs of {file}, and may differ.")
    return (Note(template, {"name": name, "file": file}),) if modules(settings) else ()
