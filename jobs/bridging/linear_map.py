"""Fits a linear map from a guest's topic and usage axes to its host's."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ssa_core.store.reader import Store
from ssa_core.store.rows import batched
from ssa_core.store.values import Word

from ..corpus.arrays import Floats, unit_rows

USAGE_WEIGHT = 0.7
RIDGE = 0.1

BATCH = 1024  # words, whose dense vectors fit in memory


def axes_of(store: Store, words: Sequence[Word]) -> Floats:
    """Topic and usage side by side, with length 1."""
    parts = []
    for rows in map(store.vector_rows, batched(words, BATCH)):
        topic, usage = (unit_rows(axes.astype(np.float32)) for axes in (rows.topic, rows.usage))
        parts.append(unit_rows(np.hstack([topic, USAGE_WEIGHT * usage])))
    return np.vstack(parts)


class LinearMap:
    """Procrustes's rotation and a ridge regression. Their mean does better than either."""

    def __init__(self, products: Floats) -> None:
        own, across = np.hsplit(products, [len(products)])
        left, _, right = np.linalg.svd(across, full_matrices=False)
        self._rotation = (left @ right).astype(np.float32)
        ridge = RIDGE * np.trace(own) / len(own) * np.eye(len(own))
        self._regression = np.linalg.solve(own + ridge, across).astype(np.float32)

    def __call__(self, axes: Floats) -> Floats:
        """Rows of the guest's axes as rows of the host's, with length 1."""
        return unit_rows(unit_rows(axes @ self._rotation) + unit_rows(axes @ self._regression))


def products_of(
    host: Store,
    guest: Store,
    pairs: Sequence[tuple[Word, Word]],
    weights: Floats,
    earlier: LinearMap | None = None,
) -> Floats:
    """XᵀWX beside XᵀWY, where each pair has a row of the host's axes in Y and the guest's in X.

    Those of two sets of pairs add up. With an `earlier` map, a pair's weight is multiplied by its
    cosine under that. It is quickest if each guest word's pairs stand together.
    """
    products = np.zeros(())
    for start in range(0, len(pairs), BATCH):
        ours, theirs = zip(*pairs[start : start + BATCH], strict=True)
        distinct = {word: row for row, word in enumerate(dict.fromkeys(theirs))}
        rows = np.array([distinct[word] for word in theirs])
        x, y = axes_of(guest, [*distinct]), axes_of(host, ours)
        some = weights[start : start + BATCH].astype(np.float32)
        if earlier:
            some *= np.vecdot(earlier(x)[rows], y).clip(min=1e-3)
        sums = csr_array((some, (rows, np.arange(len(rows)))))  # distinct words × pairs
        products = products + x.T @ np.hstack([x * sums.sum(axis=1)[:, None], sums @ y])
    return products
