"""The table `ssa`: the vectors that the default measure has of each word.

Weights are whole numbers, so their products are exact in whatever order they are added.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ssa_core.store.values import NO_PROFILE, Profile, SparseRows

FULL_BYTE = 255  # The vectors of senses and of collocates are stored with this length.


class WordVectors(NamedTuple):
    """One word's vectors, with their stored weights."""

    rank: int  # among the context words, or -1
    hubness: float  # the mean topic cosine with its nearest words
    concepts: Profile
    topic: NDArray[np.float32]
    usage: NDArray[np.float32]
    scales: Sequence[float] = (1, 1, 1)  # what gives each of those three length 1
    senses: Profile = NO_PROFILE  # the concepts that editors link the word to
    collocates: Profile = NO_PROFILE  # the ranks of the context words that stand near it

    @classmethod
    def of_row(cls, row: Sequence[Any]) -> "WordVectors":
        """From `Columns.row`. The arrays are copied, so that they hold no file open."""
        rank, hubness, scales, topic, usage, *sparse = row
        concepts, senses, collocates = (
            Profile(columns.copy(), weights.astype(np.float64))
            for columns, weights in zip(sparse[::2], sparse[1::2], strict=True)
        )
        axes = topic.astype(np.float32), usage.astype(np.float32)
        return cls(rank, hubness, concepts, *axes, scales.tolist(), senses, collocates)

    def profile(self) -> Profile:
        """The concepts, scaled to length 1."""
        return Profile(self.concepts.concepts, self.concepts.weights * self.scales[0])

    def sense_profile(self) -> Profile:
        """The senses, scaled to length 1."""
        return Profile(self.senses.concepts, self.senses.weights / FULL_BYTE)

    def unit_axes(self) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
        """The topic and the usage, each scaled to length 1."""
        return self.topic * self.scales[1], self.usage * self.scales[2]

    def collocation(self, other: "WordVectors") -> float:
        """The weight of the other word among this one's collocates."""
        ranks, weights = self.collocates
        place = bisect_left(ranks.data, other.rank)
        return weights.item(place) if place < len(ranks) and ranks.item(place) == other.rank else 0


class SparseVectors(NamedTuple):
    """The sparse vectors of a run of words, with their weights in a byte each."""

    concepts: SparseRows
    senses: SparseRows
    collocates: SparseRows

    @classmethod
    def of(
        cls, concepts: SparseRows, senses: SparseRows, collocates: SparseRows
    ) -> "SparseVectors":
        """Quantizes the rows. The senses and collocates must have length 1."""
        peaks = concepts.spread(concepts.reduced(np.maximum, concepts.weights))
        weights = np.ceil(concepts.weights * (254.9 / peaks))  # from 1 to 255
        return cls(
            concepts._replace(weights=weights.astype(np.uint8)),
            *(
                rows._replace(weights=np.rint(rows.weights * FULL_BYTE).astype(np.uint8))
                for rows in (senses, collocates)
            ),
        )


class VectorRows(NamedTuple):
    """The fields of `WordVectors` for n words, as they are stored."""

    ranks: NDArray[np.int32]
    hubness: NDArray[np.float32]
    scales: NDArray[np.float32]  # n × 3
    topic: NDArray[np.int8]  # n × axes
    usage: NDArray[np.int8]
    concepts: SparseRows
    senses: SparseRows
    collocates: SparseRows

    @classmethod
    def of(
        cls,
        sparse: SparseVectors,
        ranks: ArrayLike,
        hubness: ArrayLike,
        topics: NDArray[np.floating],
        usages: NDArray[np.floating],
    ) -> "VectorRows":
        """Quantizes the dense vectors, and works out the scales."""
        topic, usage = _quantized(topics), _quantized(usages)
        lengths = (np.sqrt(np.square(axes, dtype=np.int32).sum(axis=1)) for axes in (topic, usage))
        inverses = (1 / np.where(length > 0, length, np.inf) for length in lengths)
        scales = np.column_stack([sparse.concepts.inverse_lengths(), *inverses]).astype(np.float32)
        heads = np.asarray(ranks, np.int32), np.asarray(hubness, np.float32), scales
        return cls(*heads, topic, usage, *sparse)

    def unit_axes(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The topics and the usages, in rows of length 1."""
        return self.topic * self.scales[:, 1:2], self.usage * self.scales[:, 2:3]


def _quantized(vectors: NDArray[np.floating]) -> NDArray[np.int8]:
    """A byte for each coordinate is enough, since only a vector's direction matters."""
    peaks = np.abs(vectors).max(axis=1, initial=1e-30, keepdims=True)
    levels: NDArray[np.int8] = np.rint(vectors / peaks * 127).astype(np.int8)
    return levels
