"""Puts the raw scores of all lengths on one scale, by those of random pairs from the model's dump.

A score is raw^γ, where γ depends on the pair's length: one random pair in ten then scores above
`ONE_IN_TEN`, whether it is of words, of names, of sentences or of documents.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

ONE_IN_TEN = 0.2
LENGTHS = 1, 4, 8, 16, 32, 64, 256  # of the random pairs. A name is as long as a word.
SHARES = 0.25, 0.5, 0.75, 0.9, 0.95, 0.99, 0.999  # of those pairs, for each quantile that it keeps

# For a model that has none of its own: those of `enwiki-large` without training.
DEFAULT_SCORES = (
    (0.003, 0.019, 0.053, 0.109, 0.159, 0.285, 0.467),
    (0.022, 0.045, 0.087, 0.167, 0.237, 0.341, 0.448),
    (0.049, 0.075, 0.116, 0.171, 0.207, 0.280, 0.379),
    (0.075, 0.102, 0.138, 0.178, 0.205, 0.262, 0.342),
    (0.092, 0.115, 0.144, 0.175, 0.197, 0.247, 0.309),
    (0.052, 0.087, 0.136, 0.186, 0.227, 0.330, 0.502),
    (0.077, 0.115, 0.162, 0.222, 0.254, 0.377, 0.530),
)

# In a wiki on one subject, many random pairs are truly related. So γ has bounds.
_LEAST_POWER, _MOST_POWER = 0.5, 2


class Scale:
    """`random_scores` has a row for each of `LENGTHS`, and a column for each of `SHARES`."""

    def __init__(self, random_scores: Sequence[Sequence[float]]) -> None:
        self._quantiles = np.array(random_scores or DEFAULT_SCORES)
        tenths = self._quantiles[:, SHARES.index(0.9)].clip(1e-6, 1 - 1e-6)
        self._powers = np.clip(math.log(ONE_IN_TEN) / np.log(tenths), _LEAST_POWER, _MOST_POWER)
        self.word_power: float = self._powers.item(0)

    def powers(self, lengths: Any) -> Any:
        """γ for pairs so long."""
        return np.interp(lengths, LENGTHS, self._powers)

    def percentile(self, score: float, length: float) -> float:
        """Of random pairs so long, the percentage that score lower."""
        raw = score ** (1 / self.powers(length))
        quantiles = [np.interp(length, LENGTHS, column) for column in self._quantiles.T]
        return float(100 * np.interp(raw, [0, *quantiles, 1], [0, *SHARES, 1]))
