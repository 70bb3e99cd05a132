"""From a query to ranked documents. BM25 finds a shortlist, which is then weighed more closely.

The shortlist has one size for every call, so the order never depends on how many are wanted.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tantivy import DocAddress, Query

from ssa_core.analysis.tokens import Ints
from ssa_core.apps.search.engine import Engine, all_of, any_of, term
from ssa_core.apps.search.indexing import PLACE, term_hashes
from ssa_core.apps.search.queries import Asked, QueryWord
from ssa_core.store.word_vectors import Floats, unit_rows

SHORTLIST = 40  # A longer one ranks no better, and reranking is half of a query's time.
# Of up to so many passages, the closest in topic fill a shortlist that words do not.
SCANNED = 3000
WEIGHTS = {
    "words": 1.0,
    "pairs": 0.15,
    "topic": 0.5,
    "feedback": 0.6,
    "like hits": 0.3,
    "neighbours": 0.3,
}
FEEDBACK_PASSAGES, FEEDBACK_TERMS, FEEDBACK_POWER = 10, 30, 4
K1, B = 1.2, 0.75  # tantivy's
COMMON_TERMS = 20_000  # Any other counts as rare.


class Ranked(NamedTuple):
    """A document, by its best passage."""

    address: DocAddress
    number: int
    span: tuple[int, int]
    parts: Sequence[float]  # by `WEIGHTS`. They add up to its score, from 0 to 1.


class Passages(NamedTuple):
    """What is stored of some."""

    places: list[tuple[int, int, int]]  # see `PLACE`
    topics: Floats  # in rows of length 1
    lengths: Ints
    terms: NDArray[np.uint32]  # their hashes, end to end


class Ranker:
    """Of one state of an index."""

    def __init__(self, engine: Engine, axes: int) -> None:
        self._engine, self._axes, self._size = engine, axes, engine.size

    def matching(self, asked: Asked, filters: Sequence[Query]) -> Query:
        """The passages that a query's words find, with their BM25."""
        weights = _weights(asked.words)
        scored = [
            Query.boost_query(term("terms", t), w) if w != 1 else term("terms", t)
            for t, w in weights.items()
        ]
        scored += [Query.const_score_query(Query.all_query(), 0)] * bool(asked.required)
        return all_of(any_of(scored), *asked.required, *filters, but=asked.excluded)

    def rank(self, asked: Asked, filters: Sequence[Query]) -> Iterator[Ranked]:
        """All documents that have anything of the query, best first."""
        query, seen, least, scale = self.matching(asked, filters), set[int](), 1.0, 0.0
        listed = found = self._engine.best(query, wanted := SHORTLIST)
        topic = unit_rows(sum((word.topic for word in asked.words), np.zeros(self._axes, "f4")))
        if len(found) < SHORTLIST and self._size <= SCANNED and topic.any() and not asked.required:
            listed = found + self._nearest(
                topic,
                all_of(Query.all_query(), *filters, but=[query, *asked.excluded]),
                SHORTLIST - len(found),
            )
        if listed:
            passages = self.read([address for _, address in listed])
            parts, scale = self._weighed(
                asked, np.array([score for score, _ in listed]), passages, topic
            )
            totals = parts.sum(axis=1)
            for place in np.lexsort(([own[0] for own in passages.places], -totals)).tolist():
                number, *span = passages.places[place]
                if number not in seen and (totals[place] > 1e-4 or place < len(found)):
                    seen.add(number)
                    least = totals.item(place)
                    yield Ranked(
                        listed[place][1], number, (span[0], span[1]), parts[place].tolist()
                    )
        while len(found) == wanted < self._size:  # The others follow by their words alone.
            done, found = wanted, self._engine.best(query, wanted := 4 * wanted)
            for (score, address), number in zip(
                found[done:], self._engine.numbers(found[done:]), strict=True
            ):
                if number not in seen:
                    seen.add(number)
                    _, start, stop = self.read([address]).places[0]
                    by_words = min(least, score * scale)
                    yield Ranked(
                        address, number, (start, stop), [by_words, *[0.0] * (len(WEIGHTS) - 1)]
                    )

    def read(self, addresses: Sequence[DocAddress]) -> Passages:
        """From tantivy's store."""
        document, head = self._engine.searcher.doc, PLACE.size + self._axes
        stored = [document(address)["passage"][0] for address in addresses]
        levels = np.frombuffer(b"".join([own[PLACE.size : head] for own in stored]), "i1")
        return Passages(
            [*map(PLACE.unpack_from, stored)],
            unit_rows(levels.reshape(len(stored), self._axes).astype(np.float32)),
            (np.array([*map(len, stored)], int) - head) // 4,
            np.frombuffer(b"".join([own[head:] for own in stored]), "<u4"),
        )

    def idf(self, holders: Floats) -> Floats:
        """BM25's, of terms that so many passages have."""
        idf: Floats = np.log1p((self._size - holders + 0.5).clip(min=0.5) / (holders + 0.5))
        return idf

    def _weighed(
        self, asked: Asked, scores: Floats, passages: Passages, topic: Floats
    ) -> tuple[Floats, float]:
        """Passages × `WEIGHTS`; and the factor from BM25 to the first of those."""
        parts = np.zeros((len(scores), len(WEIGHTS)))
        closeness = (passages.topics @ topic).clip(0, 1)
        parts[:, 2], covered = WEIGHTS["topic"] * closeness, 0.0
        if peak := scores.max():
            parts[:, 0] = scores / peak
            self._by_terms(parts, passages, asked.words, peak / (K1 + 1))
            weights = _weights(asked.words)
            idf = self.idf(
                np.array([self._engine.searcher.doc_freq("terms", own) for own in weights])
            )
            missing = sum(word.is_missing or not word.terms for word in asked.words) * idf.max()
            covered = math.sqrt(min(1, peak / (K1 + 1) / (idf @ [*weights.values()] + missing)))
        elif asked.required:  # A phrase of stop words, or a concept by another name.
            parts[:, 0], covered, peak = 1, 0.5, 0
        # The best passage scores by how much of the query it has, and the others in proportion.
        totals = parts.sum(axis=1)
        best = 1 - (1 - covered) * (1 - closeness[totals.argmax()])
        scale = best * (1 - 1e-6) / max(1e-9, totals.max())
        return parts * scale, scale / (peak or math.inf)

    def _by_terms(
        self, parts: Floats, passages: Passages, words: Sequence[QueryWord], peak: float
    ) -> None:
        """Fills in what the shortlist's own terms say: adjacent pairs, feedback and neighbours."""
        size, lengths, tokens = len(parts), passages.lengths, passages.terms.astype(np.uint64)
        owners = np.arange(size).repeat(lengths)
        damping = K1 * (1 - B + B * lengths / max(1, lengths.mean()))

        asked = term_hashes([next(iter(word.terms), "") for word in words]).astype(np.uint64)
        if len(pairs := np.unique(asked[:-1] << 32 | asked[1:])):
            adjacent = tokens[:-1] << 32 | tokens[1:]
            which = pairs.searchsorted(adjacent).clip(max=len(pairs) - 1)
            met = np.flatnonzero((pairs[which] == adjacent) & (owners[:-1] == owners[1:]))
            cells = owners[met] * len(pairs) + which[met]
            counts = np.bincount(cells, minlength=size * len(pairs)).reshape(size, -1)
            idf = np.log1p(self._size / ((counts > 0).sum(axis=0) + 0.5))
            parts[:, 1] = WEIGHTS["pairs"] / peak * (counts / (counts + damping[:, None])) @ idf

        # The shortlist's BM25 weights, as cells of passages × their distinct terms.
        cells, counts = np.unique(tokens.view(np.int64) << 8 | owners, return_counts=True)
        terms, rows = cells >> 8, cells & 0xFF
        columns = np.append(0, np.cumsum(terms[1:] != terms[:-1]))
        hashes, idf = self._common
        places = hashes.searchsorted(terms)
        weights = (
            counts / (counts + damping[rows]) * idf[np.where(hashes[places] == terms, places, -1)]
        )
        units = weights / np.sqrt(np.bincount(rows, weights**2))[rows]

        scores, shares = parts.sum(axis=1), np.zeros(size, np.float32)
        best = np.argsort(-scores, kind="stable")[:FEEDBACK_PASSAGES]
        shares[best] = (scores[best] / scores.max()) ** FEEDBACK_POWER
        typical = np.bincount(columns, units * shares[rows])
        typical[typical < np.sort(typical)[-FEEDBACK_TERMS:][0]] = 0
        feedback = np.bincount(rows, weights * typical[columns], size)
        parts[:, 3] = WEIGHTS["feedback"] * feedback / feedback.max()
        centred = unit_rows(passages.topics - self._mean_topic)
        parts[:, 4] = WEIGHTS["like hits"] * (centred @ unit_rows(shares @ centred)).clip(min=0)

        (kept,) = (np.bincount(columns)[columns] > 1).nonzero()
        shared = np.append(0, np.cumsum(np.diff(columns[kept]) > 0))[: len(kept)]
        matrix = np.zeros((size, len(kept) and shared[-1] + 1), np.float32)
        matrix[rows[kept], shared] = units[kept]
        likeness = (matrix @ matrix.T) ** 2
        np.fill_diagonal(likeness, 0)
        support = likeness @ parts.sum(axis=1) / (likeness.sum(axis=1) + 0.05)
        parts[:, 5] = WEIGHTS["neighbours"] * support

    def _nearest(self, topic: Floats, among: Query, count: int) -> list[tuple[float, DocAddress]]:
        rows, topics = self._all_topics
        addresses = [address for _, address in self._engine.best(among, SCANNED)]
        cosines = topics[[rows[own.segment_ord, own.doc] for own in addresses]] @ topic
        return [
            (0, addresses[n]) for n in np.argsort(-cosines, kind="stable")[:count] if cosines[n] > 0
        ]

    @cached_property
    def _all_topics(self) -> tuple[dict[tuple[int, int], int], Floats]:
        addresses = [address for _, address in self._engine.best(Query.all_query(), SCANNED)]
        rows = {(own.segment_ord, own.doc): row for row, own in enumerate(addresses)}
        return rows, self.read(addresses).topics

    @cached_property
    def _mean_topic(self) -> Floats:
        """Of a sample. That of a very small collection says little, and is shortened."""
        count = self._engine.manifest.next_number
        sample = any_of(term("number", number) for number in range(0, count, count // 200 + 1))
        topics = self.read([address for _, address in self._engine.best(sample, 400)]).topics
        mean: Floats = topics.sum(axis=0) / (len(topics) + 10)
        return mean

    @cached_property
    def _common(self) -> tuple[Ints, Floats]:
        """The commonest terms' hashes, rising, and their idf; and then a rare term's."""
        terms, holders = zip(
            *self._engine.searcher.terms_with_prefix("terms", "", limit=COMMON_TERMS), strict=True
        )
        hashes = term_hashes(terms).astype(np.int64)
        order = hashes.argsort()
        return np.append(hashes[order], 1 << 32), self.idf(
            np.append(np.array(holders)[order], holders[-1])
        )


def _weights(words: Sequence[QueryWord]) -> dict[str, float]:
    weights: dict[str, float] = {}
    for own, weight in (item for word in words for item in word.terms.items()):
        weights[own] = weights.get(own, 0) + weight
    return weights
