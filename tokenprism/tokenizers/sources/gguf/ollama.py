"""A model in Ollama's local store: a manifest names its GGUF file, its template and its stop texts."""

import json
import os
import re
from pathlib import Path

from tokenprism.errors import NotFoundError, library_failure
from tokenprism.i18n import N_
from tokenprism.notes import Note
from tokenprism.tokenizers.sources.gguf.opening import chunks_of, open_gguf
from tokenprism.tokenizers.tokenizer import DAMAGED, Tokenizer

_NAME = re.compile(
    r"(?:(?:(?P<host>\w[\w.-]*)/)?(?P<owner>\w[\w.-]*)/)?(?P<model>\w[\w.-]*)(?::(?P<tag>\w[\w.-]*))?"
)
_GO_TEMPLATE = N_(
    "Ollama lays out chats for {name} with a Go template, which Tokenprism does not run. A chat shown here "
    "has "
    "the GGUF file's own template, so Ollama's may differ."
)


def open_ollama(name: str) -> Tokenizer:
    """`name` is `ollama:` and then what `ollama run` takes."""
    manifest = _manifest(name)
    with library_failure(DAMAGED, file=name):
        blobs = {
            layer["mediaType"].rpartition(".")[2]: manifest.parents[4]
            / "blobs"
            / layer["digest"].replace(":", "-")
            for layer in json.loads(manifest.read_bytes())["layers"]
        }
        if "model" not in blobs:
            raise ValueError("it has no GGUF file on this machine")
        with blobs["model"].open("rb") as stream:
            tokenizer = open_gguf(chunks_of(stream), name, name)
        tokenizer.filename = str(blobs["model"])
        template = blobs["template"].read_text(encoding="utf-8") if "template" in blobs else None
        texts = json.loads(blobs["params"].read_bytes()).get("stop", []) if "params" in blobs else []
        stops = [tokenizer.encode(text, special_tokens=False).ids for text in texts]
    facts = tokenizer.facts
    assert facts.served
    stop_ids = tuple(dict.fromkeys([*facts.stop_ids, *(ids[0] for ids in stops if len(ids) == 1)]))
    tokenizer.facts = facts._replace(stop_ids=stop_ids, served=facts.served._replace(go_template=template))
    if template:
        tokenizer.notes += (Note(_GO_TEMPLATE, {"name": name}, "go_template", warning=True),)
    return tokenizer


def _manifest(name: str) -> Path:
    given = os.environ.get("OLLAMA_MODELS")
    # The second is where Linux's system service keeps them.
    stores = (
        [Path(given)] if given else [Path.home() / ".ollama/models", Path("/usr/share/ollama/.ollama/models")]
    )
    held = sorted(file for store in stores for file in store.glob("manifests/*/*/*/*"))
    if wanted := _NAME.fullmatch(name.removeprefix("ollama:").lower()):
        parts = [wanted["owner"] or "library", wanted["model"], wanted["tag"] or "latest"]
        for file in held:
            host, *rest = (part.lower() for part in file.parts[-4:])
            if rest == parts and wanted["host"] in (None, host):
                return file
    names = ", ".join(f"{'/'.join(file.parts[-3:-1])}:{file.name}".removeprefix("library/") for file in held)
    template = N_(
        "Found no {name} in {store}, which has {names}. Pull it with Ollama, or set OLLAMA_MODELS to the "
        "folder "
        "that has it."
    )
    raise NotFoundError(template, name=name, store=str(stores[0]), names=names or "–")
