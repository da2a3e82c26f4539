"""What a typed name means. Nothing here uses the network."""

import difflib
import re
from dataclasses import replace

from tokenprism import settings
from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_
from tokenprism.notes import Note
from tokenprism.tokenizers import catalog, hub_id

OLLAMA = "ollama:"
OTHER_ENCODINGS = ("p50k_edit", "o200k_harmony")
"""These add special tokens to the rank file of a catalogue entry."""

# Routers and clouds write the maker before the model, as in anthropic/claude-sonnet-4.
_UNPUBLISHED = re.compile(
    r"(?:(?:\w+[./])?(?:anthropic|google|models|gemini)[./])?(?:claude|gemini)(?![a-z])[^/]*", re.IGNORECASE
)
_LIKE_OPENAI = re.compile(r"(?:gpt[- ]\d|chatgpt|o\d(?:-|$))[^/]*", re.IGNORECASE)


def canonical(typed: str) -> str:
    """The one name for all the ways to write a tokenizer. What names none comes back as it was typed.

    >>> [canonical(name) for name in ("GPT-4o", "cl100k", "https://huggingface.co/openai-community/gpt2")]
    ['o200k_base', 'cl100k_base', 'gpt2']
    >>> canonical("t5-small@v1"), canonical("https://huggingface.co/a/b/tree/main/tokenizer")
    ('google-t5/t5-small@v1', 'a/b/tokenizer')
    """
    name = typed.strip()
    if entry := catalog.find(name):
        return entry.name
    if name.lower() in OTHER_ENCODINGS:
        return name.lower()
    if encoding := _openai_encoding(name):
        return encoding
    if not (place := hub_id.parse(name)):
        return name
    if (entry := catalog.find(place.repo)) and entry.repo:
        place = replace(place, repo=entry.repo)
        return entry.name if str(place) == entry.repo else str(place)
    return str(place)


def notes(typed: str) -> tuple[Note, ...]:
    """What to tell the reader where `canonical` puts an encoding in place of a model."""
    name = typed.strip()
    if catalog.find(name) or not (encoding := _openai_encoding(name)):
        return ()
    template = N_("By tiktoken's table, {model} uses {encoding}, so these are its tokens.")
    return (Note(template, {"model": name, "encoding": encoding}),)


def repository(typed: str) -> str:
    """As `canonical`, but with the Hub ID in place of a catalogue name that has one."""
    name = canonical(typed)
    return (name in catalog.CATALOG and catalog.CATALOG[name].repo) or name


def is_encoding(name: str) -> bool:
    """Whether a canonical name is one of tiktoken's."""
    return name in OTHER_ENCODINGS or (name in catalog.CATALOG and catalog.CATALOG[name].source == "tiktoken")


def refusal(name: str) -> TokenprismError | None:
    """Why a canonical name has no tokenizer to download, where the name alone tells."""
    if name.startswith(OLLAMA):
        template = N_(
            "The app does not read this machine's Ollama models. Upload the GGUF file, or use the command."
        )
        return TokenprismError(template)
    if name.lower().endswith(".gguf") and name.count("/") < 2:
        template = N_(
            "Found no file {name}. Check the path, or give one on the Hub as owner/repo/model.gguf."
        )
        return TokenprismError(template, name=name)
    if _UNPUBLISHED.fullmatch(name):
        template = N_(
            "The tokenizer of {name} is not published. Only its maker's API counts its tokens exactly; "
            "one from the catalogue gives a rough estimate."
        )
        return TokenprismError(template, name=name)
    if _LIKE_OPENAI.fullmatch(name):
        template = N_(
            "tiktoken's table has no model {name}. Give its full name, or an encoding such as o200k_base."
        )
        return TokenprismError(template, name=name)
    return None


def closest(name: str) -> str | None:
    """The catalogue's name or Hub ID that `name` could be a slip for, or the start of."""
    known = [alias for entry in catalog.CATALOG.values() for alias in (entry.name, entry.repo) if alias]
    # With other digits it is another size or version, and no slip.
    alike = [alias for alias in known if re.findall(r"\d", alias) == re.findall(r"\d", name)]
    begun = [alias for alias in catalog.CATALOG if len(name) > 2 and alias.startswith(name.lower())]
    return next(iter(difflib.get_close_matches(name[:200], alike, n=1, cutoff=0.85) + begun), None)


def _openai_encoding(name: str) -> str | None:
    from tiktoken.model import encoding_name_for_model

    model = name.lower()
    if not model.startswith("openai/gpt-oss"):  # those are repositories, with a chat template
        model = model.removeprefix("openai/")
    if "/" in model or "gguf" in model:
        return None
    try:
        return encoding_name_for_model(re.sub(r"^gpt[ _]?(?=\d)", "gpt-", model).replace(" ", "-"))
    except KeyError:
        return None


def trusts(name: str) -> bool:
    """Trust in a repository does not reach its other revisions: anyone can open a pull request."""
    return any(canonical(name) == canonical(other) for other in settings.trusted())


def is_offered(name: str) -> bool:
    """As with trust, another revision of an offered repository is not offered."""
    return any(canonical(name) == canonical(other) for other in settings.offered())
