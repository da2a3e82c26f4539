"""Loading a 5 GB GGUF file, beside its tokenizer.json: `python -m benchmarks.gguf_load NAME ...`.

Each NAME is a byte-level BPE. The target is at most twice the time.
"""

import os
import sys
import tempfile
import timeit
from functools import partial
from importlib import import_module
from pathlib import Path

import tokenprism


def main() -> None:
    converted = import_module("tests.support.ggufs").converted
    print("| Vocabulary | tokenizer.json | GGUF | Ratio |\n|---|--:|--:|--:|")
    for name in sys.argv[1:] or ["smollm2-instruct"]:
        with tempfile.TemporaryDirectory() as folder:
            tokenizer = tokenprism.load(name)
            (Path(folder) / "tokenizer.json").write_bytes(tokenizer.files()["tokenizer.json"])
            os.truncate(served := converted(tokenizer, Path(folder) / "model.gguf", "qwen2"), 5 * 10**9)
            plain, ours = (
                min(timeit.repeat(partial(tokenprism.load, path), number=1)) for path in (folder, served)
            )
        print(f"| {tokenizer.vocab_size:,} | {plain:.2f} s | {ours:.2f} s | {ours / plain:.2f} |")


if __name__ == "__main__":
    main()
