"""The table of names: for each word or phrase, the concepts that it may name.

A name is known by its `phrase_hash`. A record holds all names of one range of hashes, sorted.
"""

from bisect import bisect_left
from collections.abc import Callable
from enum import IntFlag
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.arrays import distinct, ends_of
from ssa_core.store.values import SparseRows

NAMES_PER_KEY = 8192  # on average
MAX_NAME_WORDS = 12  # No search goes further. A longer title is listed, but found only whole.
MOST_SENSES = 64
_FEW_NAMES = 8  # for each record. Fewer are quicker to look up one by one.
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
    """Looks names up. `read` gives the record of one of the table's keys."""

    def __init__(self, read: Callable[[int], NameRows], keys: int) -> None:
        self._read, self._keys = read, keys
        self._records: dict[int, tuple[memoryview, memoryview, memoryview, NameRows]] = {}

    def __bool__(self) -> bool:
        return self._keys > 0

    def find(self, name: int) -> tuple[float, bool]:
        """A hash's keyphraseness, or 0 if it is no name; and whether a longer name begins so."""
        hashes, sizes, _, rows = self._record(name)
        place = bisect_left(hashes, name)
        if place == len(hashes) or hashes[place] != name:
            return 0.0, False
        return sizes[place] % _BEGINS and rows.keyphraseness.item(place), sizes[place] >= _BEGINS

    def find_many(self, names: NDArray[np.uint64]) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
        """`find` of each hash. Many are looked up a record at a time."""
        if len(names) < _FEW_NAMES * self._keys or not self:
            found = np.array([*map(self.find, names.tolist())], np.float64).reshape(-1, 2)
            return found[:, 0], found[:, 1] > 0
        samples, places = distinct(names)
        order = names.take(samples).argsort()
        wanted, ranks = names.take(samples.take(order)), np.empty_like(order)
        ranks[order] = np.arange(len(order))
        places = ranks.take(places)
        keyphraseness, sizes = np.zeros(len(wanted)), np.zeros(len(wanted), np.uint8)
        edges = key_of(wanted, self._keys).searchsorted(np.arange(self._keys + 1, dtype=np.uint64))
        for start, stop in pairwise(np.unique(edges).tolist()):
            rows = self._record(wanted.item(start))[-1]
            at = rows.keys.searchsorted(wanted[start:stop])
            (inside,) = (at < len(rows.keys)).nonzero()
            met = inside[rows.keys[at[inside]] == wanted[start + inside]]
            keyphraseness[start + met] = rows.keyphraseness[at[met]]
            sizes[start + met] = rows.sizes[at[met]]
        keyphraseness[sizes % _BEGINS == 0] = 0
        return keyphraseness.take(places), (sizes >= _BEGINS).take(places)

    def get(self, name: int) -> Entry | None:
        """A name's senses."""
        hashes, _, ends, rows = self._record(name)
        place = bisect_left(hashes, name)
        if place == len(hashes) or hashes[place] != name or ends[place] == ends[place + 1]:
            return None
        own = slice(ends[place], ends[place + 1])
        return Entry(
            rows.keyphraseness.item(place),
            rows.concepts[own].tolist(),
            rows.weights[own].tolist(),
            rows.lower[own].tolist(),
            rows.routes[own].tolist(),
        )

    def senses_of(self, names: NDArray[np.uint64], most: int, unlinked: float) -> SparseRows:
        """Names × concepts: the first senses' shares of the links.

        Another sense is presumed, with as many links as a keyphraseness of `unlinked` would give.
        """
        entries = [self.get(name) if self else None for name in names.tolist()]
        concepts, shares = list[int](), list[float]()
        for entry in filter(None, entries):
            total = sum(entry.weights) * (1 + unlinked / entry.keyphraseness)
            concepts += entry.concepts[:most]
            shares += (weight / total for weight in entry.weights[:most])
        sizes = np.array([min(most, len(entry.concepts)) if entry else 0 for entry in entries], int)
        return SparseRows(ends_of(sizes), np.array(concepts, int), np.array(shares))

    def _record(self, name: int) -> tuple[memoryview, memoryview, memoryview, NameRows]:
        key = (name >> 32) * self._keys >> 32  # `key_of`, without the call
        if key not in self._records:
            rows = self._read(key)
            hashes, ends = rows.keys.view(np.uint8).data.cast("Q"), ends_of(rows.senses())
            self._records[key] = hashes, rows.sizes.data, ends.astype(np.int32).data, rows
        return self._records[key]
