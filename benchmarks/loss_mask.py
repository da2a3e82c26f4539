"""The inferred loss mask against TRL's marked templates: `python -m benchmarks.loss_mask FOLDER`.

FOLDER is `trl/chat_templates` from the wheel that `pip download --no-deps trl` fetches. Each stock template
with a `_training` twin lays out a few chats. Where both write the same text, transformers reads the twin's
marks, and the trained texts are compared without whitespace and empty thinking blocks.
"""

import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import tokenizers
from transformers.utils.chat_template_utils import render_jinja_template

from tokenprism.features.chat.applying import apply_running
from tokenprism.features.chat.chat_tokens import Chat
from tokenprism.features.chat.framing import framing_of
from tokenprism.features.chat.messages import Request
from tokenprism.features.chat.templates import RefusalError, running
from tokenprism.tokenizers.backends import pipelines
from tokenprism.tokenizers.model_settings import IGNORED
from tokenprism.tokenizers.tokenizer import Tokenizer

_TAG = re.compile(r"<[^<>\s'\"{}]+>|\[/?[A-Z_]+\]")
_MARK = re.compile(r"\b(end)?generation(?=\s*-?%\})")
_ROLES = {"bos_token": "<s>", "eos_token": "</s>"}
_CITY = {"type": "object", "properties": {"city": {"type": "string", "description": "Where"}}, "required": []}
_TOOL = {"type": "function", "function": {"name": "weather", "description": "Look up", "parameters": _CITY}}
_CALL = {
    "id": "call00001",
    "type": "function",
    "function": {"name": "weather", "arguments": {"city": "Oslo"}},
}


def said(role: str, content: str, **others: Any) -> dict[str, Any]:
    return {"role": role, "content": content, **others}


_FIRST = [said("user", "Is it cold?"), said("assistant", "It is.")]
_RESULT = said("tool", "-3", name="weather", tool_call_id="call00001")
CHATS = {
    "One answer": Request(_FIRST),
    "A system turn and two answers": Request(
        [said("system", "Be brief."), *_FIRST, said("user", "Sure?"), said("assistant", "Yes, quite.")]
    ),
    "Ends on a question": Request([*_FIRST, said("user", "Sure?")]),
    "Reasoning": Request([_FIRST[0], said("assistant", "It is.", reasoning_content="There is snow.")]),
    "A tool call and its result": Request(
        [_FIRST[0], said("assistant", "", tool_calls=[_CALL]), _RESULT, _FIRST[1]], [_TOOL]
    ),
}


def stand_in(template: str) -> Tokenizer:
    """A token for each byte and for each of the template's tags, since most of these models are gated."""
    alphabet = sorted(tokenizers.pre_tokenizers.ByteLevel.alphabet())
    library = pipelines.byte_level(tokenizers.models.BPE({c: i for i, c in enumerate(alphabet)}, []))
    library.add_special_tokens(sorted({*_TAG.findall(template), *_ROLES.values()}))
    return pipelines.wrap("stand-in", library, pipelines.usual_conventions(library, _ROLES))


def plain(text: str) -> str:
    """Without whitespace and empty thinking blocks, whose opening tag may be the prompt's."""
    return re.sub(r"<think></think>|(?:^|(?<=>))</think>", "", "".join(text.split()))


def outcome(chat: Chat, twin: str) -> tuple[str, str]:
    try:
        (text,), (spans,) = render_jinja_template(
            [chat.request.messages], chat.request.tools, None, twin, True, **_ROLES
        )
    except Exception:  # a template raises whatever it likes
        return "not comparable", ""
    if text != chat.text:
        return "not comparable", ""
    if chat.labels is None:
        return "not inferred", ""
    ours = chat.encoding.tokenizer.decode([label for label in chat.labels if label != IGNORED])
    theirs = "".join(text[start:stop] for start, stop in spans)
    return ("agree", "") if plain(ours) == plain(theirs) else ("differ", f"{ours!r}, TRL {theirs!r}")


def main(folder: Path) -> None:
    counts: dict[str, Counter[str]] = {name: Counter() for name in CHATS}
    by_template: dict[str, set[str]] = {}
    for twin in sorted(folder.glob("*_training.jinja")):
        stock = twin.with_name(twin.name.replace("_training", ""))
        # A few stock templates have marks of their own, which would leave nothing to infer.
        source = _MARK.sub(lambda mark: "endif" if mark[1] else "if true", stock.read_text(encoding="utf-8"))
        with running(stand_in(source), source) as template:
            framing = framing_of(template, Request([]))
            for name, request in CHATS.items():
                try:
                    result, detail = outcome(
                        apply_running(template, request, framing), twin.read_text("utf-8")
                    )
                except RefusalError:
                    result, detail = "not comparable", ""
                counts[name][result] += 1
                by_template.setdefault(stock.stem, set()).add(result)
                if result in ("differ", "not inferred"):
                    print(f"{stock.stem}, {name.lower()}: {result} {detail}", file=sys.stderr)

    columns = ("agree", "differ", "not inferred", "not comparable")
    print("| Chat | " + " | ".join(map(str.capitalize, columns)) + " |\n|---|--:|--:|--:|--:|")
    for name, count in [*counts.items(), ("All", sum(counts.values(), Counter[str]()))]:
        print(f"| {name} | " + " | ".join(str(count[column]) for column in columns) + " |")
    compared = [
        results - {"not comparable"} for results in by_template.values() if results != {"not comparable"}
    ]
    print(f"\n{compared.count({'agree'})} of {len(compared)} comparable templates agree on every chat.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
