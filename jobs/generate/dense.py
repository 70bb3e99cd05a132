"""Gives every word its dense vectors: projects its rows, and then smooths them."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ssa_core.store.values import SparseRows

from ..corpus.arrays import Floats
from .reduction import Reduction
from .smoothing import smoothed

SPACES = ("topic", "usage")


class DenseVectors:
    """A word's relatives may lie in any run, so all runs are added before one is read."""

    def __init__(self, spaces: Mapping[str, Reduction], words: int, scratch: Path) -> None:
        self._spaces = [spaces[name] for name in SPACES]
        self.hubness = np.empty(words, np.float32)
        topic, usage = (len(space.singular_values) for space in self._spaces)
        scratch.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(
            dir=scratch
        ) as file:  # The map outlives it, and is never empty.
            both = np.asarray(
                np.memmap(file, np.float16, "w+", shape=(words + 1, topic + usage + 1))
            )
        self._vectors = both[:, :topic], both[:, topic:-1]

    def add(self, run: range, *rows: SparseRows) -> None:
        """Takes a run's rows in each of `SPACES`."""
        projected = [*map(Reduction.project, self._spaces, rows)]
        self.hubness[run.start : run.stop] = self._spaces[0].hubness(projected[0])
        for space, vectors, kept in zip(self._spaces, projected, self._vectors, strict=True):
            axes = vectors / space.singular_values  # That gives each axis the same say.
            lengths = np.linalg.norm(axes, axis=1, keepdims=True).clip(min=1e-30)
            kept[run.start : run.stop] = axes / lengths

    def read(self, run: range, relatives: csr_array) -> list[Floats]:
        """A run's vectors in each of `SPACES`."""
        return smoothed(run, relatives, *self._vectors)
