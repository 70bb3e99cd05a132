"""Bit signatures for nearest neighbours: the sign of each topic and usage axis of a word.

Words whose signs agree are likely to be close, and a Hamming distance to each takes milliseconds
where scoring every word would take seconds.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MOST_SIGNATURES = 200_000

_BLOCKS = 8  # of 64 bits


class Signatures(NamedTuple):
    """Those of one language's commoner words."""

    positions: NDArray[np.integer]  # of the words in their table
    articles: NDArray[np.integer]  # that hold each
    bits: NDArray[np.uint64]  # a row for each block, and a column for each word

    @classmethod
    def from_bytes(cls, value: memoryview | bytes) -> "Signatures":
        """Reads what `to_bytes` wrote."""
        size, content = len(value) // (8 + 8 * _BLOCKS), bytes(value)  # A copy is aligned.
        bits = np.frombuffer(content, "<u8", size * _BLOCKS).reshape(_BLOCKS, size)
        positions, articles = np.frombuffer(content, "<u4", 2 * size, bits.nbytes).reshape(2, size)
        return cls(positions, articles, bits)

    def to_bytes(self) -> bytes:
        """The bits, then the positions, and then the numbers of articles."""
        numbers = np.array([self.positions, self.articles], "<u4")
        return self.bits.astype("<u8").tobytes() + numbers.tobytes()

    def nearest(self, axes: NDArray[np.floating], count: int, min_articles: int) -> list[int]:
        """The positions of the words whose signs differ least from a vector's."""
        distances = np.zeros(len(self.positions), np.uint16)
        for row, block in zip(self.bits, signs(axes[None])[:, 0], strict=True):
            distances += np.bitwise_count(row ^ block)
        order = distances.argsort(kind="stable")
        order = order[self.articles[order] >= min_articles]
        nearest: list[int] = self.positions[order[:count]].tolist()
        return nearest


def signs(axes: NDArray[np.floating]) -> NDArray[np.uint64]:
    """`Signatures.bits`, for words that have a row of axes each."""
    positive = np.zeros((len(axes), 64 * _BLOCKS), bool)
    positive[:, : axes.shape[1]] = axes > 0
    return np.packbits(positive, axis=1).view("<u8").T
