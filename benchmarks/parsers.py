"""Does any input stall a parser? `python -m benchmarks.parsers [NAME ...]`.

Each parser gets long runs of its own syntax, in seeded random patterns. Its time for 100,000 characters is
set against its time for 10,000: near 10 is linear, and near 100 quadratic.
"""

import contextlib
import io
import json
import random
import sys
import timeit
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from benchmarks.visitors import print_row
from tokenprism import TokenprismError, check, load
from tokenprism.courses.reading import read_course
from tokenprism.features.batch.split_words import read_words
from tokenprism.features.chat.reading import read_request
from tokenprism.features.pages import RECORDS
from tokenprism.files.table import open_table
from tokenprism.tokenizers.pasted import decode_pasted
from tokenprism.view.tokens import decoded_view

Parser = Callable[[str], object]
SHORT, LONG, PATTERNS = 10_000, 100_000, 150
_COMMON = [*" \n\t,:\"'\\[]{}()=-1a爱\u0301\u200d🇨"]


def _decode(text: str) -> object:
    return decoded_view(decode_pasted(_GPT2, text))


def _links(text: str) -> object:
    return [record.read_link(dict.fromkeys(record.parameters(), text)) for record in RECORDS.values()]


def _table(name: str, text: str) -> object:
    return list(open_table(io.BytesIO(text.encode()), name).rows())


def _answer(text: str) -> object:
    return check(_CHAT, [{"instruction": "Hi", "output": text}], 512)


_GPT2, _CHAT = load("gpt2"), load("HuggingFaceTB/SmolLM2-135M-Instruct")
PARSERS: dict[str, tuple[Parser, Sequence[str]]] = {
    "Pasted IDs": (_decode, ["ids=", "tensor(", "->", "Ġ", "Ìģ", "136,223,", "<0x41>", "\x1b[", "|", "."]),
    "Links": (_links, ["own:", "/", "@", "https://", json.dumps({"role": "user"}), "."]),
    "Requests": (read_request, ['{"role":"user","content":', "messages=", "True", "#", "```", "dict("]),
    "Courses": (
        lambda text: read_course(f"# Title\n## Lesson\n{text}"),
        ["#", "> ", "[!find]", "![](/?text=", "{{", "}}", "*", "`", "|", "---", "<", "\n\n", "{#"],
    ),
    "Words and labels": (lambda text: read_words(text, 64), ["/", "B-X", "O", '"tokens"', "\n\n"]),
    "CSV": (partial(_table, "a.csv"), [";", "\r", "text", "|"]),
    "JSON": (partial(_table, "a.json"), ['{"text":', '"a"', "null"]),
    "A row of a data set": (_answer, ["<|im_end|>", "<|im_start|>", "assistant\n", "<think>", "<|"]),
}


def patterns(syntax: Sequence[str]) -> Iterator[tuple[str, str, str]]:
    """A start, a unit to repeat, and an end."""
    parts, draw = [*_COMMON, *syntax], random.Random(0)
    yield from (("a", part, "") for part in parts)
    for _ in range(PATTERNS):
        start, unit, end = ("".join(draw.choices(parts, k=draw.randint(least, 3))) for least in (0, 1, 0))
        yield start, unit, end


def seconds(parser: Parser, pattern: tuple[str, str, str], length: int, repeats: int = 1) -> float:
    start, unit, end = pattern
    text = start + unit * (length // len(unit)) + end

    def parse() -> None:
        with contextlib.suppress(TokenprismError):
            parser(text)

    return min(timeit.repeat(parse, repeat=repeats, number=1))


def main() -> None:
    print("| Parser | Slowest unit | 100,000 characters | Against 10,000 |\n|---|---|--:|--:|")
    for name in sys.argv[1:] or PARSERS:
        parser, syntax = PARSERS[name]
        slowest = max(patterns(syntax), key=lambda pattern: seconds(parser, pattern, LONG))
        short, long = (seconds(parser, slowest, length, 3) for length in (SHORT, LONG))
        print_row(name, f"`{slowest[1]!a}`", f"{long:.2f} s", f"{long / short:.1f}")


if __name__ == "__main__":
    main()
