"""Array operations that stand in for dictionaries and loops."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.arrays import ends_of
from ssa_core.text.phrases import MULTIPLIER

Keys = NDArray[np.uint64]
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]

_MOST_INDEX_BITS = 24


class Index:
    """Finds fingerprints among sorted ones. They are spread evenly, so their top bits say where."""

    def __init__(self, keys: Keys, stored: Ints | None = None) -> None:
        """`stored` ends with the `firsts` of an earlier index of these keys."""
        bits = min(len(keys).bit_length() + 1, _MOST_INDEX_BITS)
        self._keys, self._shift, size = keys, 64 - bits, (1 << bits) + 1
        self.firsts = self._counted(size) if stored is None else stored[-size:]

    def _counted(self, size: int) -> Ints:
        firsts = np.zeros(size, np.int32)
        for some in np.array_split(self._keys, 16):
            buckets = (some >> self._shift).view(np.int64)
            starts = run_starts(buckets)
            firsts[buckets[starts] + 1] += np.diff(starts, append=len(some))
        return np.cumsum(firsts, out=firsts)

    def find(self, wanted: Keys) -> Ints:
        """The position of each wanted key, or -1."""
        keys = self._keys
        if not len(keys):
            return np.full(len(wanted), -1)
        # Each search starts at its bucket's first key, and those that are behind step on together.
        positions = self.firsts.take((wanted >> self._shift).view(np.int64)).astype(np.int64)
        found = keys.take(positions, mode="clip")
        behind = np.flatnonzero(found < wanted)
        behind = behind[wanted[behind] <= keys[-1]]
        while len(behind):
            positions[behind] = further = positions[behind] + 1
            found[behind] = met = keys.take(further)
            behind = behind.compress(met < wanted[behind])
        numbers: Ints = (positions + 1) * (found == wanted) - 1
        return numbers


def mixed(keys: Keys) -> Keys:
    """A hash of each key, in which every bit depends on all of the key's."""
    for _ in range(2):
        keys = (keys ^ keys >> 32) * MULTIPLIER
    hashes: Keys = np.bitwise_xor(keys, keys >> 32)
    return hashes


def draws(keys: Keys) -> Floats:
    """For each key a number from 0 to 1. Unlike a random one, it is the same in every task."""
    return (mixed(keys) >> 40) / (1 << 24)


def run_starts(values: Ints) -> Ints:
    """Where each run of equal values begins."""
    changes = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return np.flatnonzero(changes)


def run_sums(values: Ints, starts: Ints) -> Ints:
    """As `np.add.reduceat`, but quicker for short runs."""
    running = ends_of(values)
    return np.diff(running.take(starts), append=running[-1])


def sorted_distinct(parts: list[Keys]) -> Keys:
    """The keys of all the parts, each once."""
    keys = np.sort(np.concatenate([np.empty(0, np.uint64), *parts]))
    return keys[run_starts(keys)]


def largest(matrix: Floats, count: int) -> Ints:
    """The columns of each row's `count` largest values, in no set order.

    Columns are dealt into groups. The largest values lie in the groups with the largest maxima,
    and a maximum is far quicker to find than a partition.
    """
    rows, width = matrix.shape
    size = math.isqrt(width // count) if width > count else 0
    if size < 2:
        return np.argsort(-matrix, axis=1)[:, :count]
    groups = width // size
    maxima = matrix[:, : size * groups].reshape(rows, size, groups).max(axis=1)
    best = np.argpartition(maxima, -count, axis=1)[:, -count:]
    members = (best[:, None] + groups * np.arange(size)[:, None]).reshape(rows, size * count)
    columns = np.hstack([members, np.tile(np.arange(size * groups, width), (rows, 1))])
    chosen = np.argpartition(np.take_along_axis(matrix, columns, 1), -count, axis=1)[:, -count:]
    return np.take_along_axis(columns, chosen, 1)


def mean_of_largest(matrix: Floats, count: int) -> Floats:
    """For each row."""
    means: Floats = np.sort(np.take_along_axis(matrix, largest(matrix, count), 1)).mean(axis=1)
    return means


def unit_rows(vectors: Floats) -> Floats:
    """Each row scaled to length 1."""
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)
    return scaled
