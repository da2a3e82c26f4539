"""`tokenprism count` on 50 MB, beside a loop and the bare batch encoder: `python -m benchmarks.count`.

Each is a whole process, start-up included.
"""

import json
import random
import sys
import tempfile
from itertools import islice
from pathlib import Path

from benchmarks.processes import measured

REPO = "openai-community/gpt2"
MEGABYTES = 50


def loop(file: Path) -> int:
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(REPO)
    with file.open(encoding="utf-8") as lines:
        return sum(len(tokenizer.encode(line.rstrip("\n"), add_special_tokens=False)) for line in lines)


def bare(file: Path) -> int:
    from tokenizers import Tokenizer

    tokenizer, tokens = Tokenizer.from_pretrained(REPO), 0
    with file.open(encoding="utf-8") as lines:
        while batch := [line.rstrip("\n") for line in islice(lines, 2_000)]:
            tokens += sum(map(len, tokenizer.encode_batch_fast(batch, add_special_tokens=False)))
    return tokens


def write(file: Path, megabytes: int) -> None:
    from tokenprism.text.corpus import built_in

    draw, pool = random.Random(0), built_in()["en"] * 3 + built_in()["zh-Hans"]
    with file.open("wb") as out:
        while out.tell() < megabytes * 1e6:
            out.write(f"{draw.choice(pool)} {draw.randrange(10**6)}\n".encode())


def run(module: str, *arguments: str | Path) -> tuple[float, float, int]:
    """Seconds, peak memory in MB, and the count."""
    seconds, megabytes, printed = measured(module, *arguments)
    return seconds, megabytes, json.loads(printed)["tokens"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        file, tenth = Path(folder) / "texts.txt", Path(folder) / "tenth.txt"
        write(file, MEGABYTES)
        write(tenth, MEGABYTES // 10)
        ours = ("tokenprism", "count", "-t", "gpt2", "--json", "--format", "text", "--file")
        small, (seconds, memory, tokens) = run(*ours, tenth), run(*ours, file)
        print("| Way | Seconds | Against `count` | Peak memory | Tokens |\n|---|--:|--:|--:|--:|")
        print(f"| `count`, a tenth of the file | {small[0]:.1f} | | {small[1]:.0f} MB | {small[2]:,} |")
        print(f"| `count` | {seconds:.1f} | 1.00 | {memory:.0f} MB | {tokens:,} |", flush=True)
        other, memory, tokens = run("tokenprism", "count", "-t", "gpt2", "--json", file)
        print(f"| as one text | {other:.1f} | {other / seconds:.2f} | {memory:.0f} MB | {tokens:,} |")
        for label, way in (("bare `encode_batch_fast`", "bare"), ("a loop over `AutoTokenizer`", "loop")):
            other, memory, tokens = run("benchmarks.count", way, file)
            print(
                f"| {label} | {other:.1f} | {other / seconds:.2f} | {memory:.0f} MB | {tokens:,} |",
                flush=True,
            )


if __name__ == "__main__":
    if len(sys.argv) == 3:
        print(json.dumps({"tokens": {"loop": loop, "bare": bare}[sys.argv[1]](Path(sys.argv[2]))}))
    else:
        main()
