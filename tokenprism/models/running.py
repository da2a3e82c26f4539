"""What running any model takes."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tokenprism.errors import TokenprismError, library_failure
from tokenprism.i18n import N_
from tokenprism.tokenizers.tokenizer import Tokenizer

Floats = NDArray[np.float32]

_FAILED = N_("{name} could not run on this input ({reason}). Try other IDs, or another model.")


class Runner:
    """A transformers model with its own tokenizer."""

    def __init__(self, name: str, model: Any, tokenizer: Tokenizer) -> None:
        self.name, self.model, self.tokenizer = name, model, tokenizer
        # One run at a time uses every core already, and bounds the memory.
        self._lock = threading.Lock()

    @contextmanager
    def _running(self) -> Iterator[None]:
        import torch

        with self._lock, torch.inference_mode(), library_failure(_FAILED, name=self.name):
            yield

    def _check_range(self, ids: Sequence[int]) -> None:
        size = self.model.get_input_embeddings().num_embeddings
        for number in (min(ids), max(ids)):
            if not 0 <= number < size:
                template = N_(
                    "ID {id} is out of range: {name} has IDs 0 to {last}. Use the model's own tokenizer."
                )
                raise TokenprismError(template, id=int(number), name=self.name, last=size - 1)
