"""From a link, as people paste it, to a page's record; and the Markdown that makes a link a figure."""

import difflib
import re
from collections.abc import Mapping
from urllib.parse import quote, unquote, urlencode

from tokenprism.errors import TokenprismError
from tokenprism.features.build.record import Build
from tokenprism.features.explore.record import Explore
from tokenprism.features.pages import RECORDS
from tokenprism.i18n import N_, match_language
from tokenprism.records.record import Record
from tokenprism.serving.choices import Choices

# Half of what the server accepts for a request's address and headers together.
LONGEST_LINK = 32_000

_HOST = re.compile(r"(?:\w+:)?//[^/]*|(?:localhost|[\w.-]+(?=:\d))(?::\d+)?(?=/|$)", re.IGNORECASE)
_PARAMETER = re.compile(r"&(?:amp;)?(?=[A-Za-z_]\w+=)")
_FREE_TEXT = ("text", "pairs", "pasted", "unseen", "word", "sample", "twin")
_TITLED = re.compile(r"""(.*[?&](\w+)=[^&\s]*)\s+(?:"[^"]*"|'[^']*')""")
_STREAMLITS = ("embed", "embed_options")


def is_page_link(target: str) -> bool:
    """Whether an image's target is meant as one of the app's pages, and not as a picture.

    >>> [is_page_link(t) for t in ("/?text=a.png", "https://x.edu/app/chat", "cat.png?v=2", "https://x.edu/7")]
    [True, True, False, False]
    """
    page, has_host, query = _parts(target)
    if page in RECORDS:
        return True
    if "." in page or target.lower().startswith("data:"):
        return False
    known = {name for record in RECORDS.values() for name in record.parameters()}
    return bool(query.keys() & known) or (not has_host and target.strip("<>").startswith(("/", "?")))


def read_link(target: str) -> Record:
    """The page as the link opens it in a new tab.

    >>> read_link("http://10.0.0.7:8501/?tokenizer=GPT2&text=salt & pepper (to taste)").text
    'salt & pepper (to taste)'
    """
    if len(target) > LONGEST_LINK:
        template = N_("This link has {length:,} characters, and the limit is {limit:,}. Shorten its text.")
        raise TokenprismError(template, length=len(target), limit=LONGEST_LINK)
    page, has_host, query = _parts(target)
    record, query = destination(_record_at(page, has_host), query)
    query |= {name: value.replace("+", " ") for name, value in read_as_spaces(target).items()}
    try:
        query = {name: unquote(value, errors="strict") for name, value in query.items()}
    except UnicodeError:
        template = N_("This link's %-codes do not make whole characters. Copy it again from Share.")
        raise TokenprismError(template) from None
    for name in query:
        if name not in (*record.parameters(), *_STREAMLITS, "text", "tokenizer"):
            template = N_(
                "The page {page} has no parameter {name}. The nearest is {close}. Write & in a text as %26."
            )
            close = difflib.get_close_matches(name[:50], record.parameters(), n=1, cutoff=0)[0]
            raise TokenprismError(template, page=f"/{record.stem}", name=name, close=close)
    return choices_of(record, query).read(record)


def destination(record: type[Record], query: dict[str, str]) -> tuple[type[Record], dict[str, str]]:
    """The page that a link opens, and with what. Links in format 1 may have Fast vs. slow on Build."""
    if record is Build and query.get("tab") == "race":
        return Explore, {"tab": "race", "tokenizer": Build.tokenizer.default} | {
            name: query[name] for name in ("tokenizer", "lang", "present") if name in query
        }
    return record, query


def read_as_spaces(target: str) -> dict[str, str]:
    """The parameters in which + stands for a space. Whoever leaves spaces as they are means a plus.

    >>> read_as_spaces("/?text=C++&tokenizer=gpt2"), read_as_spaces("/?text=C++ and C")
    ({'text': 'C++'}, {})
    """
    query = _parts(target)[2]
    if any(" " in value for value in query.values()):
        return {}
    return {name: value for name, value in query.items() if "+" in value}


def choices_of(record: type[Record], query: Mapping[str, str]) -> Choices:
    """Those of a new tab that has followed the link."""
    choices, language = Choices(), match_language(query.get("lang"))
    link = record.read_link({name: value for name, value in query.items() if name not in ("lang", "present")})
    for name, reason in link.ignored.items():
        template = N_("{value} is impossible for {name}. Set the page up, and copy the link from Share.")
        raise reason or TokenprismError(template, name=name, value=query.get(name, ""))
    choices.note({Record.lang: language})
    choices.open(link, names_language=language is not None)
    return choices


def address(stem: str, parameters: Mapping[str, str]) -> str:
    """A link with no host. Letters outside ASCII stay as they are, so that its author can read it.

    >>> address("explore", {"text": "爱 (1+1)"})
    '/?text=爱%20%281%2B1%29'
    """

    def readable(text: str, *_rest: object) -> str:
        return "".join(c if c.isalnum() else quote(c, safe=",", errors="ignore") for c in text)

    return f"/{'' if stem == Explore.stem else stem}?{urlencode(parameters, quote_via=readable)}"  # type: ignore[arg-type]


def _parts(target: str) -> tuple[str, bool, dict[str, str]]:
    """The last part of the path, whether a host was given, and the parameters with their %-codes."""
    if (titled := _TITLED.fullmatch(target)) and titled[2] not in _FREE_TEXT:
        target = titled[1]
    if target.startswith("<") and target.endswith(">"):
        target = target[1:-1]
    # Markdown editors put a backslash before these.
    place, _mark, query = re.sub(r"\\([()&_])", r"\1", target).partition("?")
    host = _HOST.match(place := place.strip())
    page = place[host.end() if host else 0 :].rstrip("/").rpartition("/")[2]
    parameters: dict[str, str] = {}
    for item in filter(None, _PARAMETER.split(query)):
        name, _equals, value = item.partition("=")
        repeated = name == "tokenizer" and name in parameters
        parameters[name] = f"{parameters[name]},{value}" if repeated else value
    return page.lower(), bool(host), parameters


def _record_at(page: str, has_host: bool) -> type[Record]:
    if page in RECORDS:
        return RECORDS[page]
    close = difflib.get_close_matches(page[:50], RECORDS, n=1, cutoff=0.75)
    # Behind a proxy, the first page lies at a path of the operator's choosing.
    if page in ("", "home") or (has_host and not close):
        return Explore
    template = N_("There is no page {page}. The pages are {pages}.")
    raise TokenprismError(template, page=f"/{page}", pages=", ".join(RECORDS))
