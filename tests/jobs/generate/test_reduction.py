import numpy as np
import pytest

from jobs.generate.fitting import fit
from jobs.generate.profiles import FULL_WEIGHT
from ssa_core.store.values import SparseRows


def test_agrees_with_a_full_decomposition():
    random = np.random.default_rng(0)
    dense = random.random((200, 8)) ** 4 @ random.random((8, 90)) ** 4
    levels = ((dense + 0.01 * random.random((200, 90))) * 10_000).astype(np.uint16)
    dense = levels / FULL_WEIGHT
    rows = SparseRows(np.arange(201) * 90, np.tile(np.arange(90), 200), levels.ravel())
    reduction = fit([rows], 90, 8)
    vectors = reduction.project(rows)
    left, singular_values, _ = np.linalg.svd(dense)
    assert reduction.singular_values == pytest.approx(singular_values[:8], rel=1e-3)
    assert abs(vectors) == pytest.approx(abs(left[:, :8] * singular_values[:8]), abs=2e-3)
