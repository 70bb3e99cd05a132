"""Fits the regressions of the linker and of tags."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ssa_core.linking.weights import logistic, softmax
from ssa_core.store.values import SparseRows

from ..corpus.arrays import Floats

RIDGE = 3.0  # It draws each weight toward its default, so that a few examples change little.
_MOST_STEPS = 20


def newton(
    features: Floats, is_right: NDArray[Any], defaults: Floats, rows: SparseRows | None = None
) -> Floats:
    """A logistic regression; or a conditional logit, if one item in each of the `rows` is right."""
    weights, ridge = defaults, RIDGE * np.eye(len(defaults))
    for _ in range(_MOST_STEPS):
        probabilities = softmax(rows, features @ weights) if rows else logistic(features @ weights)
        weighted = features * probabilities[:, None]
        means = np.add.reduceat(weighted, rows.ends[:-1]) if rows else weighted
        gradient = (is_right - probabilities) @ features - RIDGE * (weights - defaults)
        step = np.linalg.solve(weighted.T @ features - means.T @ means + ridge, gradient)
        # Far from the optimum, a whole step would overshoot.
        weights = weights + step / max(1, np.abs(features @ step).max(initial=0) / 6)
        if np.abs(step).max() < 0.01:
            break
    return weights
