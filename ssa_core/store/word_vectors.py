"""The value of the table `ssa`: the vectors that the default measure has of a word.

A value is a head and then eight arrays, whose lengths the head gives:

    concepts (uint32), senses (uint32), collocates (uint16),
    concept weights (uint8), topic (int8), usage (int8), sense weights and collocate weights (uint8)

Weights are whole numbers, so their products are exact in whatever order they are added.
"""

import struct
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ssa_core.store.values import Profile, SparseRows

# Rank; hubness; the numbers of concepts, topic axes, usage axes, senses and collocates; scales.
_HEAD = struct.Struct("<if5H3f")
_HEADS = np.dtype([("rank", "<i4"), ("hubness", "<f4"), ("sizes", "<u2", 5), ("scales", "<f4", 3)])

FULL_BYTE = 255  # The vectors of senses and of collocates are stored with this length.


FIELD_WIDTHS = _HEAD.size, 4, 4, 2, 1, 1  # See `field_sizes`.


def field_sizes(value: memoryview) -> tuple[int, ...]:
    """The bytes of the head, the concepts, senses and collocates, the first's weights, and axes."""
    concepts, topic, usage, senses, collocates = _HEAD.unpack_from(value)[2:7]
    return _HEAD.size, 4 * concepts, 4 * senses, 2 * collocates, concepts, topic + usage


class WordVectors(NamedTuple):
    """One word's vectors, with their stored weights."""

    rank: int  # among the context words, or -1
    hubness: float  # the mean topic cosine with its nearest words
    concepts: Profile
    topic: NDArray[np.float32]
    usage: NDArray[np.float32]
    scales: Sequence[float] = (1, 1, 1)  # what gives each of those three length 1
    senses: Sequence[int] = ()  # the concepts that editors link the word to, rising
    sense_weights: Sequence[int] = ()
    collocates: Sequence[int] = ()  # the ranks of the context words that stand near it, rising
    collocate_weights: Sequence[int] = ()

    @classmethod
    def from_bytes(cls, value: memoryview) -> "WordVectors":
        """Reads one value."""
        rank, hubness, concepts, topic, usage, senses, collocates, *scales = _HEAD.unpack_from(
            value
        )
        body = memoryview(bytes(value[_HEAD.size :]))  # A copy is aligned, and so faster.
        senses_at = 4 * concepts
        collocates_at = senses_at + 4 * senses
        weights_at = collocates_at + 2 * collocates
        axes_at = weights_at + concepts
        sense_weights_at = axes_at + topic + usage
        axes = np.frombuffer(body, np.int8, topic + usage, axes_at).astype(np.float32)
        weights = np.frombuffer(body, np.uint8, concepts, weights_at).astype(np.float64)
        return cls(
            rank,
            hubness,
            Profile(np.frombuffer(body, "<u4", concepts), weights),
            axes[:topic],
            axes[topic:],
            scales,
            body[senses_at:collocates_at].cast("I"),
            body[sense_weights_at : sense_weights_at + senses],
            body[collocates_at:weights_at].cast("H"),
            body[sense_weights_at + senses :],
        )

    def profile(self) -> Profile:
        """The concepts, scaled to length 1."""
        return Profile(self.concepts.concepts, self.concepts.weights * self.scales[0])

    def sense_profile(self) -> Profile:
        """The senses, scaled to length 1."""
        return Profile(np.array(self.senses, np.uint32), np.array(self.sense_weights) / FULL_BYTE)

    def unit_axes(self) -> tuple[NDArray[np.floating], NDArray[np.floating]]:
        """The topic and the usage, each scaled to length 1."""
        return self.topic * self.scales[1], self.usage * self.scales[2]

    def collocation(self, other: "WordVectors") -> int:
        """The weight of the other word among this one's collocates."""
        place = bisect_left(self.collocates, other.rank)
        found = place < len(self.collocates) and self.collocates[place] == other.rank
        return self.collocate_weights[place] if found else 0

    def named_by(self, other: "WordVectors") -> float:
        """The dot product of this word's concepts with the other's senses."""
        concepts, weights = self.concepts
        if not (other.senses and len(concepts)):
            return 0.0
        senses = np.asarray(other.senses)
        places = concepts.searchsorted(senses)
        (found,) = (concepts.take(places, mode="clip") == senses).nonzero()
        return float(
            sum([weights.item(places.item(n)) * other.sense_weights[n] for n in found.tolist()])
        )

    def shared_senses(self, other: "WordVectors") -> dict[int, int]:
        """The product of the two words' weights for each sense that both have."""
        return {
            concept: self.sense_weights[bisect_left(self.senses, concept)]
            * other.sense_weights[bisect_left(other.senses, concept)]
            for concept in set(self.senses).intersection(other.senses)
        }


class WordVectorBatch:
    """The fields of `WordVectors` for n words, read with no loop over the words.

    Each array has n rows. `scales` is n × 3, `topic` and `usage` are n × their axes, and the sparse
    vectors are n × the most entries that a word has, filled up with weights of 0.
    """

    def __init__(self, values: Sequence[memoryview]) -> None:
        lengths = np.fromiter(map(len, values), np.int64, len(values))
        content = np.frombuffer(b"".join([*values, bytes(int(lengths.max()))]), np.uint8)
        cursors = lengths.cumsum() - lengths  # where each value's next array starts

        def read(kind: str | np.dtype[Any], sizes: NDArray[np.integer]) -> NDArray[Any]:
            """Takes the longest array's bytes at each cursor, and blanks what is not its own."""
            nonlocal cursors
            width = np.dtype(kind).itemsize
            windows = sliding_window_view(content, width * int(sizes.max()))
            rows: NDArray[Any] = windows[cursors].view(kind)
            cursors = cursors + width * sizes.astype(np.int64)
            if sizes.min() < rows.shape[1]:
                rows *= np.arange(rows.shape[1], dtype=np.uint16) < sizes[:, None]
            return rows

        heads = read(_HEADS, np.ones(len(values), int))[:, 0]
        self.ranks: NDArray[np.int32] = heads["rank"]
        self.hubness: list[float] = heads["hubness"].tolist()
        self.scales: NDArray[np.float64] = heads["scales"].astype(np.float64)
        concepts, topic, usage, senses, collocates = heads["sizes"].T
        columns = read("<u4", concepts), read("<u4", senses), read("<u2", collocates)
        self.concepts = Profile(columns[0], read("u1", concepts))
        self.topic, self.usage = read("i1", topic), read("i1", usage)
        self.senses = Profile(columns[1], read("u1", senses))
        self.collocates = Profile(columns[2], read("u1", collocates))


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


class WordVectorRun(NamedTuple):
    """The vectors of a run of n words, to be written. The dense ones are n × their axes."""

    sparse: SparseVectors
    ranks: Sequence[int]
    hubness: Sequence[float]
    topics: NDArray[np.floating]
    usages: NDArray[np.floating]

    def to_bytes(self) -> list[bytes]:
        """Each word's value, as `WordVectors.from_bytes` reads it."""
        concepts, senses, collocates = self.sparse
        weighted = concepts, _quantized(self.topics), _quantized(self.usages), senses, collocates
        sizes = [np.diff(rows.ends).tolist() for rows in weighted]
        scales = [rows.inverse_lengths().tolist() for rows in weighted[:3]]
        pieces = (
            map(_HEAD.pack, self.ranks, self.hubness, *sizes, *scales),
            concepts.cut(concepts.columns.astype("<u4")),
            senses.cut(senses.columns.astype("<u4")),
            collocates.cut(collocates.columns.astype("<u2")),
            *(rows.cut(rows.weights) for rows in weighted),
        )
        return [*map(b"".join, zip(*pieces, strict=True))]


def _quantized(vectors: NDArray[np.floating]) -> SparseRows:
    """A byte for each coordinate is enough, since only a vector's direction matters."""
    peaks = np.abs(vectors).max(axis=1, initial=1e-30, keepdims=True)
    packed = np.rint(vectors / peaks * 127).astype(np.int8).ravel()
    return SparseRows(np.arange(len(vectors) + 1) * vectors.shape[1], np.empty(0, int), packed)
