"""The 64-bit keys under which things are counted. Every field is declared here, with its limit.

A co-occurrence's key has one of two layouts, by its channel:

    bit      62..60    59..36   35..5    4..0
    wide     channel   word     column   kind

    bit      62..60    38..15   14..0
    narrow   channel   word     column

Context words are few, so their channels are narrow: the keys of 2¹⁷ words then differ in 32 bits
alone, which take half the memory and half the time to sort. Sorted keys are in order of channel,
word, column and kind.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import BuildError
from .arrays import Ints, Keys, run_sums
from .counts import Bounds, Counts


class Field(NamedTuple):
    """Some bits of a key. Packing -1, for "none", sets all 64 bits, in any key that it joins."""

    counts: str  # what its values number, for messages
    shift: int
    bits: int
    remedy: str = "this is more than a build can count"

    @property
    def limit(self) -> int:
        """How many values it has. That with all bits set is left free, to mean "none"."""
        return (1 << self.bits) - 1

    def check(self, values: int) -> None:
        """Refuses a number of values that would run over into the next field."""
        if values > self.limit:
            raise BuildError(
                f"{values:,} {self.counts} are over the limit of {self.limit:,}: {self.remedy}"
            )

    def pack(self, values: Ints) -> NDArray[np.int64]:
        """The values in their place, to be joined with `|` to those of the other fields."""
        self.check(int(values.max(initial=0)) + 1)
        packed: NDArray[np.int64] = values.astype(np.int64, copy=False) << self.shift
        return np.maximum(packed, -1, out=packed) if values.min(initial=0) < 0 else packed

    def edges(self, values: Sequence[int] | Ints) -> Keys:
        """The first key of each value, for cutting sorted keys into runs."""
        return np.array(values, np.uint64) << np.uint64(self.shift)

    def bounds(self, count: int, size: int) -> Bounds:
        """Partitions of the first `count` values, with `size` in each."""
        edges = self.edges([*range(0, count, size), count])
        return lambda base: edges + base

    def of(self, keys: Keys) -> NDArray[np.int64]:
        """The field's value in each key."""
        values = keys.view(np.int64) >> self.shift
        values &= self.limit
        return values


CHANNEL = Field("channels", 60, 3)
WIDE_WORD = Field("words", 36, 24, "raise --min-word-count")
WIDE_COLUMN = Field("concepts", 5, 31)
KIND = Field("kinds of co-occurrence", 0, 5)
NARROW_WORD = WIDE_WORD._replace(shift=15)
NARROW_COLUMN = Field(
    "columns (two for each stop word or context word)", 0, 15, "shorten the stop list"
)

# Two numbers alone: an anchor and its sense, a noun and its context, or two to sort by.
ROW = Field("rows", 32, 31)
COLUMN = Field("columns", 0, 32)


class Step(IntEnum):
    """How a mention was found. Each step marks only words that the earlier ones left free."""

    MANUAL = 0
    ONE_SENSE_PER_DISCOURSE = 1
    MOST_FREQUENT_SENSE = 2
    LOOSE = 3  # The step before, with lower thresholds. The thesis's measures ignore it.


BANDS = 4  # of distance: the anchor's own words, then the first fifth, half and whole of the window
BOILERPLATE = len(Step) * BANDS  # It is added to the kind, and only the thesis's measures count it.
KIND.check(2 * BOILERPLATE - 1)


class Channel(IntEnum):
    """What a word is counted with."""

    CONCEPT = 0  # a mention of a concept nearby (Eq. 14); the kind is step * BANDS + band
    ARTICLE = 1  # the article that holds the word (ESA)
    TOPIC = 2  # a context word nearby
    USAGE = 3  # a context word or stop word just before or after: column 2n or 2n + 1
    SENSE = 4  # the concept of a link whose short anchor holds the word; the kind is its length
    NEAR = 5  # any content word nearby; counted only on request

    @property
    def base(self) -> int:
        """The channel's first key."""
        return self << CHANNEL.shift

    @property
    def narrow(self) -> bool:
        """Whether its keys have the narrow layout."""
        return self in (Channel.TOPIC, Channel.USAGE)

    @property
    def word(self) -> Field:
        """Where its keys have the word."""
        return NARROW_WORD if self.narrow else WIDE_WORD


CHANNEL.check(len(Channel))


# A concept's own row has keys of a part, the concept, and a context: a word's rank, or a concept.
ROW_PART = Field("parts of a row", 56, 3)
ROW_OWNER = Field("concepts", 28, 28)
ROW_CONTEXT = Field("concepts", 0, 28)


ROWS_PER_PARTITION = 1 << 15


def row_run(partition: int, concepts: int) -> range:
    """The concepts whose rows a partition has."""
    return range(concepts)[partition * ROWS_PER_PARTITION :][:ROWS_PER_PARTITION]


class RowPart(IntEnum):
    """What a concept is counted with."""

    WORD = 0  # a context word near a mention, or in the lead of its own article
    NEIGHBOR = 1  # a concept that is mentioned near it
    LEAD = 2  # a concept that the lead of its own article mentions
    ARTICLE = 3  # an article that mentions it

    @property
    def base(self) -> int:
        """The part's first key."""
        return self << ROW_PART.shift


class Cells(NamedTuple):
    """One channel's counts with their keys taken apart, in order of word, column and kind."""

    words: Ints
    columns: Ints
    kinds: Ints
    counts: Ints

    def run_starts(self) -> Ints:
        """Where each run of one word and one column begins."""
        changes = np.ones(len(self.words), bool)
        changes[1:] = (self.words[1:] != self.words[:-1]) | (self.columns[1:] != self.columns[:-1])
        return np.flatnonzero(changes)

    def merged(self) -> "Cells":
        """With one cell for each word and column, whatever the kind."""
        starts = self.run_starts()
        words, columns, kinds = (column.take(starts) for column in self[:3])
        return Cells(words, columns, kinds, run_sums(self.counts, starts))

    def without_boilerplate(self) -> "Cells":
        """The other cells."""
        kept = np.flatnonzero(self.kinds < BOILERPLATE)
        return Cells._make(column.take(kept) for column in self)

    @classmethod
    def of(cls, counts: Counts, channel: Channel) -> "Cells":
        """Those of the counts that are the channel's."""
        rows = slice(*counts.keys.searchsorted(CHANNEL.edges([channel, channel + 1])))
        keys = counts.keys[rows]
        kinds: Ints
        if channel.narrow:
            columns, kinds = NARROW_COLUMN.of(keys), np.zeros(len(keys), np.uint8)
        else:
            columns, kinds = WIDE_COLUMN.of(keys), keys.astype(np.uint8) & KIND.limit
        return cls(channel.word.of(keys), columns, kinds, counts.counts[rows])

    @classmethod
    def of_rows(cls, counts: Counts, part: RowPart) -> "Cells":
        """One part of the concepts' own rows. Here `words` has the concepts."""
        rows = slice(*counts.keys.searchsorted(ROW_PART.edges([part, part + 1])))
        keys, kinds = counts.keys[rows], np.zeros(rows.stop - rows.start, np.uint8)
        return cls(ROW_OWNER.of(keys), ROW_CONTEXT.of(keys), kinds, counts.counts[rows])
