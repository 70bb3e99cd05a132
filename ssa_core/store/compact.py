"""Profiles in about four bytes an entry, where plain ones take eight.

A value is the number of entries (uint32) and the unit of its weights (float32); each concept's low
half and each weight (uint16); and the concepts' high halves, in Elias and Fano's unary code.
"""

import struct

import numpy as np

from ssa_core.store.arrays import ends_of
from ssa_core.store.values import Profile, SparseRows

_HEAD = struct.Struct("<If")
_HALF = 16
_LEVELS = (1 << _HALF) - 1


def to_bytes(rows: SparseRows) -> list[bytes]:
    """Each row as `from_bytes` reads it. Its entry i sets bit i + its high half."""
    sizes, units = np.diff(rows.ends), rows.reduced(np.maximum, rows.weights) / _LEVELS
    levels = np.rint(rows.weights / rows.spread(units)).clip(min=1).astype("<u2")
    bits = (rows.columns >> _HALF) + np.arange(len(rows.columns)) - rows.spread(rows.ends[:-1])
    ends = ends_of(rows.reduced(np.maximum, bits).astype(np.int64) // 8 + 1)
    unary = np.zeros(8 * ends[-1], bool)
    unary[bits + rows.spread(8 * ends[:-1])] = True
    pieces = (
        map(_HEAD.pack, sizes.tolist(), units.tolist()),
        rows.cut(rows.columns.astype("<u2")),
        rows.cut(levels),
        rows._replace(ends=ends).cut(np.packbits(unary)),
    )
    return [*map(b"".join, zip(*pieces, strict=True))]


def from_bytes(value: memoryview) -> Profile:
    """Reads one value."""
    size, unit = _HEAD.unpack_from(value)
    lows, levels = np.frombuffer(value, "<u2", 2 * size, _HEAD.size).reshape(2, size)
    (bits,) = np.unpackbits(np.frombuffer(value[_HEAD.size + 4 * size :], np.uint8)).nonzero()
    highs = (bits - np.arange(size)).astype(np.uint32)
    return Profile(highs << _HALF | lows, levels * np.float32(unit))
