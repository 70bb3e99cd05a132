"""Reduces words' sparse rows to short vectors, by a truncated singular value decomposition.

The axes are fitted to the commonest words alone, so the fit costs the same for any corpus. Every
other word is projected onto them, which smooths a rare word's few contexts.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from scipy.linalg import lu
from scipy.sparse import csr_array

from ssa_core.store.values import SparseRows

from ..corpus.arrays import Floats, Ints
from ..corpus.vocabulary import ContextWords
from .profiles import CONTEXTS_KEPT, FULL_WEIGHT

FITTED_WORDS = 15_000
WORDS_PER_AXIS = 12  # With as many axes as words, all words would be at right angles.
SAMPLED_WORDS = 4000
NEAREST_SHARE = 0.005
USUAL_HUBNESS = 0.35

_SPARE_AXES = 20
_LEADING_COLUMNS = 2000
_ROWS_AT_ONCE = 2000
_REFINEMENTS = 12
_LENGTH = 2048
_SLICE = 64  # Columns multiplied at once. So many stay in the cache, which doubles the speed.


class Reduction:
    """The fitted axes of one space: topic, usage or lsa."""

    def __init__(
        self, runs: Iterable[SparseRows], context_words: ContextWords, width: int, axes: int
    ) -> None:
        self._width = width
        matrix = self._fitted(runs, context_words.columns)
        found, self.singular_values = _fit(matrix, min(axes, matrix.shape[0] // WORDS_PER_AXIS))
        self._axes = _sliced(found)
        # Words are in the order of their hashes, so these are a fair sample.
        self._sample = matrix[:SAMPLED_WORDS]

    def project(self, run: SparseRows) -> Floats:
        """Each row's coordinates, strongest axis first."""
        return _times(self._matrix(run), self._axes)

    def hubness(self, vectors: Floats) -> Floats:
        """For each projected row, its mean cosine with the nearest of the context words."""
        nearest = max(1, round(len(self._sample_vectors) * NEAREST_SHARE))
        if len(self._sample_vectors) <= nearest or not len(self.singular_values):
            return np.full(len(vectors), USUAL_HUBNESS, np.float32)
        means = []
        for some in np.split(vectors, range(512, len(vectors), 512)):
            cosines = self._directions(some) @ self._sample_vectors.T
            cosines.partition(-nearest - 1, axis=1)
            best = np.sort(cosines[:, -nearest - 1 :], axis=1) / _LENGTH**2
            itself = best[:, -1:] > 0.98
            means.append(np.where(itself, best[:, :-1], best[:, 1:]).mean(axis=1))
        hubness: Floats = np.concatenate(means).clip(min=USUAL_HUBNESS / 2)
        return hubness

    @cached_property
    def _sample_vectors(self) -> Floats:
        return self._directions(_times(self._sample, self._axes))

    def _directions(self, vectors: Floats) -> Floats:
        """In whole numbers, whose products are exact however BLAS groups the rows."""
        vectors = vectors / self.singular_values
        lengths = np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-30)
        directions: Floats = np.rint(vectors / lengths * _LENGTH)
        return directions

    def _fitted(self, runs: Iterable[SparseRows], ranks: Ints) -> csr_array:
        """The commonest words' rows. They are filled in place, since stacking holds them twice."""
        capacity = FITTED_WORDS * CONTEXTS_KEPT
        weights, columns, ends = np.empty(capacity, np.float32), np.empty(capacity, np.int32), [0]
        for run in runs:
            own, ranks = np.split(ranks, [len(run.ends) - 1])
            rows, start = self._matrix(run)[(own >= 0) & (own < FITTED_WORDS)], ends[-1]
            ends += (start + rows.indptr[1:]).tolist()
            weights[start : ends[-1]], columns[start : ends[-1]] = rows.data, rows.indices
        weights.resize(ends[-1], refcheck=False)
        columns.resize(ends[-1], refcheck=False)
        content = weights, columns, np.array(ends, np.int32)
        return csr_array(content, shape=(len(ends) - 1, self._width))

    def _matrix(self, run: SparseRows) -> csr_array:
        content = run.weights * np.float32(1 / FULL_WEIGHT), run.columns.astype(np.int32), run.ends
        return csr_array(content, shape=(len(run.ends) - 1, self._width))


def _fit(matrix: csr_array, axes: int) -> tuple[Floats, Floats]:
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
    right, singular_values = _orthonormal(_times(matrix.T, _sliced(left)))
    # Rounding, which differs between processors, would otherwise choose each axis's sign.
    signs = np.where((right * np.abs(right)).sum(axis=0) < 0, np.float32(-1), np.float32(1))
    return (right * signs)[:, :axes], singular_values[:axes]


def _sliced(dense: Floats) -> list[Floats]:
    return [part.copy() for part in np.split(dense, range(_SLICE, dense.shape[1], _SLICE), axis=1)]


def _times(sparse: csr_array, slices: list[Floats]) -> Floats:
    return np.hstack([sparse @ part for part in slices])


def _orthonormal(vectors: Floats) -> tuple[Floats, Floats]:
    """The left singular vectors and the singular values of a tall matrix, less any that are 0."""
    squares, turns = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-6 * squares.max(initial=0))[::-1]
    singular_values = np.sqrt(squares[kept])
    return vectors @ (turns[:, kept] / singular_values).astype(np.float32), singular_values.astype(
        np.float32
    )
