"""The measures of Hassan's thesis, sections 4.2.2 and 5.4."""

import math
from collections.abc import Sequence, Sized
from functools import cached_property
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from ssa_core.errors import UsageError
from ssa_core.measures.base import Measure
from ssa_core.measures.reading import Text
from ssa_core.measures.vectors import dot, dots, total, unit
from ssa_core.store.manifest import Parameters
from ssa_core.store.reader import Store
from ssa_core.store.tables import ESA, LSA, PMI
from ssa_core.store.values import Profile, Word

THESIS_PARAMETERS = Parameters(delta=0.4, lambda_=0.05, gamma=0.01)

MAX_PAIRED_CELLS = 16_000_000  # Each takes about 30 bytes.
_CELLS_AT_ONCE = 4096


def profile_size(frequency: int, vocabulary_size: int, delta: float) -> float:
    """β of Eq. 16, before it is rounded down. The thesis's n is the size of the vocabulary."""
    return math.log10(frequency) ** 2 * math.log2(vocabulary_size) / delta


def strongest_pairings(scores: NDArray[np.float64]) -> list[float]:
    """φ of Eq. 19: the best pair first, then the best among the words that are left."""
    free_rows, free_columns = (np.ones(size, bool) for size in scores.shape)
    order, pairings = np.argsort(-scores, axis=None, kind="stable"), []
    for start in range(0, len(order), _CELLS_AT_ONCE):
        rows, columns = np.divmod(order[start : start + _CELLS_AT_ONCE], scores.shape[1])
        free = free_rows[rows] & free_columns[columns]
        for row, column in zip(rows[free].tolist(), columns[free].tolist(), strict=True):
            if free_rows[row] and free_columns[column]:
                free_rows[row] = free_columns[column] = False
                pairings.append(float(scores[row, column]))
    return pairings


def check_size(a: Sized, b: Sized, most_pairs: int) -> None:
    """For a measure that compares each word of one text with each of the other."""
    if len(a) * len(b) > most_pairs:
        raise UsageError(
            f"texts of {len(a):,} and {len(b):,} words to pair are over this measure's limit of "
            f"{most_pairs:,} pairs of words: score them in parts, or use ssa"
        )


def eq19(matched: float, a: int, b: int) -> float:
    """For texts of a and b terms. The thesis prints the factor upside down, as 2ab / (a + b)."""
    return matched * (a + b) / (2 * a * b)


class SsaN(Measure):
    """Non-parametric SSA (5.4.2)."""

    table = PMI.name
    gamma = 1.0

    @cached_property
    def lambda_(self) -> float:
        """The mean cosine of the near synonyms of Table 5.5 that the model knows, or else 1."""
        language = self.store.manifest.language
        keys = (self.store.stems(language.split(" ".join(pair))) for pair in language.near_synonyms)
        pairs = [words for words in map(self.store.words, keys) if len(words) == 2]
        cosines = [self._cosine(a, b) for a, b in pairs if a.frequency and b.frequency]
        return fmean(cosines) if any(cosines) else 1.0

    def profile(self, word: Word) -> Profile:
        """The stored row, which is cut at δ = 0.3."""
        return self.store.profile(self.table, word)

    def score_words(self, a: Word, b: Word) -> float:
        """Eq. 18."""
        return min(1.0, self._cosine(a, b) / self.lambda_)

    def score_texts(self, a: Text, b: Text) -> float:
        """Eq. 19."""
        terms_a, terms_b = ({word.stem: word for word in text.words} for text in (a, b))
        rows, columns = (
            [own[stem] for stem in sorted(own.keys() - other) if own[stem].frequency]
            for own, other in ((terms_a, terms_b), (terms_b, terms_a))
        )
        check_size(rows, columns, MAX_PAIRED_CELLS)
        scores = dots([*map(self._vector, rows)], [*map(self._vector, columns)]) / self.lambda_
        pairings = strongest_pairings(scores.clip(max=1, out=scores))
        matched = len(terms_a.keys() & terms_b) + sum(pairings)
        return eq19(matched, len(terms_a), len(terms_b))

    def _cosine(self, a: Word, b: Word) -> float:
        """Eq. 17."""
        return dot(self._vector(a), self._vector(b))

    def _vector(self, word: Word) -> Profile:
        return unit(self.profile(word), self.gamma)


class SsaP(SsaN):
    """Parametric SSA (5.4.1). Its δ is larger than the stored table's, so it cuts that further."""

    def __init__(self, store: Store, parameters: Parameters | None = None) -> None:
        super().__init__(store)
        chosen = parameters or store.manifest.tuned or THESIS_PARAMETERS
        self.delta, self.lambda_, self.gamma = chosen.delta, chosen.lambda_, chosen.gamma

    def profile(self, word: Word) -> Profile:
        """The stored row, cut by Eq. 16."""
        size = profile_size(max(word.frequency, 1), self.store.manifest.counts.words, self.delta)
        return super().profile(word).strongest(int(size))


class Esa(SsaN):
    """Explicit Semantic Analysis (3.1.1.3), with the thesis's cut and λ.

    Texts get the plain cosine: λ is fitted to words, and would tie most long texts at 1.
    """

    table = ESA.name

    def score_texts(self, a: Text, b: Text) -> float:
        """The cosine of the sums of the words' profiles."""
        first, second = (
            unit(total([self.profile(word) for word in text.words])) for text in (a, b)
        )
        return min(1.0, dot(first, second))


class Lsa(SsaN):
    """Generalised Latent Semantic Analysis (3.1.1.2): PMI between words, reduced by SVD."""

    table = LSA.name
    remedy = "build it again with --lsa"
    profile = Measure.profile

    def vector(self, word: Word) -> NDArray[np.floating]:
        """The stored axes."""
        return self.store.lsa_vector(word)

    def score_texts(self, a: Text, b: Text) -> float:
        """The cosine of the sums of the words' vectors."""
        return min(1.0, self._cosine_of_sums(a.words, b.words))

    def _cosine(self, a: Word, b: Word) -> float:
        return self._cosine_of_sums([a], [b])

    def _cosine_of_sums(self, a: Sequence[Word], b: Sequence[Word]) -> float:
        x, y = (sum(self.vector(w) for w in t if w.frequency) for t in (a, b))
        return max(0.0, float(np.dot(x, y) / (np.linalg.norm(x) * np.linalg.norm(y) or 1)))
