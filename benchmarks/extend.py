"""`tokenprism extend` on 50 MB of Chinese, beside the library's trainer.

`python -m benchmarks.extend [SEED_FILE]`

The corpus is the seed's words, each drawn at random: half the time one that followed the last in the seed. By
default the seed is the built-in sentences. The targets are 3 times the time, and 2 GB.
"""

import random
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import measured

MEGABYTES, ENTRIES = 50, 20_000


def from_nothing(file: str) -> None:
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    library = Tokenizer(models.BPE())
    library.pre_tokenizer, alphabet = pre_tokenizers.ByteLevel(False), pre_tokenizers.ByteLevel.alphabet()
    library.train(
        [file], trainers.BpeTrainer(vocab_size=256 + ENTRIES, initial_alphabet=alphabet, show_progress=False)
    )


def write(file: Path, seed: str | None) -> None:
    import tokenprism
    from tokenprism.text.corpus import built_in

    text = Path(seed).read_text(encoding="utf-8") if seed else "".join(built_in()["zh-Hans"])
    words, draw, at = tokenprism.load("word").encode(text[:1_000_000]).pieces, random.Random(0), 0
    with file.open("wb") as out:
        while out.tell() < MEGABYTES * 1e6:
            line = [
                words[at := (at + 1) % len(words) if draw.random() < 0.5 else draw.randrange(len(words))]
                for _ in range(60)
            ]
            out.write("".join([*line, "\n"]).encode())


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write(file := Path(folder) / "corpus.txt", next(iter(sys.argv[1:]), None))
        ours = measured(
            "tokenprism",
            "extend",
            "-t",
            "smollm2-instruct",
            "-f",
            file,
            "--size",
            str(ENTRIES),
            "-o",
            Path(folder) / "out",
        )
        plain = measured("benchmarks.extend", "--from-nothing", file)
    print(f"`extend`: {ours}. The trainer from nothing: {plain}. Ratio: {ours.seconds / plain.seconds:.2f}.")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--from-nothing"]:
        from_nothing(sys.argv[2])
    else:
        main()
