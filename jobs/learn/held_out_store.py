"""A new model as it would be without its held-out articles."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ssa_core.store.reader import Store
from ssa_core.store.tables import CONCEPT_ROWS, CONCEPT_TOPICS, NAMES, WORDS
from ssa_core.store.writer import ModelWriter

# The words' vectors have seen those articles. So a word that few others hold is given no topic.
LEAST_ARTICLES = 10


class HeldOutStore(Store):
    """`rest` has written the names and the concepts' rows that the other articles give."""

    def __init__(self, folder: Path, rest: ModelWriter) -> None:
        super().__init__(folder)
        self.tables |= {table.name: rest.read(table) for table in (NAMES, CONCEPT_ROWS)}
        del self.tables[CONCEPT_TOPICS.name]

    def ranks(self, ids: NDArray[np.integer]) -> NDArray[np.int64]:
        """A word of few articles is no context word."""
        ranks = super().ranks(ids)
        (known,) = (ranks >= 0).nonzero()
        articles = self.columns(WORDS).take(ids[known], keys=0, spellings=0).articles
        ranks[known[articles < LEAST_ARTICLES]] = -1
        return ranks
