"""Profiles in under three bytes an entry, where plain ones take eight.

Weights are rounded to 16 bits. A profile has few distinct ones, since they follow from small
counts, so each is listed once. Concepts and listed weights are in Elias and Fano's code: each
number's low bits as they are, and the rest in unary. docs/model-format.md has the layout.
"""

import struct
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.arrays import ends_of, numbered
from ssa_core.store.rows import Strings
from ssa_core.store.values import Profile, ProfileRows, SparseRows

Numbers = NDArray[np.int64]

# The numbers of entries and of distinct weights; their unit; the low bits of concepts and weights.
_HEAD = struct.Struct("<IHfBB")
_LEVELS = (1 << 16) - 1


class _Rising(NamedTuple):
    """Rows of rising numbers in Elias and Fano's code. Number i sets bit i + its high part."""

    rows: SparseRows
    places: Numbers  # of each number in its row
    widths: Numbers  # of each row's low parts
    unary: Numbers  # the bit that each number sets
    unary_sizes: Numbers

    @classmethod
    def of(cls, ends: Numbers, numbers: Numbers) -> "_Rising":
        rows = SparseRows(ends, numbers, numbers)
        places = np.arange(len(numbers)) - rows.spread(ends[:-1])
        gaps = rows.reduced(np.maximum, numbers).astype(np.int64) // np.diff(ends).clip(min=1)
        widths = _bit_lengths(gaps >> 1)
        unary = (numbers >> rows.spread(widths)) + places
        return cls(rows, places, widths, unary, rows.reduced(np.maximum, unary + 1).astype(int))


def rounded_rows(rows: SparseRows) -> ProfileRows:
    """For `pmi` and `esa`."""
    return ProfileRows(Strings.of(to_bytes(rows)))


def unrounded_rows(rows: SparseRows) -> ProfileRows:
    """For `near`."""
    return ProfileRows(Strings.of(map(unrounded, rows.to_bytes())))


def to_bytes(rows: SparseRows) -> list[bytes]:
    """Each row as `from_bytes` reads it."""
    ends = rows.ends.astype(np.int64)
    sizes, units = np.diff(ends), rows.reduced(np.maximum, rows.weights) / _LEVELS
    drops = _LEVELS - np.rint(rows.weights / rows.spread(units)).clip(min=1).astype(np.int64)
    firsts = np.arange(len(ends)) << 16
    listed, choices = numbered(rows.spread(firsts[:-1]) | drops)
    concepts = _Rising.of(ends, rows.columns.astype(np.int64))
    weights = _Rising.of(listed.searchsorted(firsts), listed & _LEVELS)
    distinct = np.diff(weights.rows.ends)
    widths = _bit_lengths((distinct - 1).clip(min=0))

    # Where each row's five runs of bits start, and where its last ends.
    runs = [sizes * concepts.widths, distinct * weights.widths, sizes * widths]
    starts = np.cumsum([0 * sizes, *runs, concepts.unary_sizes, weights.unary_sizes], axis=0)
    edges = ends_of((starts[-1] + 7) // 8)
    starts += 8 * edges[:-1]
    words = np.zeros(edges[-1] // 4 + 2, np.int64)  # each has 32 bits, and what runs over

    def put(bits: Numbers, values: Numbers | int) -> None:
        np.add.at(words, bits >> 5, values << (bits & 31))

    for code, lows, highs in zip((concepts, weights), starts[:2], starts[3:], strict=False):
        own = code.rows.spread(code.widths)
        put(code.rows.spread(lows) + code.places * own, code.rows.columns & ((1 << own) - 1))
        put(code.rows.spread(highs) + code.unary, 1)
    choices -= rows.spread(weights.rows.ends[:-1])
    put(rows.spread(starts[2]) + concepts.places * rows.spread(widths), choices)
    words[1:] += words[:-1] >> 32
    content = words.astype("<u4").tobytes()
    fields = (sizes, distinct, units, concepts.widths, weights.widths)
    heads = map(_HEAD.pack, *(field.tolist() for field in fields))
    return [h + content[a:b] for h, (a, b) in zip(heads, pairwise(edges.tolist()), strict=True)]


def unrounded(plain: bytes | memoryview) -> bytes:
    """A value that lists no weights, and holds a profile as `Profile.from_bytes` reads it."""
    return _HEAD.pack(len(plain) // 8, 0, 0, 0, 0) + plain


def from_bytes(value: memoryview) -> Profile:
    """Reads one value."""
    size, distinct, unit, concept_bits, weight_bits = _HEAD.unpack_from(value)
    if not distinct:
        return Profile.from_bytes(bytes(value[_HEAD.size :]))
    bits = np.unpackbits(np.frombuffer(value, np.uint8, offset=_HEAD.size), bitorder="little")
    shapes = (size, concept_bits), (distinct, weight_bits), (size, (distinct - 1).bit_length())
    fields = []
    for count, width in shapes:
        fields.append(bits[: count * width].reshape(count, width) @ (1 << np.arange(width)))
        bits = bits[count * width :]
    highs = bits.nonzero()[0] - np.arange(size + distinct)
    concepts = highs[:size] << concept_bits | fields[0]
    drops = (highs[size:] - highs[size - 1 : size]) << weight_bits | fields[1]
    weights = (_LEVELS - drops).astype(np.float32) * np.float32(unit)
    return Profile(concepts.astype(np.uint32), weights[fields[2]])


def _bit_lengths(numbers: Numbers) -> Numbers:
    lengths: Numbers = np.frexp(numbers)[1].astype(np.int64)
    return lengths
