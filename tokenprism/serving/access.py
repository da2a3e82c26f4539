"""Which tokenizers and models a visitor of the app may load."""

from collections.abc import Container

from tokenprism import settings
from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_
from tokenprism.tokenizers import catalog, names

_NOT_OFFERED = N_("This server offers only its catalogue, which lacks {name}. Pick from the list.")


class NeedsConsentError(TokenprismError):
    """A download outside the catalogue waits for the visitor's click: a link alone starts none."""


def tokenizer_refusal(name: str, *, own: Container[str], agreed: Container[str]) -> TokenprismError | None:
    """Why `name` is not loaded for a visitor who has the tokenizers `own` and has asked for `agreed`."""
    if name in own or name in settings.local_tokenizers():
        return None
    meant = names.canonical(name)
    if meant in catalog.CATALOG or names.is_encoding(meant) or names.is_offered(meant):
        return None
    if refusal := names.refusal(meant):
        return refusal
    if name.startswith(settings.OWN):
        template = N_(
            "You do not have {name}: it was removed, or it is another visitor's. Pick another tokenizer, or "
            "upload or train this one on the Build page."
        )
        return TokenprismError(template, name=name)
    template = N_("This link asks for {name}, which is not in the catalogue and may need a download.")
    return _outside_catalog(name, agreed, template)


def model_refusal(name: str, *, agreed: Container[str]) -> TokenprismError | None:
    if names.repository(name) in catalog.MODELS or names.is_offered(name):
        return None
    template = N_("{name} is not in the catalogue. Its weights may be hundreds of megabytes.")
    return _outside_catalog(name, agreed, template)


def _outside_catalog(name: str, agreed: Container[str], question: str) -> TokenprismError | None:
    if settings.catalog_only():
        return TokenprismError(_NOT_OFFERED, name=name)
    return None if name in agreed else NeedsConsentError(question, name=name)
