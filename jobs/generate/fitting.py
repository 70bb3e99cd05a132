"""Fits the axes of a space to the commonest words' rows. Only the driver does this."""

from collections.abc import Iterable, Iterator

import numpy as np
from scipy.linalg import lu  # Its own BLAS must be loaded before `Runner.engine` limits threads.
from scipy.sparse import csr_array

from ssa_core.store.values import SparseRows

from ..corpus.arrays import Floats
from .profiles import CONTEXTS_KEPT
from .reduction import FITTED_WORDS, SAMPLED_WORDS, Reduction, as_matrix, directions, times

AXES = {"topic": 300, "usage": 200, "lsa": 300}
WORDS_PER_AXIS = 12  # With as many axes as words, all words would be at right angles.

_SPARE_AXES = 20
_LEADING_COLUMNS = 2000
_ROWS_AT_ONCE = 2000
_REFINEMENTS = 12


def fit(runs: Iterable[SparseRows], width: int, axes: int) -> Reduction:
    """At most so many axes, for rows that have `width` columns."""
    matrix = _stacked(runs, width)
    found, singular_values = _decompose(matrix, min(axes, matrix.shape[0] // WORDS_PER_AXIS))
    # Words are in the order of their hashes, so the first are a fair sample.
    sample = times(matrix[:SAMPLED_WORDS], found)
    return Reduction(found, singular_values, directions(sample, singular_values))


def _stacked(runs: Iterable[SparseRows], width: int) -> csr_array:
    """The rows are filled in place, since stacking holds them twice."""
    capacity = FITTED_WORDS * CONTEXTS_KEPT
    weights, columns, ends = np.empty(capacity, np.float32), np.empty(capacity, np.int32), [0]
    for run in runs:
        rows, start = as_matrix(run, width), ends[-1]
        ends += (start + rows.indptr[1:]).tolist()
        weights[start : ends[-1]], columns[start : ends[-1]] = rows.data, rows.indices
    weights.resize(ends[-1], refcheck=False)
    columns.resize(ends[-1], refcheck=False)
    return csr_array((weights, columns, np.array(ends, np.int32)), shape=(len(ends) - 1, width))


def _decompose(matrix: csr_array, axes: int) -> tuple[Floats, Floats]:
    """Subspace iteration from a seeded random start.

    All but its last step use the heaviest columns alone, which are dense enough for BLAS.
    """
    mass = np.ones(matrix.shape[0], np.float32) @ matrix
    heaviest = np.sort(np.argsort(-mass, kind="stable")[:_LEADING_COLUMNS])

    def leading() -> Iterator[Floats]:
        for start in range(0, matrix.shape[0] or 1, _ROWS_AT_ONCE):
            yield matrix[start : start + _ROWS_AT_ONCE][:, heaviest].toarray()

    products = np.zeros((len(heaviest), len(heaviest)), np.float32)
    for rows in leading():
        products += rows.T @ rows
    right: Floats = np.random.default_rng(0).standard_normal(
        (len(products), axes + _SPARE_AXES), np.float32
    )
    for _ in range(_REFINEMENTS):
        right, _ = lu(products @ right, permute_l=True, check_finite=False)  # cheaper than QR
    right, _ = np.linalg.qr(right)
    left, _ = _orthonormal(np.vstack([rows @ right for rows in leading()]))
    right, singular_values = _orthonormal(times(matrix.T.tocsr(), left))
    # Rounding, which differs between processors, would otherwise choose each axis's sign.
    signs = np.where((right * np.abs(right)).sum(axis=0) < 0, np.float32(-1), np.float32(1))
    return np.ascontiguousarray((right * signs)[:, :axes]), singular_values[:axes]


def _orthonormal(vectors: Floats) -> tuple[Floats, Floats]:
    """The left singular vectors and the singular values of a tall matrix, less any that are 0."""
    squares, turns = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-6 * squares.max(initial=0))[::-1]
    singular_values = np.sqrt(squares[kept])
    left = vectors @ (turns[:, kept] / singular_values).astype(np.float32)
    return left, singular_values.astype(np.float32)
