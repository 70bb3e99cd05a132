"""Words and sparse vectors, as the tables give them."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.rows import Strings


def guest_prefix(code: str) -> str:
    """Keeps the keys of a bridge's second language apart. No word holds a colon."""
    return f"{code}:"


class Word(NamedTuple):
    """A term of a text. The counts of one that the model does not know are 0."""

    stem: str  # the key that its forms share
    frequency: int = 0
    articles: int = 0
    spelling: str = ""  # as the corpus mostly writes it, or an unknown word as it was typed, folded


class WordRows(NamedTuple):
    """The columns of the table `words`."""

    keys: Strings
    frequencies: NDArray[np.uint64]
    articles: NDArray[np.uint32]
    spellings: Strings

    @classmethod
    def of(cls, words: Iterable[Word]) -> "WordRows":
        """A row for each."""
        keys, frequencies, articles, spellings = [*zip(*words, strict=True)] or [()] * 4
        counts = np.array(frequencies, np.uint64), np.array(articles, np.uint32)
        return cls(Strings.of(keys), *counts, Strings.of(spellings))

    def words(self) -> list[Word]:
        """Each row."""
        counts = self.frequencies.tolist(), self.articles.tolist()
        return [*map(Word, self.keys.texts(), *counts, self.spellings.texts())]


class AliasRows(NamedTuple):
    """The columns of the table `aliases`."""

    keys: Strings  # the forms
    targets: Strings

    @classmethod
    def of(cls, aliases: Iterable[tuple[str, str]]) -> "AliasRows":
        """From forms, each with what it leads to."""
        forms, targets = [*zip(*aliases, strict=True)] or [()] * 2
        return cls(Strings.of(forms), Strings.of(targets))


class ProfileRows(NamedTuple):
    """The one column of a table of words' profiles, each in the code of `compact`."""

    profiles: Strings


class DenseRows(NamedTuple):
    """The one column of a table of words' dense vectors."""

    vectors: NDArray[np.floating]


class ItemRows(NamedTuple):
    """The one column of the table of concepts' Wikidata ids: 72 for Q72, and 0 for none."""

    items: NDArray[np.integer]


class Profile(NamedTuple):
    """A sparse vector: concept numbers in rising order, each with a positive weight."""

    concepts: NDArray[np.uint32]
    weights: NDArray[np.floating]

    @classmethod
    def from_bytes(cls, value: memoryview | bytes) -> "Profile":
        """Reads n concepts (uint32), and then n weights (float32)."""
        size = len(value) // 8
        return cls(np.frombuffer(value, "<u4", size), np.frombuffer(value, "<f4", size, 4 * size))

    @classmethod
    def rising(cls, concepts: NDArray[np.uint32], weights: NDArray[Any]) -> "Profile":
        """A copy of some cells in any order."""
        order = concepts.argsort()
        return cls(concepts.take(order), weights.take(order).astype(np.float64))

    def strongest(self, size: int) -> "Profile":
        """The `size` heaviest concepts. Among equal weights, lower concept numbers win."""
        if size >= len(self.weights):
            return self
        if size == 0:
            return Profile(self.concepts[:0], self.weights[:0])
        least = np.partition(self.weights, -size)[-size]
        keep = self.weights > least
        keep[np.flatnonzero(self.weights == least)[: size - np.count_nonzero(keep)]] = True
        return Profile(self.concepts[keep], self.weights[keep])


NO_PROFILE = Profile.from_bytes(b"")


class SparseRows(NamedTuple):
    """A sparse matrix in CSR form: row n is `columns[ends[n]:ends[n + 1]]` with its weights."""

    ends: NDArray[np.integer]
    columns: NDArray[np.integer]
    weights: NDArray[Any]

    @classmethod
    def of(cls, owners: NDArray[np.integer], columns: Any, weights: Any, rows: int) -> "SparseRows":
        """From cells in the order of their rows. `owners` has each one's row."""
        return cls(owners.searchsorted(np.arange(rows + 1)), columns, weights)

    def sizes(self) -> NDArray[np.integer]:
        """Each row's number of cells."""
        return self.ends[1:] - self.ends[:-1]

    def owners(self) -> NDArray[np.int64]:
        """Each cell's row."""
        return self.spread(np.arange(len(self.ends) - 1))

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each row's value, beside each of its weights."""
        return values.repeat(self.sizes())

    def where(self, kept: NDArray[np.bool_]) -> "SparseRows":
        """With only some of the cells."""
        (cells,) = kept.nonzero()
        return SparseRows(cells.searchsorted(self.ends), self.columns[cells], self.weights[cells])

    def strongest_first(self) -> "SparseRows":
        """For weights in a byte: each row's cells by falling weight, and then by column."""
        keys = self.owners() << 40 | (~self.weights).astype(np.int64) << 32 | self.columns
        keys.sort()
        return SparseRows(self.ends, keys.astype(np.uint32), ~(keys >> 32).astype(np.uint8))

    def times(self, dense: NDArray[np.float32]) -> NDArray[np.float32]:
        """The product with a matrix. A row's result does not depend on the other rows."""
        from scipy.sparse import csr_array  # Slow to import, and a pair of words does without it.

        cells = self.weights.astype(np.float32), self.columns, self.ends
        product: NDArray[np.float32] = csr_array(cells, (len(self.ends) - 1, len(dense))) @ dense
        return product

    def reduced(self, operation: np.ufunc, values: NDArray[Any]) -> NDArray[np.float64]:
        """The sum or the like of the values in each row, and 0 for an empty one."""
        (filled,) = self.sizes().nonzero()
        results = np.zeros(len(self.ends) - 1)
        results[filled] = operation.reduceat(values, self.ends[filled])
        return results

    def inverse_lengths(self) -> NDArray[np.float64]:
        """What gives each row length 1, and 0 for an empty one."""
        squares = self.reduced(np.add, np.square(self.weights, dtype=np.float64))
        return 1 / np.sqrt(np.where(squares > 0, squares, np.inf))

    def cut(self, values: NDArray[Any]) -> list[bytes]:
        """The bytes of the values in each row."""
        content, edges = values.tobytes(), (self.ends * values.itemsize).tolist()
        return [content[start:stop] for start, stop in pairwise(edges)]

    def to_bytes(self) -> list[bytes]:
        """Each row as `Profile.from_bytes` reads it."""
        columns = self.cut(self.columns.astype("<u4")), self.cut(self.weights.astype("<f4"))
        return [*map(bytes.__add__, *columns)]
