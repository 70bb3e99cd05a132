"""A value that is several arrays, which are read in place: nothing is copied."""

import struct
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ssa_core.text.phrases import MULTIPLIER

ALIGNMENT = 8
_CHECKSUM_SIZE = 4
_FEW_KEYS = 300  # A dict numbers so few more quickly than arrays do.


def pack_arrays(arrays: Sequence[NDArray[Any]], kinds: Sequence[str]) -> bytes:
    """Their lengths (uint64), and then each array from a multiple of eight bytes on.

    The last padding rounds up the record's checksum. So with keys of eight bytes, every value of a
    file is aligned. numpy would copy an array that is not, each time it searched it.
    """
    pieces = [np.array([array.size for array in arrays], "<u8").tobytes()]
    for array, kind in zip(arrays, kinds, strict=True):
        pieces += (content := array.astype(kind).tobytes()), bytes(-len(content) % ALIGNMENT)
    return b"".join([*pieces, bytes(ALIGNMENT - _CHECKSUM_SIZE)])


def unpack_arrays(value: memoryview, kinds: Sequence[str]) -> list[NDArray[Any]]:
    """The arrays that `pack_arrays` was given, each in one dimension."""
    lengths = np.frombuffer(value, "<u8", len(kinds))
    arrays, offset = [], lengths.nbytes
    for length, kind in zip(lengths.tolist(), kinds, strict=True):
        arrays.append(np.frombuffer(value, kind, length, offset))
        offset += arrays[-1].nbytes + -arrays[-1].nbytes % ALIGNMENT
    return arrays


def packed_sizes(value: memoryview, kinds: Sequence[str]) -> list[int]:
    """The bytes of such a value's lengths, and of each array with its padding.

    A kind ends with its items' size, as "<u4" does.
    """
    lengths = struct.unpack_from(f"<{len(kinds)}Q", value)
    sizes = (length * int(kind[-1]) for length, kind in zip(lengths, kinds, strict=True))
    return [8 * len(kinds), *(size + -size % ALIGNMENT for size in sizes)]


def ends_of(sizes: NDArray[np.integer] | NDArray[np.bool_]) -> NDArray[np.int64]:
    """From the sizes of rows that lie end to end: row n is `ends[n]:ends[n + 1]`."""
    ends = np.zeros(len(sizes) + 1, np.int64)
    np.add.accumulate(sizes, out=ends[1:], dtype=np.int64)
    return ends


def ranges(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """`range(start, start + length)` for each pair, end to end."""
    ends = ends_of(lengths)
    numbers: NDArray[np.int64] = (starts - ends[:-1]).repeat(lengths) + np.arange(ends[-1])
    return numbers


def numbered(keys: NDArray[np.integer]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """As `np.unique` with the inverse, but by a plain sort, which is quicker than argsort.

    A key and its place must fit into 63 bits together.
    """
    shift = len(keys).bit_length()
    packed = np.sort(keys.astype(np.int64, copy=False) << shift | np.arange(len(keys)))
    new, numbers = np.diff(packed >> shift, prepend=-1) > 0, np.empty(len(keys), np.int64)
    numbers[packed & ((1 << shift) - 1)] = new.cumsum() - 1
    return packed.compress(new) >> shift, numbers


def distinct(keys: NDArray[np.uint64]) -> tuple[NDArray[np.integer], NDArray[np.integer]]:
    """A position of each distinct key, and each key's number among those, in no set order.

    This is a hash table that is filled all at once: each slot keeps one of the keys that claim it.
    """
    if len(keys) <= _FEW_KEYS:
        listed = keys.tolist()
        lasts = {key: place for place, key in enumerate(listed)}
        numbered = {key: number for number, key in enumerate(lasts)}
        return np.array([*lasts.values()], int), np.array([*map(numbered.get, listed)], int)
    bits = len(keys).bit_length() - 1
    slots = ((keys * MULTIPLIER) >> (64 - bits)).view(np.int64)
    table = np.full(1 << bits, -1, np.int32)
    table[slots] = np.arange(len(keys), dtype=np.int32)
    used = np.flatnonzero(table >= 0)
    samples = table[used]
    table[used] = np.arange(len(used))
    numbers = table.take(slots).astype(np.int64)
    collided = np.flatnonzero(keys[samples].take(numbers) != keys)
    if len(collided):  # A smaller table takes the keys that lost their slots.
        more, places = distinct(keys[collided] * MULTIPLIER)
        numbers[collided] = len(samples) + places
        return np.append(samples, collided[more]), numbers
    return samples, numbers
