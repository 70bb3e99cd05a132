"""Profiles with a concept and its weight in one number, so that one sort brings many together.

From the top, a number of `pack` holds the concept, a byte for the profile's place among the sorted
ones, and a whole weight.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.values import Profile

Packed = NDArray[np.int64]

_CONCEPT_SHIFT, _ROW_SHIFT = 32, 24
_ROWS = np.arange(256) << _ROW_SHIFT

HEAVIEST = (1 << _ROW_SHIFT) - 1


def pack(profile: Profile) -> Packed:
    """The weights must be whole numbers, up to `HEAVIEST`."""
    halves = np.empty((len(profile.concepts), 2), "<u4")
    halves[:, 1], halves[:, 0] = profile
    return halves.view("<i8").ravel()


def unpack(profiles: Sequence[Packed], scales: Sequence[float]) -> Profile:
    """The profiles end to end, each with its weights scaled."""
    weights, concepts = np.concatenate(profiles).view("<u4").reshape(-1, 2).T
    return Profile(concepts, weights * np.array(scales).repeat([*map(len, profiles)]))


def cross_dots(profiles: Sequence[Packed]) -> NDArray[np.float32]:
    """The dot products of up to 256 profiles with each other. The diagonal has no meaning."""
    keys = np.concatenate(profiles)
    keys |= _ROWS[: len(profiles)].repeat([*map(len, profiles)])
    keys.sort()
    concepts, repeats = keys >> _CONCEPT_SHIFT, np.zeros(len(keys) + 1, bool)
    np.equal(concepts[1:], concepts[:-1], out=repeats[1:-1])
    # `cells` is concepts × profiles, and has only the concepts that two profiles share.
    shared = (repeats[1:] | repeats[:-1]).nonzero()[0]
    keys, columns = keys.take(shared), (~repeats.take(shared)).astype(np.intp).cumsum()
    cells = np.zeros((columns.item(-1) + 1 if len(columns) else 0, len(profiles)), np.float32)
    cells.ravel()[columns * len(profiles) + ((keys >> _ROW_SHIFT) & 255)] = keys & HEAVIEST
    products: NDArray[np.float32] = cells.T.dot(cells)
    return products


def row_keys(rows: Profile) -> NDArray[np.unsignedinteger]:
    """Each concept and its weight, which is a byte, as one number."""
    kind: Any = np.uint32 if rows.concepts.max(initial=0) < 1 << 24 else np.uint64
    keys: NDArray[np.unsignedinteger] = (rows.concepts.astype(kind) << 8) | rows.weights
    return keys


def row_dots(
    a: NDArray[np.unsignedinteger], b: NDArray[np.unsignedinteger]
) -> NDArray[np.floating]:
    """The dot product of each row of some `row_keys` with that row of others.

    The two rows are sorted as one, which brings a shared concept's two keys side by side.
    """
    both = np.hstack([a, b])
    both.sort(axis=1)
    line, width = both.ravel(), max(1, both.shape[1])
    same_concept = (line[:-1] ^ line[1:]) < 256
    shared = np.flatnonzero(same_concept & (line[:-1] > 0))  # A key of 0 only fills up a row.
    pairs = shared // width
    products = (line[shared] & 255) * (line[shared + 1] & 255)
    same_pair = (shared + 1) // width == pairs
    return np.bincount(pairs, products * same_pair, len(both)).astype(np.float64)
