"""Many texts as sparse rows of words, and what the model knows of those words as matrices.

The work for a collection is done once for each distinct word. A text's vectors are then a product.
"""

from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ssa_core.analysis.analyzer import batches
from ssa_core.analysis.terms import terms_of
from ssa_core.model import Model
from ssa_core.store.arrays import ends_of
from ssa_core.store.values import Profile, Word
from ssa_core.store.word_vectors import unit_rows

Floats = NDArray[np.float32]


class WordNumbers:
    """Numbers a collection's words from batch to batch. `words` has them, by number."""

    def __init__(self, model: Model, language: str | None) -> None:
        self._analyzer = model.analyzer(language)
        self._by_stem: dict[str, int] = {}
        self.words: list[Word] = []

    def of(self, texts: Iterable[str]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The texts' terms end to end, and where each text's end, after a first 0."""
        numbers, sizes = [np.empty(0, np.int32)], [np.empty(0, np.int64)]
        for batch in batches(texts):
            terms = terms_of(self._analyzer, batch)
            ids, firsts, places = np.unique(terms.ids, return_index=True, return_inverse=True)
            order = firsts.argsort()  # that of the texts, however they are batched
            numbered = np.empty(len(ids), np.int32)
            numbered[order] = [self._number(terms.vocabulary[id]) for id in ids[order].tolist()]
            numbers.append(numbered.take(places))
            sizes.append(np.diff(terms.text_ends))
        return np.concatenate(numbers), ends_of(np.concatenate(sizes))

    def _number(self, word: Word) -> int:
        if word.stem not in self._by_stem:
            self._by_stem[word.stem] = len(self.words)
            self.words.append(word)
        return self._by_stem[word.stem]


class Bags:
    """`counts` is texts × words, and `words` has its columns. Texts may be of any length."""

    def __init__(self, model: Model, texts: Iterable[str], language: str | None = None) -> None:
        numbers = WordNumbers(model, language)
        self.model, self.words = model, numbers.words
        self.counts = counted(*numbers.of(texts), len(self.words))

    def tf_idf(self) -> csr_array:
        """By the texts' own idf, with rows of length 1."""
        return tf_idf(self.counts)

    @cached_property
    def weights(self) -> csr_array:
        """By the model's idf, so that a text's row does not depend on the other texts."""
        return weighted(self.counts, self.model.word_columns.idf(self.words))

    def topics(self) -> Floats:
        """Texts × axes, with rows of length 1, or 0 if no word is known."""
        return unit_rows(self.weights @ self.model.word_columns.axes(self.words))

    @cached_property
    def concepts(self) -> csr_array:
        """Words × concepts, with rows of length 1. A number or an unknown word has none."""
        ends, concepts, weights = self.model.word_columns.profiles(self.words)
        shape = len(self.words), len(self.model.concept_columns)
        return csr_array((weights, concepts, ends), shape=shape)

    def profile(self, text: int) -> Profile:
        """The weighted sum of a text's words' concepts."""
        row = (self.weights[[text]] @ self.concepts).tocsr().sorted_indices()
        return Profile(row.indices, row.data)


def counted(columns: NDArray[np.integer], ends: NDArray[np.integer], width: int) -> csr_array:
    """How often each row has each column, from the rows end to end."""
    cells = np.ones(len(columns), np.float32), columns.astype(np.int32), ends.astype(np.int32)
    counts = csr_array(cells, shape=(len(ends) - 1, width))
    counts.sum_duplicates()
    return counts


def tf_idf(counts: csr_array) -> csr_array:
    """By the rows' own idf, with rows of length 1."""
    holding = np.bincount(counts.indices, minlength=counts.shape[1])
    return weighted(counts, np.log((counts.shape[0] + 1) / (holding + 0.5)))


def weighted(counts: csr_array, idf: NDArray[np.floating]) -> csr_array:
    """(1 + ln count) · idf, with rows of length 1."""
    values = (1 + np.log(counts.data)) * idf.astype(np.float32)[counts.indices]
    return unit_sparse(csr_array((values, counts.indices, counts.indptr), shape=counts.shape))


def unit_sparse(rows: csr_array) -> csr_array:
    """Each row with length 1, unless it is empty."""
    lengths = np.sqrt(rows.power(2).sum(axis=1)).repeat(np.diff(rows.indptr))
    return csr_array((rows.data / lengths, rows.indices, rows.indptr), rows.shape)
