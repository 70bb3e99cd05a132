"""Which of a term's senses suits a topic."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.linking.senses import lower_share
from ssa_core.store.concept_rows import Concepts
from ssa_core.store.names import Entry

SENSES_WEIGHED, LEAST_SHARE = 8, 0.01
CAPITAL_PENALTY = 0.9


class Senses(NamedTuple):
    """The likelier senses of a word or name, commonest first."""

    concepts: list[int]
    shares: NDArray[np.float32]
    topics: NDArray[np.float32]  # senses × axes
    capitals: NDArray[np.float32]  # the share of each one's links that have a capital
    keyphraseness: float

    @classmethod
    def of(cls, entry: Entry, rows: Concepts, most: int = SENSES_WEIGHED) -> "Senses":
        """With the topics of the concepts' own rows."""
        shares = np.array(entry.weights[:most], np.float32) / np.float32(sum(entry.weights))
        size = max(1, int(np.count_nonzero(shares > LEAST_SHARE)))
        concepts = entry.concepts[:size]
        topics = np.array([rows.vectors(concept).topic for concept in concepts])
        senses = zip(entry.weights[:size], entry.lower, entry.routes, strict=False)
        capitals = 1 - np.array([lower_share(*sense) for sense in senses], np.float32)
        return cls(concepts, shares[:size], topics, capitals, entry.keyphraseness)

    def in_lower_case(self) -> "Senses":
        """For a word with no capital: "wizard" is seldom the magazine."""
        shares = self.shares * (1 - CAPITAL_PENALTY * self.capitals)
        return self._replace(shares=shares * (self.shares.sum() / shares.sum()))

    def odds(self, topic: NDArray[np.floating], fit: float) -> NDArray[np.floating]:
        """Each sense's share, times e to the power of `fit` times its cosine with a topic."""
        odds: NDArray[np.floating] = self.shares * np.exp(fit * self.topics.dot(topic))
        return odds
