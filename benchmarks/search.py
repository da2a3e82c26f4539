"""A search of XLM-R's vocabulary, beside pandas' `str.contains`: `python -m benchmarks.search`."""

from functools import partial

import pandas as pd

import tokenprism
from benchmarks.core import ratio, seconds
from tokenprism.features.vocabulary.index import index_of


def main() -> None:
    index = index_of(tokenprism.load("xlm-roberta-base"))
    strings = pd.Series(index.texts)
    print("| Query | Matches | Against `str.contains` | Target |\n|---|--:|--:|--:|")
    for query in ("a", "tion", "你好", "▁the", "2024"):
        ours, theirs = partial(index.search, query), partial(strings.str.contains, query, regex=False)
        times = ratio(partial(seconds, ours), partial(seconds, theirs), rounds=20)
        print(f"| {query} | {len(ours()):,} | {times:.2f} | 1 |")


if __name__ == "__main__":
    main()
