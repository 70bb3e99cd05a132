"""Reduces words' sparse rows to short vectors, by a truncated singular value decomposition.

The axes are fitted to the commonest words alone, so the fit costs the same for any corpus. Every
other word is projected onto them, which smooths a rare word's few contexts.
"""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array

from ssa_core.store.values import SparseRows

from ..corpus.arrays import Floats
from .profiles import FULL_WEIGHT

FITTED_WORDS = 15_000
SAMPLED_WORDS = 4000
NEAREST_SHARE = 0.005
USUAL_HUBNESS = 0.35

_LENGTH = 2048
_CACHED_ROWS = 500


@dataclass(frozen=True)
class Reduction:
    """The fitted axes of one space: topic, usage or lsa."""

    axes: Floats  # columns × axes, strongest first
    singular_values: Floats
    sample: Floats  # the directions of some common words, for hubness

    def project(self, run: SparseRows) -> Floats:
        """Each row's coordinates."""
        return times(as_matrix(run, len(self.axes)), self.axes)

    def hubness(self, vectors: Floats) -> Floats:
        """For each projected row, its mean cosine with the nearest of the context words."""
        nearest = max(1, round(len(self.sample) * NEAREST_SHARE))
        if len(self.sample) <= nearest or not len(self.singular_values):
            return np.full(len(vectors), USUAL_HUBNESS, np.float32)
        means = []
        for some in np.split(vectors, range(512, len(vectors), 512)):
            cosines = directions(some, self.singular_values) @ self.sample.T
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

    def write(self, folder: Path) -> None:
        """Into a stage's folder."""
        arrays: Any = {
            f"{name} {f.name}": getattr(own, f.name)
            for name, own in self.items()
            for f in fields(own)
        }
        np.savez(folder / self.file_name(), **arrays)

    @classmethod
    def open(cls, path: Path) -> Self:
        """Reads what `write` wrote."""
        with np.load(path) as arrays:
            names = dict.fromkeys(key.split()[0] for key in arrays)
            return cls(
                {n: Reduction(*(arrays[f"{n} {f.name}"] for f in fields(Reduction))) for n in names}
            )


def directions(vectors: Floats, singular_values: Floats) -> Floats:
    """In whole numbers, whose products are exact however BLAS groups the rows."""
    vectors = vectors / singular_values
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-30)
    rounded: Floats = np.rint(vectors / lengths * _LENGTH)
    return rounded


def as_matrix(run: SparseRows, width: int) -> csr_array:
    """The rows, with weights up to 1."""
    weights, ends = run.weights * np.float32(1 / FULL_WEIGHT), run.ends.astype(np.int32)
    return csr_array((weights, run.columns.astype(np.int32), ends), shape=(len(ends) - 1, width))


def times(sparse: csr_array, dense: Floats) -> Floats:
    """By columns, `dense` is read in order and the sums stay in the cache: twice the speed."""
    starts = range(0, sparse.shape[0] or 1, _CACHED_ROWS)
    return np.vstack([sparse[start : start + _CACHED_ROWS].tocsc() @ dense for start in starts])
