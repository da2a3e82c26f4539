"""Mend the known ways in which the `tokenizers` library's offsets miss a token's true place."""

from collections.abc import Callable
from functools import cache
from itertools import chain

import numpy as np
import tokenizers

from tokenprism.text.alignment import Places
from tokenprism.text.segments import code_points


def as_places(offsets: list[tuple[int, int]]) -> Places:
    flat = np.fromiter(chain.from_iterable(offsets), dtype=np.int64, count=2 * len(offsets))
    return Places(flat[::2], flat[1::2])


def undo_shift(text: str, ids: list[int], places: Places, bare: tokenizers.Tokenizer) -> Places:
    """Mend offsets after characters that a precompiled normalizer deletes from the start of its input.

    It forgets to count them, and its input starts again after each added token. The text without
    those characters gives the same tokens with the right offsets.
    """
    is_deleted = cache(lambda character: not bare.normalizer.normalize_str(character))
    keep = np.ones(len(text), dtype=bool)
    for offset in [0, *places.ends[np.isin(ids, list(bare.get_added_tokens_decoder()))].tolist()]:
        while offset < len(text) and is_deleted(text[offset]):
            keep[offset] = False
            offset += 1
    if keep.all():
        return places
    again = bare.encode(code_points(text)[keep].tobytes().decode("utf-32-le"))
    if again.ids != ids:
        return places
    original = np.flatnonzero(keep)
    starts, ends = as_places(again.offsets)
    return Places(original[starts], original[ends - 1] + 1)


def place_space_markers(
    text: str, ids: list[int], places: Places, bytes_of: Callable[[int], bytes]
) -> Places:
    """Give a leading `▁` the space that it stands for, and no text where none was typed.

    The library gives that space to no token, and lets a lone `▁` claim the character after it.
    """
    if not ids:
        return places
    starts, ends = places
    tokens, distinct = np.array(ids), set(ids)
    marked = np.isin(tokens, [token_id for token_id in distinct if bytes_of(token_id).startswith(b" ")])
    lone = np.isin(tokens, [token_id for token_id in distinct if bytes_of(token_id) == b" "])

    ends = np.where(lone & (starts == np.append(starts[1:], -1)), starts, ends)
    is_space = np.append(code_points(text) == ord(" "), False)
    free = starts > np.concatenate(([0], np.maximum.accumulate(ends)[:-1]))
    has_own_space = is_space[starts] & (starts < ends)
    return Places(starts - (marked & free & is_space[starts - 1] & ~has_own_space), ends)
