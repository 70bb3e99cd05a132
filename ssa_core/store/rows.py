"""Many rows as a tuple of columns, and the few operations that all such tuples share.

A column is an array with an item for each row. Where rows differ in length, it is instead a tuple
of their `ends` and of arrays that hold them end to end, as `SparseRows` and `Strings` are.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.arrays import ends_of, ranges

Item = TypeVar("Item")
Rows = TypeVar("Rows", bound=tuple[Any, ...])
Ints = NDArray[np.integer]

_MERGED_AT_ONCE = 4096


class Strings(NamedTuple):
    """A column of byte strings. String n is `content[ends[n]:ends[n + 1]]`."""

    ends: Ints
    content: NDArray[np.uint8]

    @classmethod
    def of(cls, values: Iterable[bytes | memoryview | str]) -> "Strings":
        """Texts are stored in UTF-8."""
        encoded = [value.encode() if isinstance(value, str) else value for value in values]
        sizes = np.fromiter(map(len, encoded), np.int64, len(encoded))
        return cls(ends_of(sizes), np.frombuffer(b"".join(encoded), np.uint8))

    def values(self) -> list[bytes]:
        """Each string."""
        content = self.content.tobytes()
        return [content[start:stop] for start, stop in pairwise(self.ends.tolist())]

    def texts(self) -> list[str]:
        """Each string, decoded."""
        return [*map(bytes.decode, self.values())]


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """So many at a time, and then the rest."""
    rest = iter(items)
    return iter(lambda: [*islice(rest, size)], [])


def rebuilt(like: Rows, columns: Iterable[Any]) -> Rows:
    """A tuple of the same class with other columns."""
    return type(like)(*columns)


def count_of(rows: tuple[Any, ...]) -> int:
    """The number of rows."""
    first = rows[0]
    return len(first[0]) - 1 if isinstance(first, tuple) else len(first)


def taken(rows: Rows, places: Ints) -> Rows:
    """The rows at some places."""
    return rebuilt(rows, (heads(c, places) if isinstance(c, tuple) else c[places] for c in rows))


def heads(column: Rows, places: Ints, most: Ints | int | None = None) -> Rows:
    """Some rows of a column whose rows differ in length, each cut after its `most` first cells."""
    ends, *arrays = column
    starts = ends[places].astype(np.int64)
    sizes = ends[places + 1] - starts
    if most is not None:
        sizes = np.minimum(sizes, most)
    cells = ranges(starts, sizes)
    return rebuilt(column, [ends_of(sizes), *(array.take(cells, axis=0) for array in arrays)])


def end_to_end(columns: Sequence[Rows]) -> Rows:
    """Such columns, one after the other."""
    ends, *arrays = zip(*columns, strict=True)
    sizes = np.concatenate([own[1:] - own[:-1] for own in ends])
    return rebuilt(columns[0], [ends_of(sizes), *map(np.concatenate, arrays)])


def sliced(rows: Rows, start: int, stop: int) -> Rows:
    """A run of the rows, without a copy."""
    columns = (cut(c, start, stop) if isinstance(c, tuple) else c[start:stop] for c in rows)
    return rebuilt(rows, columns)


def cut(column: Rows, start: int, stop: int) -> Rows:
    """The same of one column whose rows differ in length."""
    ends = column[0][start : stop + 1]
    return rebuilt(column, [ends - ends[0], *(a[ends[0] : ends[-1]] for a in column[1:])])


def joined(runs: Sequence[Rows]) -> Rows:
    """One run or more, end to end."""
    columns = zip(*runs, strict=True)
    return rebuilt(
        runs[0], (end_to_end(c) if isinstance(c[0], tuple) else np.concatenate(c) for c in columns)
    )


def in_blocks(runs: Iterable[Rows], size: int) -> Iterator[Rows]:
    """The same rows, `size` at a time. Only the last block may have fewer."""
    waiting: list[Rows] = []
    for run in filter(count_of, runs):
        start = 0
        if waiting:
            start = min(count_of(run), size - count_of(waiting[0]))
            waiting = [joined([*waiting, sliced(run, 0, start)])]
            if count_of(waiting[0]) == size:
                yield waiting.pop()
        for first in range(start, count_of(run), size):
            block = sliced(run, first, min(first + size, count_of(run)))
            if count_of(block) == size:
                yield block
            else:
                waiting = [block]
    yield from waiting


class Merger:
    """Puts the rows of two sources in the order of their hashes. Of equal ones, the new stays."""

    def __init__(self, old: NDArray[np.uint64], new: NDArray[np.uint64]) -> None:
        """The arguments are each source's hashes, which within a source are distinct."""
        self.hashes, self._places = np.unique(np.append(new, old), return_index=True)
        self._new = len(new)

    def rows(self, old: Callable[[Ints], Rows], new: Callable[[Ints], Rows]) -> Iterator[Rows]:
        """Runs of all rows. Each argument gives those at some places of its source."""
        for start in range(0, len(self._places), _MERGED_AT_ONCE):
            places = self._places[start : start + _MERGED_AT_ONCE]
            is_new = places < self._new
            sources = (new, places[is_new]), (old, places[~is_new] - self._new)
            parts = [take(chosen) for take, chosen in sources if len(chosen)]
            new_first = np.argsort(~is_new, kind="stable")  # the order of the rows in `parts`
            yield taken(joined(parts), new_first.argsort())
