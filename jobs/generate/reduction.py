"""Reduces words' sparse rows to short vectors, by a truncated singular value decomposition.

The axes are fitted to the commonest words alone, so the fit costs the same for any corpus. Every
other word is projected onto them, which smooths a rare word's few contexts.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from ssa_core.store.values import SparseRows

from ..corpus.arrays import Floats
from .profiles import CONTEXTS_KEPT, FULL_WEIGHT

AXES = {"topic": 300, "usage": 200, "lsa": 300}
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
_CACHED_ROWS = 500


@dataclass(frozen=True)
class Reduction:
    """The fitted axes of one space: topic, usage or lsa."""

    axes: Floats  # columns × axes, strongest first
    singular_values: Floats
    sample: Floats  # the directions of some common words, for hubness

    @classmethod
    def fit(cls, runs: Iterable[SparseRows], width: int, axes: int) -> "Reduction":
        """To the rows of the commonest words, which have so many columns."""
        matrix = _stacked(runs, width)
        found, singular_values = _fit(matrix, min(axes, matrix.shape[0] // WORDS_PER_AXIS))
        # Words are in the order of their hashes, so the first are a fair sample.
        sample = _times(matrix[:SAMPLED_WORDS], found)
        return cls(found, singular_values, _directions(sample, singular_values))

    def project(self, run: SparseRows) -> Floats:
        """Each row's coordinates."""
        return _times(_matrix(run, len(self.axes)), self.axes)

    def hubness(self, vectors: Floats) -> Floats:
        """For each projected row, its mean cosine with the nearest of the context words."""
        nearest = max(1, round(len(self.sample) * NEAREST_SHARE))
        if len(self.sample) <= nearest or not len(self.singular_values):
            return np.full(len(vectors), USUAL_HUBNESS, np.float32)
        means = []
        for some in np.split(vectors, range(512, len(vectors), 512)):
            cosines = _directions(some, self.singular_values) @ self.sample.T
            cosines.partition(-nearest - 1, axis=1)
            best = np.sort(cosines[:, -nearest - 1 :], axis=1) / _LENGTH**2
            itself = best[:, -1:] > 0.98
            means.append(np.where(itself, best[:, :-1], best[:, 1:]).mean(axis=1))
        hubness: Floats = np.concatenate(means).clip(min=USUAL_HUBNESS / 2)
        return hubness


class Spaces(dict[str, Reduction]):
    """The lookup table of all spaces, by name."""

    @classmethod
    def file_name(cls) -> str:
        """In the stage's folder."""
        return "spaces.npz"

    def write(self, folder: Path) -> Path:
        """Gives the file's path."""
        arrays: Any = {
            f"{name} {f.name}": getattr(own, f.name)
            for name, own in self.items()
            for f in fields(own)
        }
        np.savez(folder / self.file_name(), **arrays)
        return folder / self.file_name()

    @classmethod
    def open(cls, path: Path) -> Self:
        """Reads what `write` wrote."""
        with np.load(path) as arrays:
            names = dict.fromkeys(key.split()[0] for key in arrays)
            return cls(
                {n: Reduction(*(arrays[f"{n} {f.name}"] for f in fields(Reduction))) for n in names}
            )


def _directions(vectors: Floats, singular_values: Floats) -> Floats:
    """In whole numbers, whose products are exact however BLAS groups the rows."""
    vectors = vectors / singular_values
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-30)
    directions: Floats = np.rint(vectors / lengths * _LENGTH)
    return directions


def _stacked(runs: Iterable[SparseRows], width: int) -> csr_array:
    """The rows are filled in place, since stacking holds them twice."""
    capacity = FITTED_WORDS * CONTEXTS_KEPT
    weights, columns, ends = np.empty(capacity, np.float32), np.empty(capacity, np.int32), [0]
    for run in runs:
        rows, start = _matrix(run, width), ends[-1]
        ends += (start + rows.indptr[1:]).tolist()
        weights[start : ends[-1]], columns[start : ends[-1]] = rows.data, rows.indices
    weights.resize(ends[-1], refcheck=False)
    columns.resize(ends[-1], refcheck=False)
    return csr_array((weights, columns, np.array(ends, np.int32)), shape=(len(ends) - 1, width))


def _matrix(run: SparseRows, width: int) -> csr_array:
    weights, ends = run.weights * np.float32(1 / FULL_WEIGHT), run.ends.astype(np.int32)
    return csr_array((weights, run.columns.astype(np.int32), ends), shape=(len(ends) - 1, width))


def _fit(matrix: csr_array, axes: int) -> tuple[Floats, Floats]:
    """Subspace iteration from a seeded random start.

    All but its last step use the heaviest columns alone, which are dense enough for BLAS.
    """
    from scipy.linalg import lu  # Slow to import, and only the driver fits.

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
    right, singular_values = _orthonormal(_times(matrix.T.tocsr(), left))
    # Rounding, which differs between processors, would otherwise choose each axis's sign.
    signs = np.where((right * np.abs(right)).sum(axis=0) < 0, np.float32(-1), np.float32(1))
    return np.ascontiguousarray((right * signs)[:, :axes]), singular_values[:axes]


def _times(sparse: csr_array, dense: Floats) -> Floats:
    """By columns, `dense` is read in order and the sums stay in the cache: twice the speed."""
    starts = range(0, sparse.shape[0] or 1, _CACHED_ROWS)
    return np.vstack([sparse[start : start + _CACHED_ROWS].tocsc() @ dense for start in starts])


def _orthonormal(vectors: Floats) -> tuple[Floats, Floats]:
    """The left singular vectors and the singular values of a tall matrix, less any that are 0."""
    squares, turns = np.linalg.eigh((vectors.T @ vectors).astype(np.float64))
    kept = np.flatnonzero(squares > 1e-6 * squares.max(initial=0))[::-1]
    singular_values = np.sqrt(squares[kept])
    return vectors @ (turns[:, kept] / singular_values).astype(np.float32), singular_values.astype(
        np.float32
    )
