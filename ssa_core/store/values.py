"""Words and sparse vectors, as the tables give them."""

import struct
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_WORD_COUNTS = struct.Struct("<QI")


def guest_prefix(code: str) -> str:
    """Keeps the keys of a bridge's second language apart. No word holds a colon."""
    return f"{code}:"


class Word(NamedTuple):
    """A term of a text. The counts of one that the model does not know are 0."""

    stem: str  # the key that its forms share
    frequency: int = 0
    articles: int = 0
    spelling: str = (
        ""  # as the corpus most often writes it, or an unknown word as it was typed, folded
    )

    def to_bytes(self) -> bytes:
        """All but the stem, which is the key."""
        return _WORD_COUNTS.pack(self.frequency, self.articles) + self.spelling.encode()

    @classmethod
    def from_bytes(cls, stem: str, value: memoryview) -> "Word":
        """Reads what `to_bytes` wrote."""
        return cls(stem, *word_fields(value))


def word_fields(value: memoryview) -> tuple[int, int, str]:
    """The fields of a stored `Word` that follow its stem."""
    frequency, articles = _WORD_COUNTS.unpack_from(value)
    return frequency, articles, str(value[_WORD_COUNTS.size :], "utf-8")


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

    def cut(self, values: NDArray[Any]) -> list[bytes]:
        """The bytes of the values in each row."""
        content, edges = values.tobytes(), (self.ends * values.itemsize).tolist()
        return [content[start:stop] for start, stop in pairwise(edges)]

    def to_bytes(self) -> list[bytes]:
        """Each row as `Profile.from_bytes` reads it."""
        columns = self.cut(self.columns.astype("<u4")), self.cut(self.weights.astype("<f4"))
        return [*map(bytes.__add__, *columns)]
