"""The value of the table `ssa`: what the default measure knows of a word."""

import struct
from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ssa_core.store.values import Profile, Profiles

_HEAD = struct.Struct("<if5H3f")
_HEADS = np.dtype([("rank", "<i4"), ("crowding", "<f4"), ("sizes", "<u2", 5), ("scales", "<f4", 3)])


class Meaning(NamedTuple):
    """Stored weights are whole numbers, so their products are exact in whatever order they add."""

    rank: int  # among the common words, or -1
    crowding: float  # the mean cosine with its nearest words
    concepts: Profile
    topic: NDArray[np.float32]
    usage: NDArray[np.float32]
    scales: Sequence[float] = (1, 1, 1)  # what gives each of those three length 1
    senses: Sequence[int] = ()  # the concepts that editors link the word to
    sense_weights: Sequence[int] = ()  # in 255ths
    companions: Sequence[int] = ()  # the ranks of the common words that stand near it, rising
    companion_weights: Sequence[int] = ()

    @classmethod
    def from_bytes(cls, value: memoryview) -> "Meaning":
        rank, crowding, size, topics, usages, senses, companions, *scales = _HEAD.unpack_from(value)
        body = memoryview(bytes(value[_HEAD.size :]))  # A copy is aligned, and so faster.
        a = 4 * size
        b = a + 4 * senses
        c = b + 2 * companions
        d = c + size + topics + usages
        axes = np.frombuffer(body, np.int8, topics + usages, c + size).astype(np.float32)
        weights = np.frombuffer(body, np.uint8, size, c).astype(np.float64)
        return cls(
            rank,
            crowding,
            Profile(np.frombuffer(body, "<u4", size), weights),
            axes[:topics],
            axes[topics:],
            scales,
            body[a:b].cast("I"),
            body[d : d + senses],
            body[b:c].cast("H"),
            body[d + senses :],
        )

    def profile(self) -> Profile:
        return Profile(self.concepts.concepts, self.concepts.weights * self.scales[0])

    def company(self, other: "Meaning") -> int:
        """The weight of the other word among this one's companions."""
        place = bisect_left(self.companions, other.rank)
        found = place < len(self.companions) and self.companions[place] == other.rank
        return self.companion_weights[place] if found else 0

    def shared_senses(self, other: "Meaning") -> dict[int, int]:
        """The product of the two words' weights for each sense that both have."""
        return {
            concept: self.sense_weights[bisect_left(self.senses, concept)]
            * other.sense_weights[bisect_left(other.senses, concept)]
            for concept in set(self.senses).intersection(other.senses)
        }


class MeaningRows:
    """The meanings of many words, a row each. Sparse rows are filled up with weights of 0."""

    def __init__(self, values: Sequence[memoryview]) -> None:
        lengths = np.fromiter(map(len, values), np.int64, len(values))
        content = np.frombuffer(b"".join([*values, bytes(int(lengths.max()))]), np.uint8)
        places = lengths.cumsum() - lengths

        def read(kind: str | np.dtype[Any], sizes: NDArray[np.integer]) -> NDArray[Any]:
            nonlocal places
            width = np.dtype(kind).itemsize
            windows = sliding_window_view(content, width * int(sizes.max()))
            rows: NDArray[Any] = windows[places].view(kind)
            places = places + width * sizes.astype(np.int64)
            if sizes.min() < rows.shape[1]:
                rows *= np.arange(rows.shape[1], dtype=np.uint16) < sizes[:, None]
            return rows

        heads = read(_HEADS, np.ones(len(values), int))[:, 0]
        self.ranks: NDArray[np.int32] = heads["rank"]
        self.crowding: list[float] = heads["crowding"].tolist()
        self.scales: NDArray[np.float64] = heads["scales"].astype(np.float64)
        size, topics, usages, senses, companions = heads["sizes"].T
        columns = read("<u4", size), read("<u4", senses), read("<u2", companions)
        self.concepts = Profile(columns[0], read("u1", size))
        self.topic, self.usage = read("i1", topics), read("i1", usages)
        self.senses = Profile(columns[1], read("u1", senses))
        self.companions = Profile(columns[2], read("u1", companions))


class SparseParts(NamedTuple):
    """The sparse vectors of a run of words, with their weights in a byte each."""

    concepts: Profiles
    senses: Profiles
    companions: Profiles

    @classmethod
    def of(cls, concepts: Profiles, senses: Profiles, companions: Profiles) -> "SparseParts":
        """The senses and companions must have length 1."""
        peaks = concepts.spread(concepts.reduced(np.maximum, concepts.weights))
        weights = np.ceil(concepts.weights * (254.9 / peaks))
        return cls(
            concepts._replace(weights=weights.astype(np.uint8)),
            *(
                rows._replace(weights=np.rint(rows.weights * 255).astype(np.uint8))
                for rows in (senses, companions)
            ),
        )

    def to_bytes(
        self,
        ranks: Sequence[int],
        crowding: Sequence[float],
        topics: NDArray[np.floating],
        usages: NDArray[np.floating],
    ) -> list[bytes]:
        """Each word's value, as `Meaning.from_bytes` reads it."""
        concepts, senses, companions = self
        weighted = concepts, _directions(topics), _directions(usages), senses, companions
        sizes = [np.diff(rows.ends).tolist() for rows in weighted]
        scales = [rows.inverse_lengths().tolist() for rows in weighted[:3]]
        columns = (
            map(_HEAD.pack, ranks, crowding, *sizes, *scales),
            concepts.cut(concepts.concepts.astype("<u4")),
            senses.cut(senses.concepts.astype("<u4")),
            companions.cut(companions.concepts.astype("<u2")),
            *(rows.cut(rows.weights) for rows in weighted),
        )
        return [*map(b"".join, zip(*columns, strict=True))]


def _directions(vectors: NDArray[np.floating]) -> Profiles:
    """A byte for each coordinate is enough, since only a vector's direction matters."""
    peaks = np.abs(vectors).max(axis=1, initial=1e-30, keepdims=True)
    packed = np.rint(vectors / peaks * 127).astype(np.int8).ravel()
    return Profiles(np.arange(len(vectors) + 1) * vectors.shape[1], np.empty(0, int), packed)
