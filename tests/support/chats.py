"""Recent chat models' tokenizers, and requests to try them on."""

import json
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import tokenizers

import tokenprism
from tests.conftest import reference_file
from tests.support import load
from tokenprism.tokenizers.backends import pipelines

SMOL = "smollm2-instruct"
RECENT = ["qwen3", "deepseek-v3", "gpt-oss"]
GET_TIME = {
    "type": "function",
    "function": {
        "name": "get_time",
        "description": "Tell the time",
        "parameters": {"type": "object", "properties": {}},
    },
}
_unpacked = tempfile.TemporaryDirectory()


@cache
def folder_of(name):
    with zipfile.ZipFile(reference_file(f"tokenizers/{name}.zip")) as archive:
        archive.extractall(folder := Path(_unpacked.name) / name)
    return folder


@cache
def chat_tokenizer(name):
    return load(name) if name == SMOL else tokenprism.load(folder_of(name))


@cache
def byte_tokenizer():
    """A token for each byte, and a few tags: for tests of templates that no model has."""
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    library = pipelines.byte_level(tokenizers.models.BPE({c: i for i, c in enumerate(alphabet)}, []))
    library.add_special_tokens(["<s>", "</s>", "<|user|>", "<|assistant|>", "<|end|>"])
    return pipelines.wrap("bytes", library)


def said(*turns):
    return [{"role": role, "content": content} for role, content in turns]


def calling(arguments, content=""):
    call = {"id": "1", "type": "function", "function": {"name": "get_time", "arguments": arguments}}
    return {"role": "assistant", "content": content, "tool_calls": [call]}


def decoded(chat, positions):
    return chat.encoding.tokenizer.decode([chat.ids[position] for position in positions])


def trained(chat):
    return chat.encoding.tokenizer.decode([label for label in chat.labels if label != -100])


def notes(result):
    return {note.kind: note for note in result.notes}


def printed(code, capsys):
    capsys.readouterr()
    exec(code, {})
    return json.loads(capsys.readouterr().out)
