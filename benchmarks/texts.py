"""Texts of any length, made from the built-in corpus."""

import random

from tokenprism.text.corpus import built_in


def prose(language: str, length: int) -> str:
    """Paragraphs of five sentences, drawn with a fixed seed."""
    pool, draw, paragraphs = built_in()[language], random.Random(0), []
    space = "" if language.startswith("zh") else " "
    size = 0
    while size < length:
        paragraphs.append(space.join(draw.sample(pool, 5)))
        size += len(paragraphs[-1]) + 1
    return "\n".join(paragraphs)[:length]
