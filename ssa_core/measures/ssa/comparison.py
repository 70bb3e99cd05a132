"""Compares two batches of texts. Scores, matrices and explanations all come from here."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ssa_core.analysis.analyzer import Analyzer
from ssa_core.measures.ssa.concepts import concept_vectors
from ssa_core.measures.ssa.formula import (
    Likeness,
    Shares,
    concepts_kept,
    parts_of,
    shares_at,
)
from ssa_core.measures.ssa.pairings import Matcher
from ssa_core.measures.ssa.products import Products
from ssa_core.measures.ssa.settings import Settings
from ssa_core.measures.ssa.sums import Sums
from ssa_core.measures.ssa.term_vectors import TermVectors
from ssa_core.measures.ssa.terms import CONCEPTS, UNSEEN, Terms
from ssa_core.measures.ssa.unseen import Guesser
from ssa_core.store.reader import Store
from ssa_core.store.rows import Ints, joined
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import Floats
from ssa_core.text.phrases import MULTIPLIER


class Gathered(NamedTuple):
    """The distinct terms of some batches, and each batch's bags with the rows of those."""

    keys: Ints
    vectors: TermVectors
    bags: list[SparseRows]


class Gatherer:
    """Gets the vectors of any terms of one model."""

    def __init__(self, store: Store, titles: Analyzer, settings: Settings) -> None:
        self._store, self._titles, self._settings = store, titles, settings
        self.guesser = Guesser(store)

    def gather(self, batches: Sequence[Terms], most: int | None = None) -> Gathered:
        """A word gets its `most` strongest concepts: by default as many as its texts keep."""
        keys, places = np.unique(
            np.concatenate([own.bags.columns for own in batches]), return_inverse=True
        )
        edges = np.cumsum([len(own.bags.columns) for own in batches])[:-1]
        bags = [
            own.bags._replace(columns=c)
            for own, c in zip(batches, np.split(places, edges), strict=True)
        ]
        kept = np.full(len(keys), most or 0)
        for terms, own in zip(batches, bags, strict=True) if most is None else ():
            np.maximum.at(
                kept, own.columns, own.spread(concepts_kept(terms.lengths, self._settings))
            )
        ids, concepts, unseen = np.split(keys, keys.searchsorted([CONCEPTS, UNSEEN]))
        runs = [TermVectors.of_words(self._store, ids, kept[: len(ids)])]
        if len(concepts):
            runs.append(
                concept_vectors(self._store, self._titles, concepts - CONCEPTS, self._settings)
            )
        if len(unseen):
            words = {key: word for terms in batches for key, word in terms.unseen.items()}
            runs.append(self.guesser.vectors([words[key] for key in unseen.tolist()]))
        return Gathered(keys, joined(runs) if runs[1:] else runs[0], bags)


class Comparison:
    """Arrays have the shape that `products` gives: one item for each pair."""

    def __init__(
        self,
        gatherer: Gatherer,
        sides: Sequence[Terms],
        products: Products,
        settings: Settings,
        is_one_language: bool,
    ) -> None:
        self.keys, self.vectors, bags = gatherer.gather(sides)
        self.sums = [
            Sums.of(*side, self.vectors, settings) for side in zip(sides, bags, strict=True)
        ]
        self.matcher = Matcher(self.vectors, settings, is_one_language)
        first, second = self.sums
        self.lengths = np.minimum(*products.aligned(first.lengths, second.lengths))
        shares = shares_at(self.lengths, settings, is_one_language)
        clashes = _clashes(sides, products) * is_one_language
        likeness = self._likeness(products, shares, clashes)

        # A text of which nothing is known is compared only with one that shares some of its words.
        self.are_known = [self._are_known(own) for own in bags]
        self.is_scored = np.logical_and(*products.aligned(*self.are_known))
        self.is_scored |= (likeness.wording > 0) & (self.lengths > 1)
        has_terms = np.minimum(*products.aligned(*(own.sizes() for own in bags))) > 0
        shares = Shares(
            shares.whole * has_terms,
            shares.pairings * has_terms,
            np.where(has_terms, shares.wording, 1),
        )

        self.parts = parts_of(likeness, shares, settings)
        self.is_same = np.equal(*products.aligned(*(_hashes(own) for own in sides))) & (
            clashes == 0
        )
        self.raw_scores: Floats = np.where(self.is_same, 1, np.minimum(1, sum(self.parts)))

    def _likeness(self, products: Products, shares: Shares, clashes: Ints) -> Likeness:
        first, second = self.sums
        topic = products.dense(first.topic, second.topic) + products.sparse(
            first.own_axes, second.own_axes
        )
        words = np.add(*products.aligned(first.wording.sizes(), second.wording.sizes()))
        return Likeness(
            hub_scaling=np.multiply(*products.aligned(first.hub_scaling, second.hub_scaling)),
            topic=topic.clip(0, 1),
            usage=products.dense(first.usage, second.usage).clip(min=0),
            concepts=products.sparse(first.concepts, second.concepts),
            same_senses=products.sparse(first.senses, second.senses),
            first_named=products.sparse(first.senses, second.concepts),
            second_named=products.sparse(first.concepts, second.senses),
            pairings=products.pairings(self.matcher, first.bags, second.bags, shares.pairings),
            wording=2
            * products.sparse(first.wording, second.wording)
            / (words + 2 * clashes).clip(min=1),
        )

    def _are_known(self, bags: SparseRows) -> Any:
        """An unseen word counts if it is made of known ones, and any number can match itself."""
        is_known = (self.vectors.known > 0) | self.vectors.is_number
        return bags.reduced(np.add, is_known[bags.columns].astype(int)) > 0


def _clashes(sides: Sequence[Terms], products: Products) -> Any:
    """At how many ends both have stop words, and different ones: "for war", "against war"."""
    ends = (products.aligned(*(side.outer[:, end] for side in sides)) for end in (0, 1))
    return sum((first != second) & (first * second > 0) for first, second in ends)


def _hashes(terms: Terms) -> Any:
    """Equal for texts that differ only in case, inflection, punctuation and outer stop words."""
    ends, keys, _ = terms.sequences
    from_the_end = (terms.sequences.spread(ends[1:]) - np.arange(len(keys))).view(np.uint64)
    hashes = (keys.view(np.uint64) + np.uint64(1)) * np.uint64(MULTIPLIER) ** from_the_end
    return np.diff(np.append(np.uint64(0), hashes.cumsum())[ends])
