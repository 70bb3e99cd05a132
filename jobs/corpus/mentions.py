"""The table of concepts' own counts, which the ssa-generator weighs co-occurrences against."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Ints
from .columns import Columns
from .counts import Counts
from .keys import Cells, Channel, Step


@dataclass(frozen=True)
class Mentions(Columns):
    """How often each concept is mentioned, and how long its article is."""

    thesis: Ints  # by the thesis's three steps
    loose: Ints  # by all four
    article_shares: Floats  # of the corpus's content words

    @classmethod
    def of(cls, counts: Iterable[Counts], concepts: int, tokens: int) -> tuple["Mentions", Ints]:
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
