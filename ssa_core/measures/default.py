"""`ssa`, the default measure. docs/measures.md has its formulas, and docs/results.md its parts."""

import math
import operator
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.base import Measure
from ssa_core.measures.meanings import Meanings
from ssa_core.measures.reading import Text
from ssa_core.measures.terms import Terms, TextSettings, summed_profile
from ssa_core.measures.texts import Comparison, comparisons
from ssa_core.measures.vectors import Places, dot, row_dots, row_keys, unit
from ssa_core.store.meaning import MeaningRows
from ssa_core.store.reader import Store
from ssa_core.store.values import Profile, Word

WORD_PARTS = ("concepts", "senses", "topic", "usage", "company")

# The evidence that scores one half. Scores near 1 but never reach it, so good pairs do not tie.
HALF_WAY = 0.5

_PAIRS_AT_ONCE = 256  # So many stay in the cache.

Number = TypeVar("Number", float, NDArray[Any])


@dataclass(frozen=True)
class WordSettings:
    concepts: float = 0.42  # concepts mentioned near both words, and articles that hold both
    senses: float = 2.0  # concepts that editors link both words to
    topic: float = 0.24  # content words that stand near both
    usage: float = 0.12  # words that stand just before or after both
    company: float = 0.3  # how much the two stand near each other
    crowding_power: float = 0.9  # A word with many close neighbours is close to each by less.


class Ssa(Measure):
    table = "ssa"

    def __init__(
        self,
        store: Store,
        words: WordSettings | None = None,
        texts: TextSettings | None = None,
    ) -> None:
        super().__init__(store)
        self.meanings = Meanings(store)
        self._words = words or WordSettings()
        self.terms = Terms(store, self.meanings, texts or TextSettings())

    def knows(self, word: Word) -> bool:
        return word.frequency > 0 or self.meanings.of(word) is not None

    def compares_wording(self, a: Text, b: Text) -> bool:
        return a.shares_wording(b)

    def are_words(self, a: Text, b: Text) -> bool:
        return super().are_words(a, b) and self._negated(a) == self._negated(b)

    def _negated(self, text: Text) -> bool:
        negations = self.store.languages[text.language].negations
        return len(text.spellings) > 1 and any(word in negations for word in text.spellings)

    def profile(self, word: Word) -> Profile:
        meaning = self.meanings.of(word)
        return meaning.profile() if meaning else Profile.from_bytes(b"")

    def vector(self, word: Word) -> NDArray[np.floating]:
        """Topic and usage, so weighted that a dot product is their evidence before crowding."""
        meaning, weights = self.meanings.of(word) or self.store.no_meaning, self._words
        topic = meaning.topic * (meaning.scales[1] * math.sqrt(weights.topic))
        return np.append(topic, meaning.usage * (meaning.scales[2] * math.sqrt(weights.usage)))

    def text_profile(self, words: Sequence[Word]) -> Profile:
        return unit(summed_profile([*map(self.terms.of, dict.fromkeys(words))]))

    def score_words(self, a: Word, b: Word) -> float:
        return _score(self.word_parts(a, b))

    def score_word_pairs(
        self, words: Sequence[Word], firsts: Places, seconds: Places
    ) -> NDArray[np.float64]:
        rows = self.store.meaning_rows(words)
        room = np.array([crowding**-self._words.crowding_power for crowding in rows.crowding])
        concepts, senses, scores = row_keys(rows.concepts), row_keys(rows.senses), []
        for start in range(0, len(firsts), _PAIRS_AT_ONCE):
            i, j = (places[start : start + _PAIRS_AT_ONCE] for places in (firsts, seconds))
            parts = self._weighted(
                room[i] * room[j],
                (rows.scales[i] * rows.scales[j]).T,
                row_dots(concepts, i, j),
                np.sqrt(row_dots(senses, i, j)),
                *(_dense_dots(axes[i], axes[j]) for axes in (rows.topic, rows.usage)),
                _company(rows, i, j) + _company(rows, j, i),
            )
            scores.append(_score(parts))
        return np.concatenate(scores)

    def score_texts(self, a: Text, b: Text) -> float:
        return sum(self.compare(a, b).parts())

    def score_text_pairs(self, pairs: Sequence[tuple[Text, Text]]) -> list[float]:
        return [sum(comparison.parts()) for comparison in comparisons(pairs, self.terms)]

    def word_parts(self, a: Word, b: Word) -> tuple[float, ...]:
        """The evidence from each of `WORD_PARTS`."""
        x, y, power = self.meanings.of(a), self.meanings.of(b), -self._words.crowding_power
        if x is None or y is None:
            return (0,) * len(WORD_PARTS)
        return self._weighted(
            x.crowding**power * y.crowding**power,
            [*map(operator.mul, x.scales, y.scales)],
            dot(x.concepts, y.concepts),
            math.sqrt(sum(x.shared_senses(y).values())),
            max(0.0, float(x.topic.dot(y.topic))),
            max(0.0, float(x.usage.dot(y.usage))),
            x.company(y) + y.company(x),
        )

    def _weighted(self, room: Number, scales: Any, *products: Number) -> tuple[Number, ...]:
        """One pair and many take the same steps from whole numbers, and so get the same score."""
        (concepts, senses, topic, usage, company), weights = products, self._words
        return (
            room * weights.concepts * concepts * scales[0],
            weights.senses / 255 * senses,
            room * weights.topic * topic * scales[1],
            room * weights.usage * usage * scales[2],
            room * (weights.company / (2 * 255)) * company,
        )

    def compare(self, a: Text, b: Text) -> Comparison:
        return comparisons([(a, b)], self.terms)[0]


def _score(parts: Sequence[Number]) -> Number:
    evidence = reduce(operator.add, parts)  # `sum` rounds floats in its own way.
    score: Number = evidence / (evidence + HALF_WAY)
    return score


def _dense_dots(a: NDArray[np.int8], b: NDArray[np.int8]) -> NDArray[np.float64]:
    products: NDArray[np.float32] = np.vecdot(a.astype(np.float32), b.astype(np.float32))
    return np.asarray(products.clip(min=0), np.float64)


def _company(rows: MeaningRows, owners: Places, others: Places) -> NDArray[np.float64]:
    companions, weights = rows.companions
    found = np.flatnonzero(companions[owners] == rows.ranks[others, None])  # Faster than `nonzero`.
    pairs, places = np.divmod(found, companions.shape[1])
    return np.bincount(pairs, weights[owners[pairs], places], len(owners)).astype(np.float64)
