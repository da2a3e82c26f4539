"""Words and their labels as transformers gives them: the program, and what it prints."""

from collections.abc import Mapping
from typing import Any

from tokenprism.features.batch import printing
from tokenprism.features.batch.batching import Batch
from tokenprism.features.batch.split_words import SplitWords
from tokenprism.features.batch.word_encoding import needs_prefix_space, with_spaces
from tokenprism.features.batch.word_labels import TokenLabels
from tokenprism.tokenizers.auto_tokenizer import agrees_on_words

_FIRST_SUBWORD = """
labels = []
for row, sentence in enumerate({sentences}):
    labels.append([])
    for word, run in groupby(word_ids[row]):
        count, tag = len(list(run)), None if word is None else tags[sentence][word]
        names = [tag] + [None] * (count - 1)"""
_ALL_SUBWORDS = """\
        if count > 1:
            first, middle, last = spread.get(tag, [tag] * 3)
            names = [first] + [middle] * (count - 2) + [last]"""
_IDS = "        labels[row] += [-100 if name is None else {label} for name in names]"
_PRINT = 'print("{}", *{}, sep="\\n")'


def printed(made: Batch, labels: TokenLabels | None) -> str:
    shown: dict[str, list[Any]] = {
        "input_ids": made.input_ids,
        "attention_mask": made.attention_mask,
        "word_ids": [made.word_ids(row) for row in range(len(made.input_ids))],
        **({"labels": labels.ids} if labels else {}),
    }
    return "\n".join(line for name, rows in shown.items() for line in [name, *map(str, rows)])


def code(made: Batch, given: SplitWords, labels: TokenLabels | None, options: Mapping[str, Any]) -> str:
    """`options` are those that `made` was made with."""
    tokenizer, words, options = made.tokenizer, given.words, dict(options)
    spaced = options.pop("add_prefix_space", True) and needs_prefix_space(tokenizer)
    fed = [with_spaces(tokenizer, sentence) for sentence in words] if spaced else words
    if agrees_on_words(tokenizer, words, fed, add_prefix_space=spaced):
        setup = printing.from_auto(tokenizer.conventions, add_prefix_space=spaced)
    else:
        setup, words = printing.from_pipeline(tokenizer), fed
    lines = printing.call_lines(setup, {"words": words}, options, None)
    lines.append("word_ids = [batch.word_ids(row) for row in range(len(batch.input_ids))]")
    if labels:
        lines[0] = f"from itertools import groupby\n{lines[0]}"
        lines += ["", *printing.list_lines("tags", given.labels)]
        lines += [] if labels.are_numbers else [f"label2id = {labels.label2id!r}"]
        lines += [f"spread = {labels.spread!r}"] * labels.all_subwords
        overflows = options.get("return_overflowing_tokens")
        sentences = "batch.overflow_to_sample_mapping" if overflows else "range(len(words))"
        lines += [
            _FIRST_SUBWORD.format(sentences=sentences),
            *([_ALL_SUBWORDS] if labels.all_subwords else []),
        ]
        lines.append(_IDS.format(label="name" if labels.are_numbers else "label2id[name]"))
    shown = ["batch.input_ids", "batch.attention_mask", "word_ids", *(["labels"] if labels else [])]
    prints = (_PRINT.format(name.removeprefix("batch."), name) for name in shown)
    return "\n".join([*lines, "", *prints])
