"""Gives every word its dense vectors: projects its rows, smooths them, and adds its senses."""

import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from ssa_core.measures.ssa.terms import smoothed_idf
from ssa_core.store.concept_rows import ContextTopics
from ssa_core.store.values import SparseRows

from ..corpus.arrays import Floats, unit_rows
from ..corpus.vocabulary import ContextWords
from .reduction import Reduction
from .smoothing import smoothed

SPACES = ("topic", "usage")
BREADTH = 0.25  # A word's topic has each axis times this power of its singular value.
SENSES_WEIGHT = 0.6  # of its senses' topics, beside 1 for its own


class DenseVectors:
    """A word's relatives may lie in any run, so all runs are added before one is read."""

    def __init__(self, spaces: Mapping[str, Reduction], words: int, scratch: Path) -> None:
        self._spaces = [spaces[name] for name in SPACES]
        self._hubness = np.empty(words, np.float32)
        topic, usage = (len(space.singular_values) for space in self._spaces)
        scratch.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=scratch) as file:  # The map outlives it, and is not empty.
            both = np.memmap(file, np.float32, "w+", shape=(words + 1, topic + usage + 1))
        self._vectors = np.asarray(both)[:, :topic], np.asarray(both)[:, topic:-1]

    def add(self, run: range, *rows: SparseRows) -> None:
        """Takes a run's rows in each of `SPACES`."""
        projected = [*map(Reduction.project, self._spaces, rows)]
        self._hubness[run.start : run.stop] = self._spaces[0].hubness(projected[0])
        for space, vectors, kept in zip(self._spaces, projected, self._vectors, strict=True):
            # Without the singular values, each axis has the same say.
            kept[run.start : run.stop] = unit_rows(vectors / space.singular_values)

    def context_topics(self, contexts: ContextWords, shares: Floats) -> ContextTopics:
        """`shares` has, for each context word, that of the articles which hold it."""
        topics, idf = self._vectors[0][contexts.words], np.array([*map(smoothed_idf, shares)])
        mass = idf * contexts.frequencies
        mean = (mass / (mass.sum() or 1)).astype(np.float32) @ topics
        return ContextTopics.of((topics - mean) * idf.astype(np.float32)[:, None])

    def read(self, run: range, relatives: csr_array, senses: Floats) -> list[Floats]:
        """A run's hubness, and its vectors in `SPACES`. `senses` has each word's senses' topic."""
        topics, usages = smoothed(run, relatives, *self._vectors)
        broad = unit_rows(topics * self._spaces[0].singular_values ** BREADTH)
        return [self._hubness[run.start : run.stop], broad + SENSES_WEIGHT * senses, usages]
