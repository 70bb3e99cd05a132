"""Integer counts of 64-bit keys. Sums of integers do not depend on how the input was split."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .arrays import Ints, Keys, run_starts, run_sums

BUFFERED_BYTES = 320_000_000
MERGED_AT_ONCE = 8_000_000


@dataclass(frozen=True)
class Counts:
    """How often each key was seen."""

    keys: Keys  # distinct and rising
    counts: Ints

    @classmethod
    def total(cls, parts: Iterable["Counts"]) -> "Counts":
        """Adds up any number of parts, in memory proportional to the result."""
        held: list[Counts] = [cls(np.empty(0, np.uint64), np.empty(0, np.int64))]
        waiting = 0
        for part in parts:
            held.append(part)
            waiting += len(part.keys)
            if waiting > MERGED_AT_ONCE:
                held, waiting = [cls._merge(held)], 0
        return cls._merge(held)

    @classmethod
    def _merge(cls, parts: Sequence["Counts"]) -> "Counts":
        keys = np.concatenate([part.keys for part in parts])
        order = np.argsort(keys, kind="stable")  # Timsort, which only has to merge the runs.
        keys = keys.take(order)
        counts = np.concatenate([part.counts for part in parts], dtype=np.int64).take(order)
        starts = run_starts(keys)
        return cls(keys.take(starts), run_sums(counts, starts))

    def __reduce__(self) -> tuple[Any, ...]:
        """Nearly all steps between keys fit in two bytes, and counts in one."""
        steps = self.keys.copy()
        steps[1:] -= self.keys[:-1]
        return _from_steps, (_narrowed(steps, np.uint16), _narrowed(self.counts, np.uint8))


_Narrowed = tuple[Ints, Ints]


def _narrowed(numbers: Ints, kind: type[np.unsignedinteger[Any]]) -> _Narrowed:
    """The numbers in a small type, whose top value stands for the next of the large ones."""
    large = np.flatnonzero(numbers >= np.iinfo(kind).max)
    small = numbers.astype(kind)
    small[large] = np.iinfo(kind).max
    return small, numbers[large]


def _widened(small: Ints, large: Ints) -> Any:
    numbers = small.astype(large.dtype)
    numbers[np.flatnonzero(small == np.iinfo(small.dtype).max)] = large
    return numbers


def _from_steps(steps: _Narrowed, counts: _Narrowed) -> Counts:
    keys = _widened(*steps)
    return Counts(np.cumsum(keys, out=keys), _widened(*counts))


class Batch(NamedTuple):
    """The keys `base + offsets`. Offsets of 32 bits take half the room, and half the time to sort.

    An offset with all its bits set stands for no key. The keys of two bases never interleave.
    """

    base: int
    offsets: Ints  # unsigned


# For a base: the first key of each partition, and the key after the last partition's.
Bounds = Callable[[int], Ints]


@dataclass
class _Buffer:
    """One array that is filled again and again, since fresh memory costs as much as copying."""

    array: Ints
    size: int = 0

    def extend(self, values: Ints) -> None:
        """Appends values."""
        start, self.size = self.size, self.size + len(values)
        if self.size > len(self.array):
            self.array.resize(self.size + self.size // 16, refcheck=False)
        self.array[start : self.size] = values

    def take(self) -> Ints:
        """The values so far. They last until the next are appended."""
        size, self.size = self.size, 0
        self.array.resize(size, refcheck=False)
        return self.array


class KeyCounter:
    """Counts in a mapper, so that the shuffle carries a few large records and not many small."""

    def __init__(self, bounds: Bounds, share: float = 1) -> None:
        """`share` is its part of the mapper's buffer."""
        self._bounds = bounds
        self._capacity = share * BUFFERED_BYTES
        self._held: dict[int, _Buffer] = {}
        self._size = 0

    def add(self, batches: Iterable[Batch]) -> Iterator[tuple[int, Counts]]:
        """Takes keys. Gives the counts so far, by partition, whenever the buffer is full."""
        for base, offsets in batches:
            self._held.setdefault(base, _Buffer(offsets[:0].copy())).extend(offsets)
            self._size += offsets.nbytes
            if self._size >= self._capacity:
                yield from self.flush()

    def flush(self) -> Iterator[tuple[int, Counts]]:
        """Empties the buffer: sorts its keys, and gives their counts by partition."""
        bases, self._size = sorted(self._held), 0
        partitions = [self._sorted(base) for base in bases]
        for number, runs in enumerate(zip(*partitions, strict=True)):
            keys, counts = [], []
            for base, offsets in zip(bases, runs, strict=True):
                starts = run_starts(offsets)
                keys.append(offsets.take(starts) + np.uint64(base))
                counts.append(np.diff(starts, append=len(offsets)))
            if any(map(len, keys)):
                yield number, Counts(np.concatenate(keys), np.concatenate(counts))

    def _sorted(self, base: int) -> list[Ints]:
        """Takes out the offsets of a base, by partition."""
        offsets = self._held[base].take()
        offsets.sort()
        bounds = np.maximum(self._bounds(base), base) - base
        bounds = np.minimum(bounds, np.iinfo(offsets.dtype).max).astype(offsets.dtype)
        return np.split(offsets, offsets.searchsorted(bounds))[1:-1]
