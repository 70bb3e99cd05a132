"""From a query to scored passages. BM25 finds a shortlist, which is then weighed more closely."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.apps.bags import Floats
from ssa_core.apps.search.arrays import Arrays
from ssa_core.apps.search.indexing import term_keys
from ssa_core.model import Model
from ssa_core.store.arrays import ranges
from ssa_core.store.caching import cached
from ssa_core.store.values import Word
from ssa_core.store.word_vectors import unit_rows

SHORTLIST = 100
SCANNED = (
    3000  # Up to so many passages, all topics are compared; beyond, only if words find too few.
)
WEIGHTS = {
    "words": 1.0,
    "pairs": 0.15,
    "topic": 0.5,
    "feedback": 0.6,
    "like hits": 0.3,
    "neighbours": 0.3,
}
FEEDBACK_PASSAGES, FEEDBACK_TERMS, FEEDBACK_POWER = 10, 30, 4
NEIGHBORS_AMONG = 40

# A word that no document has stands for the documents' words that are nearest to it.
STAND_INS, STAND_INS_AMONG, LEAST_COSINE, TEMPERATURE, USAGE = 3, 30_000, 0.3, 0.06, 0.7
SYNONYM_WEIGHT = 0.4  # in the documents' own language, where half the query's words must be missing

Ints = NDArray[np.integer]


class QueryWord(NamedTuple):
    """What a word of a query looks for."""

    terms: Mapping[int, float]
    topic: Floats  # weighted


class Ranking(NamedTuple):
    """Passages, best first."""

    passages: Ints
    parts: Floats  # passages × `WEIGHTS`. A row adds up to its score, from 0 to 1.


class Ranker:
    """Of one state of an index."""

    def __init__(self, model: Model, arrays: Arrays) -> None:
        self._model, self._arrays = model, arrays
        self._word = cached(self._look_up, 1 << 14)
        self._size = arrays.size("damping")

    def rank(self, words: list[Word], wanted: int, allowed: NDArray[np.bool_] | None) -> Ranking:
        """At least `wanted` passages, if so many of the allowed ones have anything of the query."""
        found = self._looked_up(words)
        query: dict[int, float] = {}
        for term, weight in (item for word in found for item in word.terms.items()):
            query[term] = query.get(term, 0) + weight
        topic = unit_rows(
            np.sum(
                [
                    np.zeros(self._model.word_columns.topic_axes, np.float32),
                    *(w.topic for w in found),
                ],
                axis=0,
            )
        )
        scores = self._bm25(query)
        if allowed is not None:
            scores *= allowed
        size = max(SHORTLIST, 2 * wanted)
        listed = _highest(scores, size)
        if topic.any() and (self._size <= SCANNED or len(listed) < wanted):
            cosines = self._all_cosines(topic)
            listed = np.union1d(
                listed,
                _highest(cosines if allowed is None else cosines * allowed, max(wanted, size // 4)),
            )
        topics = unit_rows(self._arrays.rows("topics", listed).astype(np.float32))
        parts = np.zeros((len(listed), len(WEIGHTS)), np.float32)
        parts[:, 2] = WEIGHTS["topic"] * (closeness := (topics @ topic).clip(0, 1))
        covered = 0.0
        if peak := float(scores[listed].max(initial=0)):
            parts[:, 0] = scores[listed] / peak
            self._weigh(parts, listed, topics, [next(iter(w.terms), -1) for w in found], peak)
            idf = self._arrays.rows("idf", np.array([*query]))
            missing = sum(not word.terms for word in found) * float(idf.max())
            covered = min(1, peak / (float(idf @ [*query.values()]) + missing)) ** 0.5
        # The best passage scores by how much of the query it has, and the others in proportion.
        totals = parts.sum(axis=1)
        order = np.lexsort((listed, -totals))[: np.count_nonzero(totals > 1e-4)]
        if len(order):
            parts *= (1 - (1 - covered) * (1 - closeness[order[0]])) / totals[order[0]] * (1 - 1e-6)
        return Ranking(listed[order], parts[order])

    def looked_for(self, words: list[Word]) -> dict[int, str]:
        """Each term that a query's words look for, with the word."""
        found = zip(words, self._looked_up(words), strict=True)
        return {term: word.spelling for word, own in found for term in own.terms}

    def terms_of(self, words: list[Word]) -> Ints:
        """The place of each word's term, or -1."""
        terms, keys = self._terms, term_keys(self._model, words)
        places = terms.searchsorted(keys)
        return (
            np.where(terms.take(places, mode="clip") == keys, places, -1)
            if len(terms)
            else places - 1
        )

    def _bm25(self, query: Mapping[int, float]) -> Floats:
        scores, arrays = np.zeros(self._size, np.float32), self._arrays
        for term, weight in query.items():
            start, stop = arrays.span("posting_ends", term, term + 2).tolist()
            weights = arrays.span("weights", start, stop)
            np.add.at(scores, arrays.span("postings", start, stop), weights * np.float32(weight))
        return scores

    def _weigh(
        self, parts: Floats, listed: Ints, topics: Floats, sequence: list[int], peak: float
    ) -> None:
        """Fills in what the shortlist's own terms say: adjacent pairs, feedback and neighbours."""
        arrays, size = self._arrays, len(listed)
        starts = arrays.rows("token_ends", listed)
        lengths = arrays.rows("token_ends", listed + 1) - starts
        tokens = arrays.rows("tokens", ranges(starts, lengths)).astype(np.int64)
        owners, damping = np.arange(size).repeat(lengths), arrays.rows("damping", listed)

        asked = np.array(sequence)
        if len(
            pairs := np.unique(
                (asked[:-1] << 32 | asked[1:])[np.minimum(asked[:-1], asked[1:]) >= 0]
            )
        ):
            adjacent = tokens[:-1] << 32 | tokens[1:]
            which = pairs.searchsorted(adjacent).clip(max=len(pairs) - 1)
            met = np.flatnonzero((pairs[which] == adjacent) & (owners[:-1] == owners[1:]))
            counts = np.bincount(
                owners[met] * len(pairs) + which[met], minlength=size * len(pairs)
            ).reshape(size, -1)
            idf = np.log1p(self._size / ((counts > 0).sum(axis=0) + 0.5))
            parts[:, 1] = WEIGHTS["pairs"] / peak * (counts / (counts + damping[:, None])) @ idf

        # The shortlist's BM25 weights, as cells of passages × their distinct terms.
        cells, counts = np.unique(tokens << 20 | owners, return_counts=True)
        terms, rows = cells >> 20, cells & 0xFFFFF
        columns = np.append(0, np.cumsum(terms[1:] != terms[:-1]))
        weights = counts / (counts + damping[rows]) * arrays.rows("idf", terms)
        units = weights / np.sqrt(np.bincount(rows, weights**2))[rows]

        scores = parts.sum(axis=1)
        best, shares = _highest(scores, FEEDBACK_PASSAGES), np.zeros(size, np.float32)
        shares[best] = (scores[best] / scores.max()) ** FEEDBACK_POWER
        typical = np.bincount(columns, units * shares[rows]).astype(np.float32)
        typical[typical < typical[_highest(typical, FEEDBACK_TERMS)].min()] = 0
        feedback = np.bincount(rows, weights * typical[columns], size)
        parts[:, 3] = WEIGHTS["feedback"] * feedback / feedback.max()
        centred = unit_rows(topics - self._mean_topic)
        parts[:, 4] = WEIGHTS["like hits"] * (centred @ unit_rows(shares @ centred)).clip(min=0)

        scores = parts.sum(axis=1)
        best, places = _highest(scores, NEIGHBORS_AMONG), np.full(size, -1)
        places[best] = np.arange(len(best))
        kept = np.flatnonzero(places[rows] >= 0)
        kept = kept[np.bincount(columns[kept])[columns[kept]] > 1]
        shared = np.append(0, np.cumsum(np.diff(columns[kept]) > 0))[: len(kept)]
        matrix = np.zeros((len(best), len(kept) and shared[-1] + 1), np.float32)
        matrix[places[rows[kept]], shared] = units[kept]
        likeness = (matrix @ matrix.T) ** 2
        np.fill_diagonal(likeness, 0)
        parts[best, 5] = (
            WEIGHTS["neighbours"] * (likeness @ scores[best]) / (likeness.sum(axis=1) + 0.05)
        )

    def _looked_up(self, words: list[Word]) -> list[QueryWord]:
        found = [self._word(word, False) for word in words]
        if sum(bool(word.terms) for word in found) > len(found) / 2:
            return found
        return [self._word(word, True) for word in words]

    def _look_up(self, word: Word, with_synonyms: bool) -> QueryWord:
        model, (term,) = self._model, self.terms_of([word]).tolist()
        is_foreign = model.word_columns.language_of(word) != model.languages[1]
        axes = unit_rows(model.word_columns.axes([word], USAGE)[0])
        topic = unit_rows(axes[: model.word_columns.topic_axes]) * model.word_columns.idf([word])
        terms = {term: 1.0} if term >= 0 else {}
        if axes.any() and (is_foreign or (with_synonyms and not terms)):
            theirs, places = self._vocabulary
            near = _highest((cosines := theirs @ axes) * (cosines >= LEAST_COSINE), STAND_INS)
            odds = np.exp((cosines[near] - cosines[near].max(initial=0)) / TEMPERATURE)
            weights = odds / odds.sum() * (1 if is_foreign else SYNONYM_WEIGHT * cosines[near])
            for place, weight in zip(places[near].tolist(), weights.tolist(), strict=True):
                terms[place] = min(1, terms.get(place, 0) + weight)
        return QueryWord(dict(sorted(terms.items(), key=lambda item: -item[1])), topic)

    def _all_cosines(self, topic: Floats) -> Floats:
        if self._size <= SCANNED:
            cosines: Floats = self._unit_topics @ topic
            return cosines
        runs = (self._arrays.span("topics", at, at + 4096) for at in range(0, self._size, 4096))
        return np.concatenate([unit_rows(run.astype(np.float32)) @ topic for run in runs])

    @cached_property
    def _terms(self) -> NDArray[np.uint64]:
        return self._arrays.whole("terms")

    @cached_property
    def _unit_topics(self) -> Floats:
        return unit_rows(self._arrays.whole("topics").astype(np.float32))

    @cached_property
    def _mean_topic(self) -> Floats:
        """Of a sample. That of a very small collection says little, and is shortened."""
        sample = self._arrays.rows("topics", np.arange(0, self._size, self._size // 200 + 1))
        mean: Floats = unit_rows(sample.astype(np.float32)).sum(axis=0) / (len(sample) + 10)
        return mean

    @cached_property
    def _vocabulary(self) -> tuple[Floats, Ints]:
        """The axes and the terms of the documents' commonest known words."""
        words = self._arrays.whole("words")
        words = words[
            np.argsort(self._arrays.rows("idf", words[:, 1]), kind="stable")[:STAND_INS_AMONG]
        ]
        read = self._model.word_columns.at(words[:, 0])
        return unit_rows(self._model.word_columns.axes(read, USAGE)), words[:, 1]


def _highest(scores: NDArray[np.floating], count: int) -> Ints:
    """The places of up to so many of the highest above 0, rising."""
    least = 0.0
    if len(scores) > 200 * count:  # So many reach the least of as many runs' peaks.
        peaks = scores[: len(scores) // (4 * count) * 4 * count].reshape(4 * count, -1).max(axis=1)
        least = float(np.partition(peaks, -count)[-count])
    places = np.flatnonzero(scores >= least if least > 0 else scores > 0)
    if len(places) > count:
        places = np.sort(places[np.argpartition(-scores[places], count - 1)[:count]])
    return places
