"""A value that is several arrays, which are read in place: nothing is copied."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

_ALIGNMENT = 8
_CHECKSUM_SIZE = 4


def pack_arrays(arrays: Sequence[NDArray[Any]], kinds: Sequence[str]) -> bytes:
    """Their lengths (uint64), and then each array from a multiple of eight bytes on.

    The last padding rounds up the record's checksum. So with keys of eight bytes, every value of a
    file is aligned. numpy would copy an array that is not, each time it searched it.
    """
    pieces = [np.array([array.size for array in arrays], "<u8").tobytes()]
    for array, kind in zip(arrays, kinds, strict=True):
        pieces += (content := array.astype(kind).tobytes()), bytes(-len(content) % _ALIGNMENT)
    return b"".join([*pieces, bytes(_ALIGNMENT - _CHECKSUM_SIZE)])


def unpack_arrays(value: memoryview, kinds: Sequence[str]) -> list[NDArray[Any]]:
    """The arrays that `pack_arrays` was given, each in one dimension."""
    lengths = np.frombuffer(value, "<u8", len(kinds))
    arrays, offset = [], lengths.nbytes
    for length, kind in zip(lengths.tolist(), kinds, strict=True):
        arrays.append(np.frombuffer(value, kind, length, offset))
        offset += arrays[-1].nbytes + -arrays[-1].nbytes % _ALIGNMENT
    return arrays


def packed_sizes(value: memoryview, kinds: Sequence[str]) -> list[int]:
    """The bytes of such a value's lengths, and of each array with its padding."""
    arrays = unpack_arrays(value, kinds)
    return [8 * len(kinds), *(own.nbytes + -own.nbytes % _ALIGNMENT for own in arrays)]


def ends_of(sizes: NDArray[np.integer]) -> NDArray[np.int64]:
    """From the sizes of rows that lie end to end: row n is `ends[n]:ends[n + 1]`."""
    ends = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=ends[1:])
    return ends


def ranges(starts: NDArray[np.integer], lengths: NDArray[np.integer]) -> NDArray[np.int64]:
    """`range(start, start + length)` for each pair, end to end."""
    ends = ends_of(lengths)
    numbers: NDArray[np.int64] = np.repeat(starts - ends[:-1], lengths) + np.arange(ends[-1])
    return numbers
