"""`encode` beside the bare libraries, and how alignment grows: `python -m benchmarks.core`."""

import time
from collections.abc import Callable
from functools import partial

import tiktoken
import tokenizers

import tokenprism
from benchmarks.texts import prose
from tokenprism.tokenizers.catalog import CATALOG

NAMES = ("gpt2", "bert-base-multilingual-cased", "xlm-roberta-base", "cl100k_base")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def ratio(measure: Callable[[], float], baseline: Callable[[], float], rounds: int = 5) -> float:
    """Best against best, taken in turns so that both meet the same load."""
    times = [(measure(), baseline()) for _round in range(rounds)]
    return min(first for first, _ in times) / min(second for _, second in times)


def bare(name: str) -> Callable[[str], list[int]]:
    if CATALOG[name].source == "tiktoken":
        return tiktoken.get_encoding(name).encode
    library = tokenizers.Tokenizer.from_pretrained(CATALOG[name].repo)
    return lambda text: library.encode(text).ids


def aligning(tokenizer: tokenprism.Tokenizer, text: str) -> float:
    encoding = tokenizer.encode(text)
    return seconds(lambda: encoding.spans)


def main() -> None:
    english, chinese = prose("en", 200_000), prose("zh-Hans", 200_000)
    unbroken = "".join((english[:130_000] + chinese).split())[:200_000]
    unbroken = "".join(unbroken[start::10] for start in range(10))  # evenly mixed, so a tenth is typical
    print("| Tokenizer | `encode`: English | Chinese | Ten times the text: English | Chinese | No spaces |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in NAMES:
        tokenizer = tokenprism.load(name)
        library = bare(name)
        ratios = [
            ratio(partial(seconds, partial(tokenizer.encode, text)), partial(seconds, partial(library, text)))
            for text in (english[:100_000], chinese[:100_000])
        ]
        ratios += [
            ratio(partial(aligning, tokenizer, text), partial(aligning, tokenizer, text[:20_000]))
            for text in (english, chinese, unbroken)
        ]
        print(f"| {name} |", " | ".join(f"{value:.2f}" for value in ratios), "|", flush=True)


if __name__ == "__main__":
    main()
