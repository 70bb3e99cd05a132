"""Scores texts with any measure of words (thesis 3.2.2, and Li et al. 2006)."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.base import Measure
from ssa_core.measures.reading import Text
from ssa_core.measures.thesis import check_size, eq19, strongest_pairings
from ssa_core.store.reader import Store
from ssa_core.store.values import Word

MAX_WORD_PAIRS = 250_000

LI_MEANING_THRESHOLD, LI_ORDER_THRESHOLD, LI_MEANING_SHARE = 0.2, 0.4, 0.85

Floats = NDArray[np.float64]


def idf(word: Word, store: Store) -> float:
    """Smoothed, so that an unknown word has the highest, and none has 0."""
    return math.log((store.manifest.all_articles + 1) / (word.articles + 0.5))


class Aggregation(Measure):
    """Two single words get the score of the measure of words."""

    def __init__(self, of_words: Measure) -> None:
        super().__init__(of_words.store)
        self.of_words, self.stemmed = of_words, of_words.stemmed

    def knows(self, word: Word) -> bool:
        """As the measure of words."""
        return self.of_words.knows(word)

    def compares_wording(self, a: Text, b: Text) -> bool:
        """True if the texts share a word."""
        return a.shares_wording(b)

    def score_words(self, a: Word, b: Word) -> float:
        """As the measure of words."""
        return self.of_words.score_words(a, b)

    def score_texts(self, a: Text, b: Text) -> float:
        """Scores each distinct word with each, and aggregates."""
        rows, columns = ([*{word.stem: word for word in text.words}.values()] for text in (a, b))
        if not (rows and columns):
            return 0.0
        check_size(rows, columns, MAX_WORD_PAIRS)
        return self.aggregate(rows, columns, self.of_words.word_matrix(rows, columns))

    @abstractmethod
    def aggregate(self, rows: Sequence[Word], columns: Sequence[Word], scores: Floats) -> float:
        """Of the two texts' distinct content words, in order, and the score of each with each."""


class Eq13(Aggregation):
    """Each word's best match, weighted by idf, in both directions."""

    def aggregate(self, rows: Sequence[Word], columns: Sequence[Word], scores: Floats) -> float:
        """Eq. 13."""
        sides = (rows, scores.max(axis=1)), (columns, scores.max(axis=0))
        means = [np.average(best, weights=[idf(w, self.store) for w in s]) for s, best in sides]
        return float(np.mean(means))


class Eq19(Aggregation):
    """Shared words first, and then the strongest pairings of the rest."""

    def aggregate(self, rows: Sequence[Word], columns: Sequence[Word], scores: Floats) -> float:
        """Eq. 19."""
        shared = {word.stem for word in rows} & {word.stem for word in columns}
        own = (
            [
                place
                for place, word in sorted(enumerate(side), key=itemgetter(1))
                if word.stem not in shared
            ]
            for side in (rows, columns)
        )
        pairings = strongest_pairings(scores[np.ix_(*own)])
        return eq19(len(shared) + sum(pairings), len(rows), len(columns))


class LiMeaning(Aggregation):
    """The cosine of two vectors over both texts' words, weighted by information content."""

    def aggregate(self, rows: Sequence[Word], columns: Sequence[Word], scores: Floats) -> float:
        """A word's entry in a text's vector is its best match there, if that is good enough."""
        tokens = math.log(self.store.manifest.all_tokens + 1)
        joint = [*dict.fromkeys([*rows, *columns])]
        weights = {word: 1 - math.log(word.frequency + 1) / tokens for word in joint}
        x, y = (
            np.array(
                [
                    best * weights[word] * weights[side[place]] * (best > LI_MEANING_THRESHOLD)
                    for word, (place, best) in zip(joint, matches, strict=True)
                ]
            )
            for side, matches in zip((rows, columns), _matches(rows, columns, scores), strict=True)
        )
        return float(x @ y / (np.linalg.norm(x) * np.linalg.norm(y) or 1))


class LiOrder(Aggregation):
    """How alike the places of matching words are."""

    def aggregate(self, rows: Sequence[Word], columns: Sequence[Word], scores: Floats) -> float:
        """A word's entry in a text's vector is the place of its best match there."""
        x, y = (
            np.array([(place + 1) * (best > LI_ORDER_THRESHOLD) for place, best in matches])
            for matches in _matches(rows, columns, scores)
        )
        return float(1 - np.linalg.norm(x - y) / np.linalg.norm(x + y))


class LiBoth(LiMeaning, LiOrder):
    """Li's measure of sentences."""

    def aggregate(self, rows: Sequence[Word], columns: Sequence[Word], scores: Floats) -> float:
        """The weighted mean of meaning and order."""
        meaning, order = (k.aggregate(self, rows, columns, scores) for k in (LiMeaning, LiOrder))
        return LI_MEANING_SHARE * meaning + (1 - LI_MEANING_SHARE) * order


class WordMeasure(Measure):
    """A measure that is defined on words alone. The thesis gives it texts through Eq. 13."""

    aggregation: type[Aggregation] = Eq13

    def compares_wording(self, a: Text, b: Text) -> bool:
        """True if the texts share a word."""
        return a.shares_wording(b)

    def score_texts(self, a: Text, b: Text) -> float:
        """By the class's `aggregation`."""
        return self.aggregation(self).score_texts(a, b)


def _matches(
    rows: Sequence[Word], columns: Sequence[Word], scores: Floats
) -> list[list[tuple[int, float]]]:
    """For each text, the place and score of its best match for each word of either text."""
    joint, found = dict.fromkeys([*rows, *columns]), []
    for own, other, table in ((rows, columns, scores.T), (columns, rows, scores)):
        best = {w: (int(r.argmax()), float(r.max())) for w, r in zip(other, table, strict=True)}
        best |= {word: (place, 1.0) for place, word in enumerate(own)}
        found.append([best[word] for word in joint])
    return found
