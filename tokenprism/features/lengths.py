"""Many texts' lengths under several tokenizers, for Compare and Languages."""

from collections.abc import Callable, Mapping
from functools import partial

from tokenprism.features.result import Resources
from tokenprism.tokenizers.counting import Lengths, measure

Progress = Callable[[float, str], object]
"""Hears the share that is done, and the name of the tokenizer at work."""


def measure_all(
    resources: Resources, slot: str, source: object, groups: Mapping[str, list[str]], progress: Progress
) -> dict[str, dict[str, Lengths]]:
    """By tokenizer and group. A finished tokenizer outlasts an interruption."""
    done: dict[str, dict[str, Lengths]] = resources.keep(slot, source, dict, lasting=True)
    wanted = [name for name in resources.tokenizers if name not in done]

    def count(step: int, name: str) -> dict[str, Lengths]:
        lengths: dict[str, Lengths] = {}

        def report(size: int, rows: int) -> None:
            progress((step + (len(lengths) + rows / size) / len(groups)) / len(wanted), name)

        for group, texts in groups.items():
            lengths[group] = measure(resources.tokenizers[name], texts, partial(report, len(texts)))
        return lengths

    for step, name in enumerate(wanted):
        size = sum(len(text) for texts in groups.values() for text in texts)
        inputs = (source, resources.tokenizers[name])
        done[name] = resources.remember(f"{slot} of one", inputs, partial(count, step, name), size)
    return {name: done[name] for name in resources.tokenizers}
