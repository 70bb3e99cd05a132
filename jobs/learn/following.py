"""Only the commonest words are trained. The others follow, by a linear map of their topics."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ssa_core.store.word_vectors import VectorRows

from ..corpus.arrays import Floats, Ints
from ..corpus.columns import Columns
from ..corpus.results import CountedVectors
from ..corpus.vocabulary import Vocabulary
from .training import Trained

TRAINED_WORDS = 50_000  # A pair has 16 bits for a word.
RIDGE = 0.1


@dataclass(frozen=True)
class TrainedWords(Columns):
    """For each word of the vocabulary, its number among the trained ones or -1; and a last -1."""

    numbers: Ints

    @classmethod
    def of(cls, vocabulary: Vocabulary) -> "TrainedWords":
        """The commonest come first, as among the context words."""
        words = np.argsort(-vocabulary.frequencies, kind="stable")[:TRAINED_WORDS]
        numbers = np.full(len(vocabulary) + 1, -1, np.int32)
        numbers[words] = np.arange(len(words))
        return cls(numbers)

    def counted(self, runs: Iterable[CountedVectors]) -> Floats:
        """Their vectors before training."""
        parts, numbers = [], []
        for words, _, idf, rows in runs:
            own = self.numbers[words.start : words.stop]
            parts.append(rows.weighted_topics(idf)[own >= 0])
            numbers.append(own[own >= 0])
        if not parts:
            return np.empty((0, 0), np.float32)
        return np.vstack(parts)[np.concatenate(numbers).argsort()]


@dataclass(frozen=True)
class Learnt(Columns):
    """The trained words' vectors, and the map that moves the others; each row after row."""

    vectors: Floats
    shift: Floats

    @classmethod
    def of(cls, counted: Floats, trained: Trained) -> "Learnt":
        """The map is a ridge regression of how the words moved, each counting by how far it did."""
        trust = np.sqrt(trained.squares.clip(max=np.median(trained.squares[trained.squares > 0])))
        starts = counted * trust[:, None]
        products = (starts.T @ counted).astype(np.float64)
        products += RIDGE * np.trace(products) / len(products) * np.eye(len(products))
        shift = np.linalg.solve(products, starts.T @ (trained.vectors - counted))
        vectors, untouched = trained.vectors.copy(), trained.squares == 0
        vectors[untouched] += counted[untouched] @ shift
        return cls(vectors.astype(np.float16).ravel(), shift.astype(np.float32).ravel())

    def applied(self, rows: VectorRows, idf: Floats, numbers: Ints) -> VectorRows:
        """`numbers` has each row's place among the trained words, or -1."""
        topics, axes = rows.weighted_topics(idf), rows.topic.shape[1]
        # In whole numbers, the products are exact however BLAS groups the rows.
        shift = np.rint(self.shift.reshape(axes, axes).astype(np.float64) * 2**20)
        moves = rows.topic.astype(np.float64) @ shift
        topics += moves * (rows.scales[:, 1] * rows.focus * idf / 2**20)[:, None]
        topics[numbers >= 0] = self.vectors.reshape(-1, axes)[numbers[numbers >= 0]]
        return rows.with_topics(topics, idf)
