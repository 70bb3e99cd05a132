"""Arithmetic on profiles."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.arrays import numbered
from ssa_core.store.values import Profile


def unit(profile: Profile, gamma: float = 1.0) -> Profile:
    """The profile raised to γ and scaled to length 1: the dot product of two is then Eq. 17."""
    weights = profile.weights.astype(np.float64)
    if gamma != 1:
        weights **= gamma
    weights /= math.sqrt(weights.dot(weights)) or 1
    return Profile(profile.concepts, weights)


def unit_vector(vector: NDArray[np.floating]) -> NDArray[np.floating]:
    """A dense vector with length 1, unless it is all zeros."""
    return vector / (math.sqrt(vector.dot(vector)) or 1)


def dot(a: Profile, b: Profile) -> float:
    """The dot product."""
    if len(a.concepts) > len(b.concepts):
        a, b = b, a
    places = b.concepts.searchsorted(a.concepts)
    (shared,) = (b.concepts.take(places, mode="clip") == a.concepts).nonzero()
    weights = a.weights.take(shared), b.weights.take(places.take(shared))
    return float(np.add.reduce(np.multiply(*weights, dtype=np.float64)))


def dots(rows: Sequence[Profile], columns: Sequence[Profile]) -> NDArray[np.float64]:
    """The dot product of every row with every column."""
    from scipy.sparse import csr_array  # Slow to import, and word pairs do without it.

    if not rows or not columns:
        return np.zeros((len(rows), len(columns)))
    profiles = [*rows, *columns]
    _, concepts = numbered(np.concatenate([p.concepts for p in profiles]))
    matrix = csr_array(
        (
            np.concatenate([p.weights for p in profiles]),
            concepts,
            np.cumsum([0, *(len(p.concepts) for p in profiles)]),
        ),
        shape=(len(profiles), concepts.max(initial=0) + 1),
    )
    products: NDArray[np.float64] = (matrix[: len(rows)] @ matrix[len(rows) :].T).toarray()
    return products


def total(profiles: Sequence[Profile]) -> Profile:
    """The sum of profiles."""
    concepts, places = numbered(np.concatenate([p.concepts for p in profiles]))
    sums = np.bincount(places, np.concatenate([p.weights for p in profiles]))
    return Profile(concepts.astype(np.uint32), sums.astype(np.float64))
