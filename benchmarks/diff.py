"""`diff` beside the loading of its two tokenizers: `python -m benchmarks.diff`.

Each pair is made from `o200k_base`, with 200,000 entries a side, and is loaded from files anew in each round.
"""

import json
import random
import tempfile
from pathlib import Path

import tokenprism
from benchmarks.core import seconds
from tokenprism.cli.outputs import new_folder
from tokenprism.features.build import saving
from tokenprism.features.vocabulary.view.changes import diff_view

ROUNDS = 3


def _write(files: dict[str, bytes], folder: Path) -> None:
    with new_folder(folder) as save:
        save(files)


def write_all(root: Path) -> None:
    source = tokenprism.load("o200k_base")
    files = saving.folder_files(source)
    _write(files, root / "folder")

    pipeline = json.loads(files["tokenizer.json"])
    model, draw = pipeline["model"], random.Random(0)
    size = max(token["id"] for token in pipeline["added_tokens"]) + 1
    words = [
        pipeline["added_tokens"][0] | {"id": size + n, "content": f"word{n}", "special": False}
        for n in range(100)
    ]
    extended = pipeline | {"added_tokens": pipeline["added_tokens"] + words}
    _write(files | {"tokenizer.json": json.dumps(extended).encode()}, root / "extended")

    special = {token["content"] for token in pipeline["added_tokens"]}
    plain = {piece: token_id for piece, token_id in model["vocab"].items() if piece not in special}
    model["vocab"] |= dict(zip(plain, draw.sample(list(plain.values()), len(plain)), strict=True))
    draw.shuffle(model["merges"])
    _write(files | {"tokenizer.json": json.dumps(pipeline).encode()}, root / "renumbered")

    ranks = source.files()["tokenizer.tiktoken"]
    (root / "ranks.tiktoken").write_bytes(ranks)
    tokens = [line.split()[0] for line in ranks.splitlines()]
    draw.shuffle(tokens)
    lines = (b"%s %d\n" % (token, rank) for rank, token in enumerate(tokens))
    (root / "renumbered.tiktoken").write_bytes(b"".join(lines))


def measure(name: str, old: Path, new: Path) -> None:
    loaded: list[tokenprism.Tokenizer] = []
    loading, comparing = [], []
    for _round in range(ROUNDS):
        loaded.clear()
        loading.append(seconds(lambda: loaded.extend(map(tokenprism.load, (old, new)))))
        comparing.append(seconds(lambda: tokenprism.diff(loaded[0], loaded[1])))
    found = tokenprism.diff(loaded[0], loaded[1])
    changed = len(found.added) + len(found.removed) + len(found.moved)
    print(
        f"| {name} | {changed:,} | {min(loading):.2f} s | {min(comparing):.2f} s "
        f"| {min(comparing) / min(loading):.2f} | 2 | {len(diff_view(found)) / 1000:.0f} kB |"
    )


def main() -> None:
    print("| Pair | Entries changed | Loading both | `diff` | Ratio | Target | View |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        write_all(root)
        measure("`tokenizer.json`, 100 words added", root / "folder", root / "extended")
        measure("`tokenizer.json`, all renumbered", root / "folder", root / "renumbered")
        measure("Rank files, all renumbered", root / "ranks.tiktoken", root / "renumbered.tiktoken")
        measure("A rank file and its conversion", root / "ranks.tiktoken", root / "folder")


if __name__ == "__main__":
    main()
