"""The topic of the concepts that a word names. It tells what "court" is about, beyond its uses."""

from functools import partial

import numpy as np
from scipy.sparse import csr_array

from ssa_core.store.arrays import ends_of
from ssa_core.store.concept_rows import Concepts, ContextTopics
from ssa_core.store.names import Names
from ssa_core.store.tables import CONCEPT_ROWS, NAMES
from ssa_core.store.writer import ModelWriter

from ..corpus.arrays import Floats, Keys, unit_rows

SENSES_ADDED, LEAST_SHARE = 4, 0.05
HALF_WEIGHT_MENTIONS = 3  # A concept's topic counts half if it comes from so many.


class SenseTopics:
    """Reads the tables of names and of concepts' rows, once they are written."""

    def __init__(self, writer: ModelWriter, topics: ContextTopics) -> None:
        names, rows = writer.read(NAMES), writer.read(CONCEPT_ROWS)
        self._names = Names(partial(NAMES.read, names), len(names))
        self._concepts = Concepts(partial(CONCEPT_ROWS.read, rows), topics)
        self._topics = topics.rows(slice(None))

    def of(self, words: Keys) -> Floats:
        """For each word's hash: its senses' topics, weighted by their shares and their mentions."""
        owners, shares, rows = [], [], []
        for word, entry in enumerate(map(self._names.get, words.tolist())):
            total = sum(entry.weights) if entry else 0
            for concept, weight in [*zip(*entry[1:3], strict=True)][:SENSES_ADDED] if entry else ():
                if weight >= LEAST_SHARE * total:
                    rows.append(row := self._concepts.row(concept))
                    owners.append(word)
                    shares.append(
                        weight / total * row.mentions / (row.mentions + HALF_WEIGHT_MENTIONS)
                    )
        if not rows:
            return np.zeros((len(words), self._topics.shape[1]), np.float32)
        ranks, weights = (np.concatenate(column) for column in [*zip(*rows, strict=True)][1:3])
        ends = ends_of(np.array([len(row.words) for row in rows]))
        senses = csr_array(
            (weights.astype(np.float32), ranks, ends), (len(rows), len(self._topics))
        )
        mixed = csr_array((shares, (owners, range(len(rows)))), (len(words), len(rows)), np.float32)
        topics: Floats = mixed @ unit_rows(senses @ self._topics)
        return topics
