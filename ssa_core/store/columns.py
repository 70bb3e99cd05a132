"""Tables of columns: row n is that of the word with the id n, and a record holds a block of rows.

Such a table has one shard, in which every array is aligned. So the rows of any ids are gathered
straight from the mapped file. A block's checksum is checked once, when it is first used.
"""

import struct
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any, Generic, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.arrays import (
    ALIGNMENT,
    ends_of,
    pack_arrays,
    ranges,
    unpack_arrays,
)
from ssa_core.store.dbm import DbmReader, fingerprint
from ssa_core.store.rows import Ints, Rows, count_of, rebuilt
from ssa_core.text.phrases import phrase_key


class Layout(Generic[Rows]):
    """How a block is stored: its number of rows, and then every array of its columns."""

    def __init__(self, empty: Rows, rows_per_key: int) -> None:
        """`empty` has no rows, and arrays of the stored types and numbers of dimensions."""
        self.empty, self.rows_per_key = empty, rows_per_key
        self.types = ["<u4", *(array.dtype.str for array in _arrays_of(empty))]

    def encode(self, block: Rows) -> bytes:
        """A record's value."""
        return pack_arrays([np.array([count_of(block)]), *_arrays_of(block)], self.types)

    def decode(self, value: memoryview) -> Rows:
        """Raises ValueError unless the columns fit each other."""
        (size,), *arrays = unpack_arrays(value, self.types)
        rest, columns = iter(arrays), list[Any]()
        for empty in self.empty:
            if isinstance(empty, tuple):
                ends, *cells = (next(rest) for _ in empty)
                is_rising = len(ends) == size + 1 and (ends[:-1] <= ends[1:]).all()
                if not is_rising or any(len(array) != ends[-1] for array in cells):
                    raise ValueError("its rows do not fit their arrays")
                columns.append(rebuilt(empty, [ends, *cells]))
            else:
                columns.append(next(rest).reshape((size, -1)[: empty.ndim]))
        return rebuilt(self.empty, columns)


def _arrays_of(rows: tuple[Any, ...]) -> Iterator[NDArray[Any]]:
    for column in rows:
        yield from column if isinstance(column, tuple) else [column]


class _Column(NamedTuple):
    """Where a column lies among a block's arrays."""

    array: int  # the number of its first
    cells: range  # If that holds the rows' ends: the numbers of the arrays that they point into.
    width: int | None  # of a row, if the column is a matrix


class Blocks:
    """Finds the arrays of a table's records in its one file. Its keys are 0, 1, 2, ..."""

    def __init__(self, files: DbmReader, types: Sequence[str]) -> None:
        self._files = files
        self._file = content = files.first_shard()
        # The whole file, seen as each array's type.
        self.views = [
            np.frombuffer(content, kind, len(content) // np.dtype(kind).itemsize) for kind in types
        ]
        self._item_sizes = [view.itemsize for view in self.views]
        self._lengths = struct.Struct(f"<{len(types)}Q")  # with which a block starts
        # Blocks × arrays: where each starts in its view. It is 0 until the block has been checked.
        self._starts = np.zeros((len(files), len(types)), np.int64)

    def starts(self, blocks: Ints) -> NDArray[np.int64]:
        """Arrays × blocks: where each starts in its view."""
        if len(unchecked := blocks[self._starts[blocks, 0] == 0]):
            self._check_many(np.unique(unchecked))
        return self._starts.take(blocks, axis=0).T

    def starts_of(self, block: int) -> list[int]:
        """The same of one block."""
        if not self._starts.item(block, 0):
            self._check(block)
        starts: list[int] = self._starts[block].tolist()
        return starts

    def _check(self, block: int) -> None:
        offset, starts = self._files.offset(phrase_key(block)), []
        start, lengths = offset + self._lengths.size, self._lengths.unpack_from(self._file, offset)
        for length, size in zip(lengths, self._item_sizes, strict=True):
            starts.append(start // size)
            start += -(-length * size // ALIGNMENT) * ALIGNMENT
        self._starts[block] = starts

    def _check_many(self, blocks: Ints) -> None:
        offsets, item_sizes = self._files.offsets(blocks)[:, None], np.array(self._item_sizes)
        octets = np.frombuffer(self._file, "<i8", len(self._file) // 8)
        sizes = octets[offsets // 8 + np.arange(len(item_sizes))] * item_sizes  # blocks × arrays
        sizes += -sizes % ALIGNMENT
        starts = offsets + self._lengths.size + sizes.cumsum(axis=1) - sizes
        self._starts[blocks] = starts // item_sizes


class Columns(Generic[Rows]):
    """Reads such a table. Threads and forked processes can share one."""

    def __init__(self, files: DbmReader, layout: Layout[Rows]) -> None:
        self._files, self._layout, self._blocks = files, layout, Blocks(files, layout.types)
        self._empty = [*cast(Any, layout.empty)._asdict().items()]
        first_block = layout.decode(files.required(phrase_key(0))) if len(files) else layout.empty
        self._plan: list[_Column] = []
        number = 1
        for column in first_block:
            arrays = len(column) if isinstance(column, tuple) else 1
            width = column.shape[1] if arrays == 1 and column.ndim > 1 else None
            self._plan.append(_Column(number, range(number + 1, number + arrays), width))
            number += arrays

    def take(self, ids: Ints, **most: Ints | int) -> Rows:
        """The rows of some ids, as copies. `most` cuts a column's rows after so many cells."""
        blocks, places = np.divmod(ids, self._layout.rows_per_key)
        starts, views, columns = self._blocks.starts(blocks), self._blocks.views, list[Any]()
        for (name, empty), (number, arrays, width) in zip(self._empty, self._plan, strict=True):
            view, at = views[number], starts[number] + places
            if arrays:
                firsts = view[at].astype(np.int64)
                sizes = view[at + 1] - firsts
                if name in most:
                    sizes = np.minimum(sizes, most[name])
                cells = [views[n].take(ranges(starts[n] + firsts, sizes)) for n in arrays]
                columns.append(rebuilt(empty, [ends_of(sizes), *cells]))
            elif width is not None:
                windows = np.ndarray(
                    (len(view) - width + 1, width), view.dtype, view, 0, view.strides * 2
                )
                columns.append(windows[starts[number] + places * width])
            else:
                columns.append(view[at])
        return rebuilt(self._layout.empty, columns)

    def row(self, id: int) -> list[Any]:
        """Quicker for one id: a number or a view for each array, but for those of ends."""
        block, place = divmod(id, self._layout.rows_per_key)
        starts, views, values = self._blocks.starts_of(block), self._blocks.views, []
        for number, arrays, width in self._plan:
            view, start = views[number], starts[number]
            if arrays:
                first, stop = view.item(start + place), view.item(start + place + 1)
                for n in arrays:
                    values.append(views[n][starts[n] + first : starts[n] + stop])
            elif width is not None:
                values.append(view[start + place * width : start + (place + 1) * width])
            else:
                values.append(view.item(start + place))
        return values

    def blocks(self) -> Iterator[Rows]:
        """All rows, in the order of their ids."""
        keys = map(phrase_key, range(len(self._files)))
        return map(self._layout.decode, map(self._files.required, keys))


class Keys:
    """Finds the id of a key. `hashes` are those of all keys, rising, so an id is a place there."""

    def __init__(self, hashes: NDArray[np.uint64]) -> None:
        self.hashes, self._listed = hashes, hashes.view(np.uint8).data.cast("Q")
        # Where the hashes with each first byte start. That halves the steps of a search.
        firsts = np.arange(256, dtype=np.uint64) << 56
        self._edges: list[int] = [*hashes.searchsorted(firsts).tolist(), len(hashes)]

    def __len__(self) -> int:
        return len(self.hashes)

    def find(self, key: str) -> int | None:
        """A key's id, if it has one."""
        wanted, listed = fingerprint(key.encode()), self._listed
        start, stop = self._edges[wanted >> 56], self._edges[(wanted >> 56) + 1]
        place = bisect_left(listed, wanted, start, stop)
        return place if place < len(listed) and listed[place] == wanted else None

    def find_many(self, keys: Sequence[str]) -> NDArray[np.int64]:
        """Each key's id, or -1."""
        return places_in(self.hashes, fingerprints(keys))


def fingerprints(texts: Sequence[str]) -> NDArray[np.uint64]:
    """64-bit hashes, which let tasks agree on words and titles without sharing a dictionary."""
    return np.fromiter(map(fingerprint, map(str.encode, texts)), np.uint64, len(texts))


def places_in(rising: Ints, wanted: Ints) -> NDArray[np.int64]:
    """The place of each wanted hash among some that rise, or -1."""
    if not len(rising):
        return np.full(len(wanted), -1)
    places = rising.searchsorted(wanted)
    return np.where(rising.take(places, mode="clip") == wanted, places, -1)
