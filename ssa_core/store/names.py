"""The table of names: for each word or phrase, the concepts that it may name.

A name is known by its `phrase_hash`. A record holds all names of one range of hashes, sorted.
"""

from bisect import bisect_left
from enum import IntFlag
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.arrays import ends_of, ranges
from ssa_core.store.columns import Blocks
from ssa_core.store.dbm import DbmReader
from ssa_core.store.rows import Ints, heads
from ssa_core.store.values import SparseRows

NAMES_PER_KEY = 8192  # on average
MAX_NAME_WORDS = 12  # No search goes further. A longer title is listed, but found only whole.
MOST_SENSES = 64
_FEW_NAMES = 100  # Fewer are quicker to look up one by one.
_BEGINS = 0x80  # In a name's size: it is the beginning of a longer name.


class Route(IntFlag):
    """How a name leads to a concept."""

    ANCHOR = 1
    TITLE = 2
    REDIRECT = 4
    SHORTENED = 8  # a title without its qualifier, or without what follows a comma
    LISTED = 16  # on the disambiguation page of that name
    SURNAME = 32  # the last word of a title of two or three capitalized words


class NameRows(NamedTuple):
    """A run of names, and then their senses end to end, each name's heaviest first."""

    keys: NDArray[np.uint64]
    keyphraseness: NDArray[np.floating]
    sizes: NDArray[np.uint8]  # see `sizes_of`
    concepts: NDArray[np.uint32]
    weights: NDArray[np.floating]  # links, or what another route is worth in links
    lower: NDArray[np.uint8]  # the share of those links that have no capital, of 255
    routes: NDArray[np.uint8]

    @staticmethod
    def sizes_of(senses: NDArray[np.integer], begins: NDArray[np.bool_]) -> NDArray[np.uint8]:
        """Each name's number of senses, and whether a longer name begins with it, in a byte."""
        return (senses | begins * _BEGINS).astype(np.uint8)

    def senses(self) -> NDArray[np.uint8]:
        """How many each name has."""
        return self.sizes % np.uint8(_BEGINS)

    def begins(self) -> NDArray[np.bool_]:
        """Whether a longer name begins with each."""
        return self.sizes >= _BEGINS


NAME_TYPES = "<u8", "<f2", "u1", "<u4", "<f2", "u1", "u1"
NO_NAMES = NameRows._make(np.empty(0, kind) for kind in NAME_TYPES)


class Entry(NamedTuple):
    """One name of `NameRows`. It has at least one sense."""

    keyphraseness: float
    concepts: list[int]
    weights: list[float]
    lower: list[int]
    routes: list[int]


def key_of(name: Any, keys: int) -> Any:
    """Which of a table's keys has a hash, or each hash of an array."""
    return (name >> 32) * keys >> 32


class Names:
    """Looks names up, straight in the mapped file. With no table, it is empty and so false."""

    def __init__(self, files: DbmReader | None) -> None:
        self._keys = len(files) if files else 0
        if files:
            self._blocks = Blocks(files, NAME_TYPES)
            hashes = self._blocks.views[0]
            self._listed = hashes.view(np.uint8).data.cast("Q")
            # By a name's place among the file's hashes: its first sense's number in its record.
            # Only the pages of the records that are used take any memory.
            self._firsts = np.zeros(len(hashes), np.int32)
            self._counts = np.full(self._keys, -1)  # of each record's names, once it is used

    def __bool__(self) -> bool:
        return self._keys > 0

    def find_many(self, names: NDArray[np.uint64]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """Each hash's keyphraseness, or 0 if it is no name; and whether a longer name begins so."""
        if not self:
            return np.zeros(len(names)), np.zeros(len(names), bool)
        _, _, keyphraseness, sizes = self._found(names)
        return keyphraseness, sizes >= _BEGINS

    def take(self, names: NDArray[np.uint64]) -> NameRows:
        """The row of each hash. One that is no name has no senses."""
        if not self:
            return NameRows(names, np.zeros(len(names)), np.zeros(len(names), "u1"), *NO_NAMES[3:])
        starts, places, keyphraseness, sizes = self._found(names)
        counts, views = sizes % _BEGINS, self._blocks.views
        cells = ranges(self._firsts.take(places), counts) + starts[3:].repeat(counts, axis=1)
        return NameRows(names, keyphraseness, sizes, *map(np.ndarray.take, views[3:], cells))

    def get(self, name: int) -> Entry | None:
        """A name's senses."""
        if not self:
            return None
        key = key_of(name, self._keys)
        starts, views, count = self._blocks.starts_of(key), self._blocks.views, self._count(key)
        place = bisect_left(self._listed, name, starts[0], starts[0] + count)
        row, first = place - starts[0], self._firsts.item(place)
        size = (
            row < count and self._listed[place] == name and views[2].item(starts[2] + row) % _BEGINS
        )
        if not size:
            return None
        cells = (views[n][starts[n] + first :][:size].tolist() for n in range(3, len(views)))
        return Entry(views[1].item(starts[1] + row), *cells)

    def senses_of(self, names: NDArray[np.uint64], most: int, unlinked: float) -> SparseRows:
        """Names × concepts: the first senses' shares of the links.

        Another sense is presumed, with as many links as a keyphraseness of `unlinked` would give.
        """
        rows = self.take(names)
        senses = SparseRows(
            ends_of(rows.senses()), rows.concepts.astype(int), rows.weights.astype(float)
        )
        totals = senses.reduced(np.add, senses.weights) * (
            1 + unlinked / rows.keyphraseness.clip(min=1e-30)
        )
        return heads(
            senses._replace(weights=senses.weights / senses.spread(totals)),
            np.arange(len(names)),
            most,
        )

    def _found(
        self, names: NDArray[np.uint64]
    ) -> tuple[Ints, Ints, NDArray[np.float64], NDArray[np.uint8]]:
        """For each hash: its record's `starts`, its place among all hashes, and its two numbers."""
        keys = key_of(names, self._keys).view(np.int64)
        for key in {*keys[self._counts.take(keys) < 0].tolist()}:
            self._count(key)
        starts, counts = self._blocks.starts(keys), self._counts.take(keys)
        hashes, keyphraseness, sizes, *_ = self._blocks.views
        places = self._places(names, starts[0], starts[0] + counts)
        rows = places - starts[0]
        sizes = sizes.take(starts[2] + rows) * ((hashes.take(places) == names) & (rows < counts))
        is_name = sizes % _BEGINS > 0
        return (
            starts,
            places,
            np.where(is_name, keyphraseness.take(starts[1] + rows), 0).astype(float),
            sizes,
        )

    def _places(self, names: NDArray[np.uint64], starts: Ints, stops: Ints) -> Ints:
        """Where each hash lies in its range of the file, if it is there: a binary search of all."""
        if len(names) < _FEW_NAMES:
            listed = names.tolist(), starts.tolist(), stops.tolist()
            return np.array([*map(partial(bisect_left, self._listed), *listed)], np.int64)
        places, lasts, hashes = starts, np.maximum(starts, stops - 1), self._blocks.views[0]
        for bit in reversed(range(int((lasts - starts).max()).bit_length())):
            further = np.minimum(places + (1 << bit), lasts)
            places = np.where(hashes.take(further) <= names, further, places)
        return places

    def _count(self, key: int) -> int:
        """A record's number of names. Its `_firsts` are then filled in."""
        if self._counts.item(key) < 0:
            starts = self._blocks.starts_of(key)
            count = self._listed[starts[0] - len(NAME_TYPES)]  # A record starts with its lengths.
            senses = self._blocks.views[2][starts[2] :][:count] % _BEGINS
            self._firsts[starts[0] :][:count] = ends_of(senses)[:-1]
            self._counts[key] = count
        return int(self._counts[key])
