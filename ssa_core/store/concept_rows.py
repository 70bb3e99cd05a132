"""The concepts' own rows: the words around their mentions, and the concepts linked beside them.

A row is a few dozen bytes, and so every concept can have one. Its topic is the sum of its
words' topics, from `ContextTopics`, and is stored only for the commonest.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.caching import cached
from ssa_core.store.columns import Columns, places_in
from ssa_core.store.rows import Ints
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import Floats, quantized, unit_rows

_MOST_STORED, _LEAST_MENTIONS = 40_000, 20  # of the concepts whose topics are stored
_ROWS_AT_ONCE = 4096


class ConceptRows(NamedTuple):
    """The columns of the table `concept-rows`. Weights take a byte, and a row's columns rise."""

    mentions: NDArray[np.floating]
    words: SparseRows  # by their ranks among the context words
    neighbors: SparseRows  # concepts beside it, and articles that mention it


def blank_rows(size: int) -> ConceptRows:
    """Of concepts that no article mentions."""
    ends, weights = np.zeros(size + 1, "<u4"), np.empty(0, "u1")
    words, neighbors = (SparseRows(ends, np.empty(0, kind), weights) for kind in ("<u2", "<u4"))
    return ConceptRows(np.zeros(size, "<f2"), words, neighbors)


class ConceptVectors(NamedTuple):
    """One concept's row and its topic, with vectors of length 1."""

    mentions: float
    topic: NDArray[np.float32]
    words: NDArray[np.uint16]
    word_weights: NDArray[np.float32]
    neighbors: NDArray[np.uint32]
    neighbor_weights: NDArray[np.float32]


class ContextTopics(NamedTuple):
    """For each context word: its topic less the corpus's mean topic, times its weight."""

    scales: NDArray[np.float32]
    levels: NDArray[np.int8]  # context words × axes, row after row

    @classmethod
    def of(cls, topics: NDArray[np.floating]) -> "ContextTopics":
        """With a byte for each coordinate."""
        scales = (np.abs(topics).max(axis=1, initial=1e-30) / 127).astype(np.float32)
        return cls(scales, np.rint(topics / scales[:, None]).astype(np.int8).ravel())

    @classmethod
    def centred(cls, topics: Floats, weights: Floats, frequencies: Ints) -> "ContextTopics":
        """From the words' topics of length 1."""
        mass = weights * frequencies
        mean = (mass / (mass.sum() or 1)).astype(np.float32) @ topics
        return cls.of((topics - mean) * weights.astype(np.float32)[:, None])

    def rows(self, words: Ints | slice) -> NDArray[np.float32]:
        """The vectors of some context words."""
        rows = self._levels(words)
        rows *= self.scales[words, None]
        return rows

    def sums(self, words: SparseRows) -> Floats:
        """The topic of each row of context words."""
        used, places = np.unique(words.columns, return_inverse=True)
        weights = words.weights * self.scales.take(words.columns)
        return SparseRows(words.ends, places, weights).times(self._levels(used))

    def _levels(self, words: Ints | slice) -> NDArray[np.float32]:
        axes = len(self.levels) // max(1, len(self.scales))
        return self.levels.reshape(len(self.scales), axes)[words].astype(np.float32)


TOPIC_TYPES = "<f4", "i1"


class ConceptTopics(NamedTuple):
    """Those of the commonest concepts, which the build works out since most texts need some."""

    concepts: NDArray[np.uint32]  # rising
    levels: NDArray[np.int8]  # concepts × axes, row after row

    @classmethod
    def of(cls, rows: Columns[ConceptRows], topics: ContextTopics) -> "ConceptTopics":
        """For a whole table."""
        mentions = np.concatenate([np.empty(0), *(block.mentions for block in rows.blocks())])
        (common,) = (mentions >= _LEAST_MENTIONS).nonzero()
        chosen = np.sort(common[np.argsort(-mentions[common], kind="stable")[:_MOST_STORED]])
        runs = np.split(chosen, range(_ROWS_AT_ONCE, len(chosen), _ROWS_AT_ONCE))
        levels = [quantized(topics.sums(rows.take(run, neighbors=0).words)) for run in runs]
        return cls(chosen.astype(np.uint32), np.vstack(levels).astype(np.int8).ravel())


STORED_TOPIC_TYPES = "<u4", "i1"
NO_TOPICS = ConceptTopics._make(np.empty(0, kind) for kind in STORED_TOPIC_TYPES)


class Concepts:
    """Looks concepts up by their ids."""

    def __init__(
        self, rows: Columns[ConceptRows], topics: ContextTopics, stored: ConceptTopics, axes: int
    ) -> None:
        self.rows, self.context_topics = rows, topics
        self._stored, self._levels = stored.concepts, stored.levels.reshape(len(stored[0]), axes)
        self.vectors = cached(self._vectors, 1 << 15)

    def mentions(self, concepts: Ints) -> NDArray[np.float64]:
        """How often each is mentioned. An article of its own counts as 20."""
        return self.rows.take(concepts, words=0, neighbors=0).mentions.astype(np.float64)

    def topics(self, concepts: Ints) -> Floats:
        """Concepts × axes, in rows of length 1, or of 0 for one that no article mentions."""
        topics, is_stored = self.stored_topics(concepts)
        if not is_stored.all():
            words = self.rows.take(concepts[~is_stored], neighbors=0).words
            topics[~is_stored] = unit_rows(self.context_topics.sums(words))
        return topics

    def stored_topics(self, concepts: Ints) -> tuple[Floats, NDArray[np.bool_]]:
        """As `topics`, but with zeros for all but the commonest; and which those are."""
        places = places_in(self._stored, concepts.astype(np.uint32))
        topics = np.zeros((len(concepts), self._levels.shape[1]), np.float32)
        topics[places >= 0] = unit_rows(self._levels[places[places >= 0]].astype(np.float32))
        return topics, places >= 0

    def _vectors(self, concept: int) -> ConceptVectors:
        mentions, words, word_weights, neighbors, neighbor_weights = self.rows.row(concept)
        weights = [own.astype(np.float32) for own in (word_weights, neighbor_weights)]
        place = self._stored.searchsorted(np.uint32(concept))
        if place < len(self._stored) and self._stored[place] == concept:
            topic = self._levels[place].astype(np.float32)
        else:
            topic = weights[0] @ self.context_topics.rows(words)
        for vector in (topic, *weights):
            vector /= math.sqrt(vector.dot(vector)) or 1
        return ConceptVectors(mentions, topic, words, weights[0], neighbors, weights[1])
