"""How the counts of words with their contexts are cut into partitions of bounded size."""

from typing import NamedTuple

import numpy as np

from ssa_core.store.arrays import ranges

from .arrays import Floats, Ints, Keys
from .counts import Counts
from .keys import CHANNEL, NARROW_COLUMN, WIDE_COLUMN, Channel
from .vocabulary import Vocabulary

# A commoner word's row is cut by its columns, into a partition for each so many of its uses.
LONGEST_ROW = 600_000


class Piece(NamedTuple):
    """Some columns of a long row."""

    word: int
    partition: int  # that of the row's first piece
    counts: Counts


class WordPartitions(NamedTuple):
    """Where each partition starts, and the last ends: at a word, and a share of its columns."""

    words: Ints
    shares: Floats
    concepts: int

    @classmethod
    def of(cls, vocabulary: Vocabulary, partitions: int, concepts: int) -> "WordPartitions":
        """About so many, each with an even share of the corpus's words."""
        uses, long = np.append(vocabulary.frequencies, 0), long_rows(vocabulary)
        even = uses.cumsum().searchsorted(np.arange(partitions) * (uses.sum() // partitions))
        starts = np.unique(np.concatenate([even, long, long + 1, [len(vocabulary)]]))
        pieces = np.maximum(1, -(-uses[starts] // LONGEST_ROW))
        shares = ranges(pieces * 0, pieces) / pieces.repeat(pieces)
        return cls(starts.repeat(pieces), shares, concepts)

    def bounds(self, base: int) -> Keys:
        """The first key of each partition, in the channel of a base."""
        channel = Channel(base >> CHANNEL.shift)
        column, width = WIDE_COLUMN, self.words[-1] if channel is Channel.NEAR else self.concepts
        if channel.narrow:
            column, width = NARROW_COLUMN, NARROW_COLUMN.limit
        columns = column.edges((self.shares * width).astype(np.int64))
        return channel.word.edges(self.words) + columns + np.uint64(channel.base)

    def piece(self, partition: int, counts: Counts) -> Piece | None:
        """A partition's counts, if they are only part of a row."""
        if not self.shares[partition : partition + 2].any():
            return None
        word = int(self.words[partition])
        return Piece(word, int(self.words.searchsorted(word)), counts)


def long_rows(vocabulary: Vocabulary) -> Ints:
    """The words whose rows are cut."""
    return np.flatnonzero(vocabulary.frequencies > LONGEST_ROW)
