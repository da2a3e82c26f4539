"""`encode --json` on 1,000,000 Chinese characters, beside plain `encode`.

`python -m benchmarks.encode_json`
"""

import tempfile
from itertools import cycle, islice
from pathlib import Path

from benchmarks.processes import measured
from tokenprism.text.corpus import built_in


def main() -> None:
    print("| Tokenizer | Plain | `--json` | Time, at most 5 | Memory, at most 2 |\n|---|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "text.txt"
        file.write_text("".join(islice(cycle("\n".join(built_in()["zh-Hans"])), 1_000_000)), encoding="utf-8")
        for name in ("gpt2", "bert-base-chinese", "o200k_base"):
            plain, ours = (
                measured("tokenprism", "encode", "-t", name, "-f", file, *more) for more in ([], ["--json"])
            )
            ratios = f"{ours.seconds / plain.seconds:.2f} | {ours.megabytes / plain.megabytes:.2f}"
            print(f"| {name} | {plain} | {ours} | {ratios} |", flush=True)


if __name__ == "__main__":
    main()
