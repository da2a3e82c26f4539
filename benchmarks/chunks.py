"""`chunks` on a million characters, beside one `encode`: `python -m benchmarks.chunks`."""

import random
import timeit
from functools import partial

import tokenprism
from tokenprism.text.corpus import built_in


def main() -> None:
    print("| Tokenizer | Language | `encode` | `chunks` | Ratio |\n|---|---|--:|--:|--:|")
    for name in ("bert-base-multilingual-cased", "gpt2", "xlm-roberta-base"):
        for code in ("en", "zh-Hans", "hi"):
            draw, tokenizer = random.Random(0), tokenprism.load(name)
            paragraphs = (
                " ".join(draw.choices(built_in()[code], k=draw.randint(1, 9))) for _each in range(9_000)
            )
            text = "\n\n".join(paragraphs)[:1_000_000]
            jobs = (partial(tokenizer.encode, text), partial(tokenprism.chunks, tokenizer, text, 256))
            plain, ours = (timeit.timeit(job, number=1) for job in jobs)
            print(f"| {name} | {code} | {plain:.2f} s | {ours:.2f} s | {ours / plain:.1f} |", flush=True)


if __name__ == "__main__":
    main()
