"""Ranks a vocabulary's terms as a text's tags, by a logistic regression."""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ssa_core.analysis.tokens import Ints
from ssa_core.analysis.words import NO_WORD
from ssa_core.apps.tagging.concepts import MOST_REASONS
from ssa_core.apps.tagging.mentions import Reading, TermLinks
from ssa_core.apps.tagging.vocabulary import Vocabulary
from ssa_core.apps.words import Words, word_vectors
from ssa_core.linking.coreference import NO_LINK
from ssa_core.linking.weights import dot, logistic
from ssa_core.results.mentions import Mention, Tag
from ssa_core.store.columns import places_in
from ssa_core.store.rows import Rows, batched, heads, sliced, taken
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import Floats, unit_rows

THRESHOLD = 0.08
# A thesaurus has everyday words, while all terms of a glossary matter. So in a vocabulary of so
# many terms, one that a text names needs half the threshold, and less in a smaller one.
GLOSSARY = 1000
SHORTLIST = 50  # terms, beside those that a text names
_CELLS_AT_ONCE = 4_000_000  # of texts × names

# `python -m tests.bench.fit_terms` gives these.
WEIGHTS = {
    "bias": -3.82,
    "length": -0.16,  # the logarithm of the text's characters
    "topic": 4.62,  # the cosine of the term with the text
    "behind": -1.53,  # how far that is below the text's highest one
    "shared": 0.77,  # the summed idf of the words that the text shares with a name of the term
    "missing": -0.66,  # and of that name's other words
    "repeats": 0.85,  # the mean logarithm of the shared words' uses
    "common": -0.3,  # the mean logarithm of how many names have each word of that name
    "named": -0.55,  # The text has one of its own names.
    "linked": 3.04,  # Or else: the highest confidence of its concept's mentions.
    "first": -0.46,  # the logarithm of the first mention's place
    "exact": 0.92,  # One has a name's own inflection.
    "phrase": 0.35,  # One has several words.
    "named_length": 0.28,  # products with the length
    "topic_length": -0.48,
}
_NAMED = [*WEIGHTS].index("named")


class Candidates(NamedTuple):
    """The terms that some texts may be about."""

    texts: Ints  # rising
    terms: Ints
    features: Floats  # candidates × `WEIGHTS`


class TermTagger:
    """Of one vocabulary."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._tables = vocabulary, vocabulary.tables
        self.numbers_of = vocabulary.numbers_of
        ends, columns, idf = self._tables.bags
        self._bags = csr_array((idf, columns, ends), (len(ends) - 1, len(self._tables.stems)))
        self._totals = self._tables.bags.reduced(np.add, idf)
        holders, sizes = np.log(np.bincount(columns)[columns]), np.diff(ends).clip(min=1)
        self._commonness = self._tables.bags.reduced(np.add, holders) / sizes

    def tags(
        self, texts: Sequence[str], top: int | None, least: float | None, excluded: Collection[int]
    ) -> Iterator[list[Tag]]:
        """Those of each text."""
        for some in batched(texts, 1 + _CELLS_AT_ONCE // len(self._totals)):
            reading = self._vocabulary.reading(some)
            owners, terms, features = self.candidates(some, reading)
            scores = logistic(dot(features, np.array([*WEIGHTS.values()], float)))
            relief = features[:, _NAMED] * GLOSSARY / (GLOSSARY + len(self._vocabulary))
            is_sure = scores >= (THRESHOLD * (1 - relief) if least is None else least)
            order = np.lexsort((-scores, owners))
            order = order[(is_sure & ~np.isin(terms, [*excluded]))[order]]
            edges = owners[order].searchsorted(np.arange(len(some) + 1))
            for text, (start, stop) in enumerate(pairwise(edges)):
                best = [*islice(self._distinct(terms, order[start:stop]), top)]
                yield [*self._tags(reading, text, terms[best].tolist(), scores[best].tolist())]

    def candidates(self, texts: Sequence[str], reading: Reading) -> Candidates:
        """Those that a text names, and those that are nearest to it by topic and by words."""
        tables, mentions, uses = self._tables, reading.mentions, self._uses(reading)
        shared = (uses.sign() @ self._bags.T).toarray()  # texts × names
        covers = shared / self._totals.clip(min=1e-9)
        nearness = reading.topics @ tables.topics.T
        nearness += np.maximum.reduceat(covers, tables.name_ends[:-1], axis=1) / 2
        size = min(SHORTLIST, len(tables.topics))
        near = np.argpartition(-nearness, size - 1)[:, :size]
        near = (np.arange(len(texts))[:, None] << 32 | near)[
            np.take_along_axis(nearness, near, 1) > 0
        ]
        keys = np.union1d(near, mentions.texts << 32 | mentions.terms)
        owners, terms = keys >> 32, keys & 0xFFFFFFFF

        # Of a term's names, that which the text covers best counts.
        each = heads(SparseRows(tables.name_ends, *[np.arange(len(self._totals))] * 2), terms)
        order = np.lexsort((-covers[each.spread(owners), each.columns], each.owners()))
        names = each.columns[order[each.ends[:-1]]]
        repeats = (uses[owners].log1p() * self._bags[names]).sum(axis=1)
        cosines = np.vecdot(reading.topics[owners], tables.topics[terms])
        highest = np.zeros(len(texts))
        np.maximum.at(highest, owners, cosines)
        lengths = np.log1p([*map(len, texts)])[owners]
        named, linked, *_ = of_mentions = _mention_features(keys, mentions)
        features = [
            np.ones(len(keys)),
            lengths,
            cosines,
            highest[owners] - cosines,
            shared[owners, names],
            self._totals[names] - shared[owners, names],
            repeats / self._totals[names].clip(min=1e-9),
            self._commonness[names],
            *of_mentions,
            lengths * (named + linked),
            lengths * cosines,
        ]
        return Candidates(owners, terms, np.transpose(features))

    def _distinct(self, terms: Ints, ranked: Ints) -> Iterator[int]:
        """Of terms with one concept, or with labels of the same stems, only the best is a tag."""
        (ends, columns, _), seen = self._tables.bags, set[object]()
        for place in ranked.tolist():
            label = self._tables.name_ends[terms[place]]
            stems = frozenset(columns[ends[label] : ends[label + 1]].tolist())
            marks = {stems, self._tables.concepts.item(terms[place])} - {NO_LINK, frozenset()}
            if seen.isdisjoint(marks):
                yield place
            seen |= marks

    def _uses(self, reading: Reading) -> csr_array:
        """Texts × the stems of names. Words of two languages are alike only by chance."""
        words, vocabulary = reading.words, self._vocabulary
        columns = places_in(self._tables.stems, words.stems)
        is_kept = (columns >= 0) & (vocabulary.language == vocabulary.model.languages[0])
        cells = words.counts[is_kept] * 1.0, (words.texts[is_kept], columns[is_kept])
        return csr_array(cells, (len(reading.topics), len(self._tables.stems)))

    def _tags(
        self, reading: Reading, text: int, terms: list[int], scores: list[float]
    ) -> Iterator[Tag]:
        words, mentions = _of_text(reading.words, text), _of_text(reading.mentions, text)
        for term, score in zip(terms, scores, strict=True):
            id, label, *_ = self._vocabulary.terms[term]
            own = taken(mentions, (mentions.terms == term).nonzero()[0])
            places = own.starts, own.ends, own.scores
            if not len(own.texts):
                places = self._nearest_words(words, term)
            found = zip(*(column.tolist() for column in places), strict=True)
            yield Tag(
                label,
                id,
                score,
                [Mention(a, b, label, sure) for a, b, sure in found],
                len(own.texts) > 0,
            )

    def _nearest_words(self, words: Words, term: int) -> tuple[Ints, Ints, Floats]:
        """The places of the words that speak most for a term, and their cosines with it."""
        tables, store, is_known = self._tables, self._vocabulary.model.store, words.ids != NO_WORD
        cosines = np.zeros(len(is_known))
        cosines[is_known] = (
            unit_rows(word_vectors(store, words.ids[is_known])) @ tables.topics[term]
        )
        own = slice(*tables.bags.ends[tables.name_ends[[term, term + 1]]])
        cosines[np.isin(words.stems, tables.stems[tables.bags.columns[own]])] = 1
        worth = cosines * (1 + np.log(words.counts))
        best = np.argsort(-worth, kind="stable")[:MOST_REASONS]
        best = np.sort(best[worth[best] >= worth.max() / 2])
        return words.starts[best], words.ends[best], cosines[best].clip(0, 1)


def _of_text(rows: Rows, text: int) -> Rows:
    start, stop = rows[0].searchsorted([text, text + 1])
    return sliced(rows, start, stop)


def _mention_features(keys: Ints, mentions: TermLinks) -> Floats:
    """Those from "named" to "phrase" × candidates. They are 0 for a term with no mention."""
    places = keys.searchsorted(mentions.texts << 32 | mentions.terms)

    def highest(values: NDArray[Any]) -> Floats:
        found = np.zeros(len(keys))
        np.maximum.at(found, places, values)
        return found

    named, first = highest(mentions.is_own), np.zeros(len(keys))
    mentioned, firsts = np.unique(places, return_index=True)
    first[mentioned] = np.log1p(mentions.starts[firsts] / 30)
    linked = highest(mentions.scores) * (1 - named)
    return np.array([named, linked, first, highest(mentions.is_exact), highest(mentions.is_phrase)])
