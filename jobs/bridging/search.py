"""Finds the host's words near a guest word's mapped axes.

Comparing every pair in all axes would take most of a bridge's time. So candidates are sought in
the principal axes of the mapped words, and only they are scored in all. That misses the nearest
word for a tenth of all words, mostly rare ones, but a lexicon's held-out entries are translated
as well as by the full search.
"""

import numpy as np

from ..corpus.arrays import Floats, Ints, largest, mean_of_largest

PRINCIPAL_AXES = 128
HUB_NEIGHBORS = 10
HUB_PENALTY = 0.5

_QUERIES_AT_ONCE, _CELLS_AT_ONCE = 256, 128  # They stay in the processor's cache.
_RARE_WORDS = 3000


class Search:
    """Among `targets`, commonest first, for queries like those of `sample`. Rows have length 1.

    A hub is near very many queries, and would be everyone's translation. So a target's closeness is
    its cosine less a part of its hubness, the mean cosine with its nearest of the sample.
    """

    def __init__(self, targets: Floats, sample: Floats) -> None:
        self._axes = np.linalg.eigh(sample.T @ sample)[1][:, -PRINCIPAL_AXES:].copy()
        reduced = targets @ self._axes
        nearest = _nearest(reduced, sample @ self._axes, 2 * HUB_NEIGHBORS)
        rows = np.arange(len(nearest)).repeat(nearest.shape[1])
        cosines = dots(targets, rows, sample, nearest.ravel()).reshape(nearest.shape)
        hubness = mean_of_largest(cosines, HUB_NEIGHBORS)
        self._penalties = HUB_PENALTY * np.append(hubness, np.median(hubness[-_RARE_WORDS:]))
        # With one more axis, on which every query has -1, a product takes off the penalty.
        self._reduced = np.insert(reduced, 0, self._penalties[:-1], axis=1)

    def nearest(self, queries: Floats, count: int) -> Ints:
        """For each query, about the closest targets."""
        return _nearest(np.insert(queries @ self._axes, 0, -1, axis=1), self._reduced, count)

    def closeness(self, cosines: Floats, places: Ints) -> Floats:
        """From the cosines with some words. A place past the targets' is a rarer word's."""
        closeness: Floats = cosines - self._penalties.take(places, mode="clip")
        return closeness


def dots(first: Floats, rows: Ints, second: Floats, columns: Ints) -> Floats:
    """Some cells of `first @ second.T`."""
    runs = (slice(n, n + _CELLS_AT_ONCE) for n in range(0, len(rows), _CELLS_AT_ONCE))
    return np.concatenate([np.vecdot(first[rows[run]], second[columns[run]]) for run in runs])


def _nearest(queries: Floats, targets: Floats, count: int) -> Ints:
    runs = np.split(queries, range(_QUERIES_AT_ONCE, len(queries), _QUERIES_AT_ONCE))
    return np.vstack([largest(some @ targets.T, count) for some in runs])
