"""What a tokenizer is called on screen."""

from tokenprism import settings
from tokenprism.tokenizers import catalog


def label(name: str) -> str:
    """The catalogue's short label, or another name without its owner."""
    if name in catalog.CATALOG:
        return catalog.translated(catalog.CATALOG[name]).label
    if name in catalog.MODELS:
        return catalog.translated(catalog.MODELS[name]).label
    return name.removeprefix(settings.OWN).split("/", 1)[-1][:60]
