"""A model's logits for one position, read as probabilities."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tokenprism.errors import TokenprismError
from tokenprism.i18n import N_
from tokenprism.models.running import Floats
from tokenprism.tokenizers.tokenizer import Tokenizer


@dataclass(frozen=True)
class NextToken:
    id: int
    piece: str
    """Empty for a spare row of the output layer, which stands for no token."""
    logit: float
    probability: float


@dataclass(frozen=True, eq=False)
class Distribution:
    tokenizer: Tokenizer
    vocabulary: Mapping[int, bytes]
    logits: Floats
    """One for each row of the output layer, which may be wider than the vocabulary."""

    def probabilities(self, temperature: float = 1.0) -> NDArray[np.float64]:
        if not temperature > 0:
            raise TokenprismError(N_("The temperature divides the logits, so it must be above 0."))
        weights: NDArray[np.float64] = np.exp((self.logits.astype(float) - self.logits.max()) / temperature)
        weights /= weights.sum()
        return weights

    def among(self, ids: Sequence[int]) -> "Distribution":
        """With every other token ruled out."""
        logits = np.full_like(self.logits, -np.inf)
        logits[list(ids)] = self.logits[list(ids)]
        return Distribution(self.tokenizer, self.vocabulary, logits)

    def top(self, count: int, temperature: float = 1.0) -> list[NextToken]:
        """The likeliest first."""
        check_top(count)
        count = min(count, int(np.isfinite(self.logits).sum()))
        best = np.sort(np.argpartition(-self.logits, count - 1)[:count])
        probabilities = self.probabilities(temperature)
        return [
            NextToken(
                token_id,
                self.tokenizer.piece(token_id) if token_id in self.vocabulary else "",
                float(self.logits[token_id]),
                float(probabilities[token_id]),
            )
            for token_id in best[np.argsort(-self.logits[best], kind="stable")].tolist()
        ]


def check_top(count: int) -> None:
    if count < 0:
        raise TokenprismError(N_("top is {count}, and must be 0 or more."), count=count)
