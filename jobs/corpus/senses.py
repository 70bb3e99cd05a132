"""What the parser counts of each name: its occurrences, and each way that it leads to a concept."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from .arrays import Ints, Keys, Mask
from .counts import Counts
from .held_out import of_all
from .keys import ROW, Field

SENSE = Field("concepts", 4, 28)
USE = Field("uses of a name", 0, 4)


class Use(IntEnum):
    """A key is a phrase's number, a concept and one of these. The first two have no concept."""

    OCCURRENCE = 0
    BEGINNING = 1  # of a longer name
    LINK = 2  # with a capital
    LOWER_LINK = 3
    STOP_LINK = 4  # of stop words alone, with a capital: The Who. No annotation follows from it.
    TITLE = 5
    REDIRECT = 6
    SHORTENED = 7
    LISTED = 8
    SURNAME = 9
    BOILERPLATE_LINK = 10  # It says nothing of its name.


class NameUses(NamedTuple):
    """The counts of a run of phrases, in order of phrase, concept and use."""

    phrases: Ints
    concepts: Ints
    uses: Ints
    counts: Ints

    @staticmethod
    def keys(phrases: Ints, uses: Ints | Use, concepts: Ints | None = None) -> Keys:
        """The keys to count. One whose phrase or concept is -1 is left out."""
        keys = ROW.pack(phrases) | uses | (0 if concepts is None else SENSE.pack(concepts))
        return keys[keys >= 0].view(np.uint64)

    @classmethod
    def of(cls, counts: Counts) -> "NameUses":
        """With the keys taken apart."""
        counts = of_all(counts)
        return cls(ROW.of(counts.keys), SENSE.of(counts.keys), USE.of(counts.keys), counts.counts)

    def only(self, *uses: Use) -> "NameUses":
        """Those of some kinds."""
        return self.where(np.isin(self.uses, uses))

    def where(self, kept: Mask) -> "NameUses":
        """Some of them."""
        chosen = np.flatnonzero(kept)
        return NameUses(*(column.take(chosen) for column in self))
