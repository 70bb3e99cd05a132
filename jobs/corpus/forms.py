"""The forms of words that the parser met, and what it found out about them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.columns import fingerprints
from ssa_core.text.capitals import Case
from ssa_core.text.phrases import MULTIPLIER

from .arrays import Ints, Keys, Mask
from .columns import Keyed

COMPOUND = len(Case)  # in place of a `Case`: two words with a hyphen between them
BUCKETS = 1 << 16  # Variants' contexts are told apart by so many hashes.


class Forms(NamedTuple):
    """Columns with a row for each way in which a word is written, in each case."""

    written: NDArray[np.object_] = np.empty(0, object)
    spellings: NDArray[np.object_] = np.empty(0, object)
    stems: NDArray[np.object_] = np.empty(0, object)  # Snowball's, for stop words too
    cases: Ints = np.empty(0, np.uint8)
    keys: Keys = np.empty(0, np.uint64)  # as `Articles.forms` and `Articles.compounds` give them
    families: Keys = np.empty(0, np.uint64)  # All that may turn out to be one word share this.
    counts: Ints = np.empty(0, np.int64)
    articles: Ints = np.empty(0, np.int64)  # that hold it; only where stop words are to be counted
    links: Ints = np.empty(0, np.int64)  # that end with it; likewise

    def where(self, chosen: Mask | Ints) -> "Forms":
        """The rows that a mask or a list of places picks."""
        return Forms._make(column[chosen] for column in self)

    def __reduce__(self) -> tuple[Any, ...]:
        """One long string is pickled many times faster than its lines."""
        return _from_lines, (["\n".join(column.tolist()) for column in self[:3]], self[3:])

    @classmethod
    def total(cls, parts: Iterable["Forms"]) -> "Forms":
        """With the counts of like rows added up."""
        rows = cls._make(map(np.concatenate, zip(cls(), *parts, strict=True)))
        identities = fingerprints(rows.written.tolist()) * np.uint64(MULTIPLIER) + rows.keys
        _, firsts, places = np.unique(identities, return_index=True, return_inverse=True)
        sums = (np.bincount(places, column, len(firsts)).astype(np.int64) for column in rows[-3:])
        return cls(*rows.where(firsts)[:-3], *sums)


def _from_lines(texts: Sequence[str], numbers: Sequence[Ints]) -> Forms:
    lines = (np.array(text.split("\n")[: len(numbers[0])], object) for text in texts)
    return Forms._make([*lines, *numbers])


class Variant(NamedTuple):
    """A form that may be another way to write a word: e-mail, cafe or LED. Its uses will tell."""

    form: str
    key: int
    other: str  # email, café or led
    other_key: int
    group: str  # Variants of one group, such as e-mail and e-mails, are judged together.
    presumed: bool = False  # to be one word, until enough uses show otherwise


@dataclass(frozen=True)
class FormPartition:
    """Some families of forms. Hyphenated ones are here only if they are words."""

    forms: Forms
    variants: list[Variant]


@dataclass(frozen=True)
class Halves(Keyed):
    """For a form, how many of its uses are just half of a hyphenated word."""

    counts: Ints


@dataclass(frozen=True)
class VariantSlots(Keyed):
    """The forms whose contexts are to be compared."""

    slots: Ints  # a number for each, which rises with its partition
    edges: Ints  # the first slot of each partition, and one past the last
    background: Ints  # how often the corpus has each of the `BUCKETS`

    @classmethod
    def of(cls, partitions: Sequence[Keys], background: Ints) -> "VariantSlots":
        """From the distinct keys of each partition."""
        keys = np.concatenate(partitions)
        order = keys.argsort()
        return cls(keys[order], order, np.cumsum([0, *map(len, partitions)]), background)
