"""The concepts' own rows: the words around their mentions, and the concepts linked beside them.

A row is a few dozen bytes, and so every concept can have one. Its topic is the sum of its
words' topics, from `ContextTopics`, and is stored only for the commonest.
"""

import math
from collections.abc import Callable, Iterator
from operator import getitem
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.arrays import ends_of
from ssa_core.store.caching import cached

ROWS_PER_KEY = 4096

_MOST_STORED, _LEAST_MENTIONS = 20_000, 50  # of the concepts whose topics are stored


class ConceptRows(NamedTuple):
    """A run of concepts, and then their words and their neighbours, each end to end and rising."""

    mentions: NDArray[np.floating]
    word_sizes: NDArray[np.uint8]
    neighbor_sizes: NDArray[np.uint8]
    words: NDArray[np.uint16]  # ranks of context words
    word_weights: NDArray[np.uint8]
    neighbors: NDArray[np.uint32]  # concepts beside it, and articles that mention it
    neighbor_weights: NDArray[np.uint8]

    def records(self) -> Iterator["ConceptRows"]:
        """The table's values, for a run that starts where a record does."""
        word_ends, neighbor_ends = ends_of(self.word_sizes), ends_of(self.neighbor_sizes)
        for start in range(0, len(self.mentions), ROWS_PER_KEY):
            stop = min(start + ROWS_PER_KEY, len(self.mentions))
            words, others = (slice(ends[start], ends[stop]) for ends in (word_ends, neighbor_ends))
            cuts = [slice(start, stop)] * 3 + [words] * 2 + [others] * 2
            yield ConceptRows._make(map(getitem, self, cuts))


ROW_TYPES = "<f2", "u1", "u1", "<u2", "u1", "<u4", "u1"


def blank_rows(size: int) -> ConceptRows:
    """Of concepts that no article mentions."""
    sizes = [size] * 3 + [0] * 4
    return ConceptRows._make(map(np.zeros, sizes, ROW_TYPES))


class ConceptRow(NamedTuple):
    """One concept of `ConceptRows`."""

    mentions: float
    words: NDArray[np.uint16]
    word_weights: NDArray[np.uint8]
    neighbors: NDArray[np.uint32]
    neighbor_weights: NDArray[np.uint8]


class ConceptVectors(NamedTuple):
    """A `ConceptRow` and its topic, with vectors of length 1."""

    mentions: float
    topic: NDArray[np.float32]
    words: NDArray[np.uint16]
    word_weights: NDArray[np.float32]
    neighbors: NDArray[np.uint32]
    neighbor_weights: NDArray[np.float32]


class ContextTopics(NamedTuple):
    """For each context word: its topic less the corpus's mean topic, times its idf."""

    scales: NDArray[np.float32]
    levels: NDArray[np.int8]  # context words × axes, row after row

    @classmethod
    def of(cls, topics: NDArray[np.floating]) -> "ContextTopics":
        """With a byte for each coordinate."""
        scales = (np.abs(topics).max(axis=1, initial=1e-30) / 127).astype(np.float32)
        return cls(scales, np.rint(topics / scales[:, None]).astype(np.int8).ravel())

    def rows(self, words: NDArray[np.integer] | slice) -> NDArray[np.float32]:
        """The vectors of some context words."""
        axes = len(self.levels) // max(1, len(self.scales))
        rows: NDArray[np.float32] = self.levels.reshape(len(self.scales), axes)[words].astype("f4")
        rows *= self.scales[words, None]
        return rows


TOPIC_TYPES = "<f4", "i1"


class ConceptTopics(NamedTuple):
    """Those of the commonest concepts, which the build works out since most texts need some."""

    concepts: NDArray[np.uint32]  # rising
    levels: NDArray[np.int8]  # concepts × axes, row after row


STORED_TOPIC_TYPES = "<u4", "i1"
NO_TOPICS = ConceptTopics._make(np.empty(0, kind) for kind in STORED_TOPIC_TYPES)


class Concepts:
    """Looks rows up. `read` gives the record of one of the table's keys."""

    def __init__(
        self,
        read: Callable[[int], ConceptRows],
        topics: ContextTopics,
        stored: ConceptTopics = NO_TOPICS,
    ) -> None:
        self._stored = stored
        self._read, self.context_topics = read, topics
        self._records: dict[int, tuple[memoryview, memoryview, ConceptRows]] = {}
        self.vectors = cached(self._vectors, 1 << 15)

    def row(self, concept: int) -> ConceptRow:
        """That of a concept's number. It is empty if no article mentions the concept."""
        key, place = divmod(concept, ROWS_PER_KEY)
        if key not in self._records:
            rows = self._read(key)
            first, second = (ends_of(sizes).astype(np.int32).data for sizes in rows[1:3])
            self._records[key] = first, second, rows
        word_ends, neighbor_ends, rows = self._records[key]
        words = slice(word_ends[place], word_ends[place + 1])
        neighbors = slice(neighbor_ends[place], neighbor_ends[place + 1])
        return ConceptRow(
            rows.mentions.item(place),
            rows.words[words],
            rows.word_weights[words],
            rows.neighbors[neighbors],
            rows.neighbor_weights[neighbors],
        )

    def commonest_topics(self, keys: int) -> ConceptTopics:
        """For a table with so many keys."""
        mentions = np.concatenate([np.empty(0), *(self._read(key).mentions for key in range(keys))])
        (common,) = (mentions >= _LEAST_MENTIONS).nonzero()
        chosen = np.sort(common[np.argsort(-mentions[common], kind="stable")[:_MOST_STORED]])
        if not len(chosen):
            return NO_TOPICS
        topics = np.array([self._summed_topic(self.row(concept)) for concept in chosen.tolist()])
        return ConceptTopics(chosen.astype(np.uint32), ContextTopics.of(topics).levels)

    def _summed_topic(self, row: ConceptRow) -> NDArray[np.float32]:
        return row.word_weights.astype(np.float32) @ self.context_topics.rows(row.words)

    def _vectors(self, concept: int) -> ConceptVectors:
        row = self.row(concept)
        words, neighbors = (w.astype(np.float32) for w in (row.word_weights, row.neighbor_weights))
        concepts, levels = self._stored
        place = concepts.searchsorted(np.uint32(concept))
        if place < len(concepts) and concepts[place] == concept:
            topic = levels.reshape(len(concepts), -1)[place].astype(np.float32)
        else:
            topic = self._summed_topic(row)
        for vector in (topic, words, neighbors):
            vector /= math.sqrt(vector.dot(vector)) or 1
        return ConceptVectors(row.mentions, topic, row.words, words, row.neighbors, neighbors)
