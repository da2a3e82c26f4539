"""A place on the Hub: a repository, and perhaps a revision and a subfolder."""

import os
import re
from dataclasses import dataclass
from urllib.parse import unquote

_LONGEST = 500
_HOST = re.compile(r"(?:https?://)?(?:www\.)?(?:huggingface\.co|hf\.co|hf-mirror\.com)/", re.IGNORECASE)
_NAME = r"\w(?:[\w.-]{0,94}\w)?"
_PAGE = re.compile(
    rf"(?P<repo>{_NAME}(?:/{_NAME})??)/(?P<view>tree|commit|blob|resolve|raw)/(?P<rest>.+)", re.ASCII
)
# No part starts with a dot, so that none leads out of the cache.
_PART = r"\w[\w.+=-]*"
_REVISION = rf"refs/(?:pr|heads|tags|convert)/{_PART}|{_PART}(?:%2[Ff]{_PART})*"
_ID = re.compile(
    rf"(?P<repo>{_NAME}(?:/{_NAME})?)(?:@(?P<revision>{_REVISION}))?"
    rf"(?P<subfolder>(?:/{_PART})*)(?:@(?P<last_revision>{_REVISION}))?/?",
    re.ASCII,
)
_NOT_MODELS = ("datasets/", "spaces/", "collections/")
_FILES = (".json", ".txt", ".model", ".tiktoken", ".zip")


@dataclass(frozen=True)
class HubId:
    repo: str
    revision: str = "main"
    subfolder: str = ""

    def __str__(self) -> str:
        # Without an owner, the subfolder would be read as the model's name.
        is_clear = self.revision == "main" and ("/" in self.repo or not self.subfolder)
        revision = self.revision if self.revision.startswith("refs/") else self.revision.replace("/", "%2F")
        return f"{self.repo}{'' if is_clear else '@' + revision}/{self.subfolder}".removesuffix("/")

    def path(self, filename: str) -> str:
        """A file's path in the repository."""
        return f"{self.subfolder}/{filename}" if self.subfolder else filename

    def arguments(self) -> str:
        """What to write in a call of `from_pretrained`."""
        revision = f", revision={self.revision!r}" if self.revision != "main" else ""
        subfolder = f", subfolder={self.subfolder!r}" if self.subfolder else ""
        return f"{self.repo!r}{revision}{subfolder}"


def parse(text: str) -> HubId | None:
    """Read `owner/model@revision/subfolder`, of which the last two may be left out, or a page's address.

    huggingface_hub's own parser refuses IDs without an owner, and most of a repository's pages.

    >>> parse("https://huggingface.co/a/b/blob/v2/tokenizer/vocab.json")
    HubId(repo='a/b', revision='v2', subfolder='tokenizer')
    """
    if len(text) > _LONGEST:
        return None
    mirror = os.environ.get("HF_ENDPOINT", "").rstrip("/") + "/"
    if host := _HOST.match(text):
        text = _from_address(text[host.end() :])
    elif mirror != "/" and text.startswith(mirror):
        text = _from_address(text.removeprefix(mirror))
    found = _ID.fullmatch(text.removeprefix("hf://"))
    if not found or (found["revision"] and found["last_revision"]) or found["subfolder"].endswith(_FILES):
        return None
    repo = found["repo"]
    if "--" in repo or ".." in text or repo.endswith(".git") or repo.startswith(_NOT_MODELS):
        return None
    revision = unquote(found["revision"] or found["last_revision"] or "main")
    return HubId(repo, revision, found["subfolder"].removeprefix("/"))


def _from_address(path: str) -> str:
    # After a colon comes the quantization, in the addresses that Ollama and llama.cpp take.
    path = re.split("[?#:]", path)[0].rstrip("/").removesuffix(".git")
    if not (page := _PAGE.fullmatch(path)):
        return "/".join(path.split("/")[:2])
    # A file stands for the tokenizer in its folder. A GGUF file holds its own, so it stays.
    is_file = page["view"] not in ("tree", "commit") and not path.lower().endswith(".gguf")
    return f"{page['repo']}@{page['rest'].rpartition('/')[0] if is_file else page['rest']}"
