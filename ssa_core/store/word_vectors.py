"""The table `ssa`: the vectors that the default measure has of each word.

Weights are whole numbers, so their products are exact in whatever order they are added.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ssa_core.store.values import NO_PROFILE, Profile, SparseRows

Floats = NDArray[np.floating]

RARE_SHARE = 0.015  # Words in fewer of the articles than this all have about the same idf.
_USUAL_IDF, _USUAL_BURSTINESS, _BURSTINESS_POWER = 3.3, 2.2, 0.3
FULL_BYTE = 255  # The vectors of senses and of collocates are stored with this length.


class WordVectors(NamedTuple):
    """One word's vectors, with their stored weights."""

    rank: int  # among the context words, or -1
    hubness: float  # the mean topic cosine with its nearest words
    focus: float  # Its weight in a text is this times its idf.
    concepts: Profile
    topic: NDArray[np.float32]
    usage: NDArray[np.float32]
    scales: Sequence[float] = (1, 1, 1)  # what gives each of those three length 1
    senses: Profile = NO_PROFILE  # the concepts that editors link the word to
    collocates: Profile = NO_PROFILE  # the ranks of the context words that stand near it

    @classmethod
    def of_row(cls, row: Sequence[Any]) -> "WordVectors":
        """From `Columns.row`. The arrays are copied, so that they hold no file open."""
        rank, hubness, focus, scales, topic, usage, *sparse = row
        profiles = [*map(Profile.rising, sparse[::2], sparse[1::2])]
        axes = topic.astype(np.float32), usage.astype(np.float32)
        return cls(rank, hubness, focus, profiles[0], *axes, scales.tolist(), *profiles[1:])

    def profile(self) -> Profile:
        """The concepts, scaled to length 1."""
        return Profile(self.concepts.concepts, self.concepts.weights * self.scales[0])

    def sense_profile(self) -> Profile:
        """The senses, scaled to length 1."""
        return Profile(self.senses.concepts, self.senses.weights / FULL_BYTE)

    def unit_axes(self) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
        """The topic and the usage, each scaled to length 1."""
        return self.topic * self.scales[1], self.usage * self.scales[2]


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
    """The fields of `WordVectors` for n words, as they are stored.

    Concepts and senses come strongest first, so that a reader can cut them short.
    """

    ranks: NDArray[np.int32]
    hubness: NDArray[np.float32]
    focus: NDArray[np.float32]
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
        focus: ArrayLike,
        topics: Floats,
        usages: Floats,
    ) -> "VectorRows":
        """Quantizes the dense vectors, and works out the scales."""
        topic, usage = quantized(topics), quantized(usages)
        scales = [sparse.concepts.inverse_lengths(), inverse_lengths(topic), inverse_lengths(usage)]
        return cls(
            np.asarray(ranks, np.int32),
            np.asarray(hubness, np.float32),
            np.asarray(focus, np.float32),
            np.column_stack(scales).astype(np.float32),
            topic.astype(np.int8),
            usage.astype(np.int8),
            sparse.concepts.strongest_first(),
            sparse.senses.strongest_first(),
            sparse.collocates,
        )

    def weighted_topics(self, idf: Floats) -> NDArray[np.float32]:
        """Each word's topic, with its weight for its length."""
        return self.topic * (self.scales[:, 1] * self.focus * idf).astype(np.float32)[:, None]

    def with_topics(self, topics: Floats, idf: Floats) -> "VectorRows":
        """From what `weighted_topics` is to give."""
        topic, scales, lengths = (
            quantized(topics),
            self.scales.copy(),
            np.linalg.norm(topics, axis=1),
        )
        scales[:, 1] = inverse_lengths(topic)
        focus = np.where(lengths > 0, lengths / idf, self.focus).astype(np.float32)
        return self._replace(focus=focus, scales=scales, topic=topic.astype(np.int8))

    def unit_axes(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The topics and the usages, in rows of length 1."""
        return self.topic * self.scales[:, 1:2], self.usage * self.scales[:, 2:3]


def quantized(vectors: Floats) -> NDArray[np.float32]:
    """Each row in whole numbers up to 127. That is enough, since only its direction matters."""
    peaks = np.maximum(vectors.max(axis=1, initial=1e-30), -vectors.min(axis=1, initial=0))
    levels = (vectors * (127 / peaks)[:, None]).astype(np.float32, copy=False)
    np.rint(levels, out=levels)
    return cast(NDArray[np.float32], levels)


def inverse_lengths(vectors: Floats) -> NDArray[np.float64]:
    """What gives each row length 1, and 0 for a row of zeros."""
    squares = np.vecdot(vectors, vectors).astype(np.float64)
    return 1 / np.sqrt(np.where(squares > 0, squares, np.inf))


def unit_rows(vectors: Floats) -> NDArray[np.float32]:
    """Each row with length 1, unless it is all zeros."""
    lengths = np.sqrt(np.vecdot(vectors, vectors)).clip(min=1e-12)
    scaled: NDArray[np.float32] = (vectors / lengths[..., None]).astype(np.float32, copy=False)
    return scaled


def idf_of(holding: Any, articles: int) -> Any:
    """The smoothed idf of words that so many of the articles hold. A usual word has 1."""
    return np.log1p(1 / (holding / articles + RARE_SHARE)) / _USUAL_IDF


def counted_focus(frequencies: Any, holding: Any) -> Any:
    """Before any training, a word has more focus the more its articles repeat it."""
    return ((frequencies + 2) / (holding + 1) / _USUAL_BURSTINESS) ** _BURSTINESS_POWER
