"""The table of concepts' own counts, which the ssa-generator weighs co-occurrences against."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from .arrays import Floats, Ints, Mask
from .columns import Columns
from .counts import Counts
from .held_out import of_the_rest
from .keys import Cells, Channel, Step


@dataclass(frozen=True)
class Mentions(Columns):
    """How often each concept is mentioned, and how long its article is."""

    thesis: Ints  # by the thesis's three steps
    loose: Ints  # by all four
    article_shares: Floats  # of the corpus's content words

    @classmethod
    def of(cls, counts: Iterable[Counts], concepts: int, tokens: int) -> tuple[Self, Ints]:
        """The table, and the number of mentions that each step found."""
        thesis, loose = np.zeros((2, concepts), np.uint32)
        shares, by_step = np.zeros(concepts, np.float32), np.zeros(len(Step), np.int64)
        for part in counts:
            _, numbers, steps, found = Cells.of(part, Channel.CONCEPT)
            articles = Cells.of(part, Channel.ARTICLE)
            np.add.at(by_step, steps, found)
            np.add.at(loose, numbers, found.astype(np.uint32))
            np.add.at(thesis, numbers, (found * (steps != Step.LOOSE)).astype(np.uint32))
            shares[articles.columns] = articles.counts / tokens
        return cls(thesis, loose, shares), by_step


@dataclass(frozen=True)
class RestMentions(Mentions):
    """The same without the held-out articles."""

    @classmethod
    def of_the_rest(cls, counts: Iterable[Counts], concepts: int, tokens: int) -> Self:
        """A concept that only they link, or that is only one of them, has none."""
        is_known = np.zeros(concepts, bool)

        def noted(part: Counts) -> Counts:
            _, numbers, steps, _ = Cells.of(part, Channel.CONCEPT)
            is_known[numbers[steps == Step.MANUAL]] = True
            return part

        table, _ = cls.of(map(noted, map(of_the_rest, counts)), concepts, tokens)
        table.loose[~is_known & (table.article_shares == 0)] = 0
        return table

    def has(self, concepts: Ints) -> Mask:
        """Whether a model of the other articles would have each."""
        return (self.loose[concepts] > 0) | (self.article_shares[concepts] > 0)
