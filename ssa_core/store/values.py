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


class Profile(NamedTuple):
    """A sparse vector: concept numbers in rising order, each with a positive weight."""

    concepts: NDArray[np.uint32]
    weights: NDArray[np.floating]

    @classmethod
    def from_bytes(cls, value: memoryview | bytes) -> "Profile":
        """Reads n concepts (uint32), and then n weights (float32)."""
        size = len(value) // 8
        return cls(np.frombuffer(value, "<u4", size), np.frombuffer(value, "<f4", size, 4 * size))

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
    """Many profiles in CSR form: row n is `columns[ends[n]:ends[n + 1]]` with its weights."""

    ends: NDArray[np.integer]
    columns: NDArray[np.integer]
    weights: NDArray[Any]

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """Each row's value, beside each of its weights."""
        return np.repeat(values, np.diff(self.ends))

    def reduced(self, operation: np.ufunc, values: NDArray[Any]) -> NDArray[np.float64]:
        """The sum or the like of the values in each row, and 0 for an empty one."""
        filled = np.flatnonzero(np.diff(self.ends))
        results = np.zeros(len(self.ends) - 1)
        results[filled] = operation.reduceat(values, self.ends[filled])
        return results

    def inverse_lengths(self) -> NDArray[np.float64]:
        """What gives each row length 1, and 0 for an empty one."""
        squares = self.reduced(np.add, np.square(self.weights, dtype=np.float64))
        return 1 / np.sqrt(np.where(squares > 0, squares, np.inf))

    def padded(self) -> Profile:
        """As two arrays of rows × the longest row's entries, filled up with weights of 0."""
        sizes = np.diff(self.ends)
        filled = np.arange(sizes.max(initial=0)) < sizes[:, None]
        columns, weights = (np.zeros(filled.shape, cells.dtype) for cells in self[1:])
        columns[filled], weights[filled] = self.columns, self.weights
        return Profile(columns, weights)

    def cut(self, values: NDArray[Any]) -> list[bytes]:
        """The bytes of the values in each row."""
        content, edges = values.tobytes(), (self.ends * values.itemsize).tolist()
        return [content[start:stop] for start, stop in pairwise(edges)]

    def to_bytes(self) -> list[bytes]:
        """Each row as `Profile.from_bytes` reads it."""
        columns = self.cut(self.columns.astype("<u4")), self.cut(self.weights.astype("<f4"))
        return [*map(bytes.__add__, *columns)]
