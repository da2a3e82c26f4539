"""The keys and values of earlier prompts, so that only what follows them is run next time."""

from collections.abc import Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from tokenprism.text.sequences import common_start


class PromptCache:
    """One caller's key to its last prompt. What a model keeps under it goes when it does."""


class _Past(NamedTuple):
    ids: list[int]
    cache: Any
    """transformers' `Cache`."""
    size: int


class Pasts:
    """What one model keeps for its callers. Use it under the model's lock."""

    def __init__(self, most_bytes: float) -> None:
        self._most_bytes = most_bytes
        self._kept: WeakKeyDictionary[PromptCache, _Past] = WeakKeyDictionary()

    def take(self, key: PromptCache, ids: Sequence[int]) -> tuple[int, Any]:
        """How many of `ids` need no run, and their keys and values. None stay here, should the run fail."""
        past = self._kept.pop(key, None)
        shared = common_start(past.ids, ids) if past else 0
        if past is None or not shared:
            return 0, None
        if shared < len(past.ids):
            # A sliding window has forgotten what it would have to go back to.
            if any(past.cache.is_sliding):
                return 0, None
            past.cache.crop(shared - len(past.ids))
        return shared, past.cache

    def keep(self, key: PromptCache, ids: Sequence[int], cache: Any) -> None:
        """The oldest make room."""
        from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

        # Other layers, such as recurrent ones, hold a state that cannot go back.
        kinds = {type(layer) for layer in getattr(cache, "layers", [None])}
        if kinds <= {DynamicLayer, DynamicSlidingWindowLayer}:
            filled = [layer for layer in cache.layers if layer.keys is not None]
            size = sum(layer.keys.nbytes + layer.values.nbytes for layer in filled)
            if size <= self._most_bytes:
                self._kept[key] = _Past(list(ids), cache, size)
        for oldest in list(self._kept):
            if sum(past.size for past in self._kept.values()) > self._most_bytes:
                del self._kept[oldest]
