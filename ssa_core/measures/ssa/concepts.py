"""A concept's vectors: those of its mentions, and of its title's words where they mean the same.

They depend on the concept alone, so a name scores just as the wiki link to its sense does.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.analyzer import Analyzer
from ssa_core.measures.ssa.settings import Settings
from ssa_core.measures.ssa.term_vectors import (
    RARE_IDF,
    USUAL_HUBNESS,
    TermVectors,
    scaled,
    weighted,
)
from ssa_core.measures.ssa.terms import CONCEPTS, counted
from ssa_core.store.columns import places_in
from ssa_core.store.concept_rows import ConceptRows
from ssa_core.store.reader import Store
from ssa_core.store.rows import Ints, heads, joined
from ssa_core.store.tables import SSA
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import FULL_BYTE, Floats, inverse_lengths, unit_rows
from ssa_core.text.words import without_qualifier

USUAL_MENTIONS = 20  # A concept with so many has the usual hubness, and half outweighs its title.
NEIGHBORS = 10  # So many lend a concept their topics.
SENSES = 3  # of a title's word, that are looked at


class Titles(NamedTuple):
    """The known words of some concepts' titles. The sparse rows are concepts × those words."""

    ids: Ints
    every: SparseRows
    # A name that needs a qualifier has other meanings, so of "Apple (fruit)" only "fruit" counts.
    counted: SparseRows
    is_proper: NDArray[np.bool_]  # whether the title has a qualifier, or is a name with capitals

    @classmethod
    def of(cls, store: Store, analyzer: Analyzer, concepts: Ints) -> "Titles":
        """`analyzer` reads the titles' language."""
        titles = [*map(store.title, concepts.tolist())]
        tokens = analyzer.analyze(titles)
        qualifiers = np.array([len(without_qualifier(title)) % len(title) for title in titles], int)
        is_known = (tokens.ids >= 0) & (tokens.ids < tokens.vocabulary.first_unseen)
        ids, columns = np.unique(tokens.ids[is_known], return_inverse=True)
        every = SparseRows.of(tokens.texts[is_known], columns, columns, len(concepts))
        chosen = counted(every.where(tokens.starts[is_known] >= every.spread(qualifiers)))
        capitals = np.bincount(tokens.texts, tokens.capitals, len(concepts))
        chosen = chosen._replace(weights=np.ones(len(chosen.columns)))
        return cls(ids, every, chosen, (qualifiers > 0) | (capitals > 1))


def concept_vectors(
    store: Store, analyzer: Analyzer, concepts: Ints, settings: Settings
) -> TermVectors:
    """`analyzer` reads the language of the concepts' titles."""
    rows, count = store.concepts.rows.take(concepts), len(concepts)
    rows = rows._replace(neighbors=rows.neighbors.strongest_first())
    ids, _, title_words, is_proper = titles = Titles.of(store, analyzer, concepts)
    words, mentions = TermVectors.of_words(store, ids), rows.mentions.astype(np.float64)
    topics = _mention_topics(store, rows, titles, settings)
    trust = settings.mentions * mentions / (mentions + 1) * np.where(is_proper, settings.proper, 1)

    # A title's words together have length 1. Then those in other meanings fade.
    shares = weighted(title_words, words.weights)
    title_topics = weighted(shares, words.scales[:, 0]).times(words.topic)
    scales, owners = inverse_lengths(title_topics), shares.owners()
    shares, own = scaled(shares, scales), unit_rows(words.topic)[shares.columns]
    rest = (title_topics * scales[:, None] + topics * trust[:, None])[
        owners
    ] - own * shares.weights[:, None]
    ambiguous = _ambiguity(store, ids, shares.columns, own, rest, settings)
    # A hot dog is no dog. And where the title is one word, only the mentions tell its sense.
    unlike = np.where(shares.sizes()[owners] > 1, _unlike(own, topics[owners], settings), 1)
    unlike *= (mentions / (mentions + USUAL_MENTIONS))[owners]
    shares = shares._replace(weights=shares.weights * (1 - np.maximum(ambiguous, unlike)) ** 2)

    # The mentions join the title's words, as one more term for each concept.
    more = words.blank(count)._replace(topic=topics, concepts=rows.neighbors)
    more.scales[:, 0], more.scales[:, 2] = trust, trust * rows.neighbors.inverse_lengths()
    made = joined([words, more]).mixed(_with_one_more(shares, len(ids)))
    # Its one sense is itself. That fills its byte as a word's does, so sums round both alike.
    made.scales[:, 3], idf, full = (
        1 / FULL_BYTE,
        _norms(title_words, words.idf),
        np.full(count, FULL_BYTE, "u1"),
    )
    return made._replace(
        senses=SparseRows(np.arange(count + 1), concepts.astype(np.uint32), full),
        hubness=USUAL_HUBNESS * ((mentions + 1) / USUAL_MENTIONS) ** settings.popularity,
        focus=_norms(title_words, words.weights) / idf,
        idf=idf,
        identities=CONCEPTS + concepts,
    )


def mention_topics(store: Store, analyzer: Analyzer, concepts: Ints, settings: Settings) -> Floats:
    """Concepts × axes: their topics with nothing of their titles."""
    rows, titles = store.concepts.rows.take(concepts), Titles.of(store, analyzer, concepts)
    return _mention_topics(
        store, rows._replace(neighbors=rows.neighbors.strongest_first()), titles, settings
    )


def _mention_topics(store: Store, rows: ConceptRows, titles: Titles, settings: Settings) -> Floats:
    """Of the words around each concept's mentions, and around those of its strongest neighbours.

    Its title's own words stand there too, and are left out: they would bring their other meanings.
    """
    ranks = store.columns(SSA).take(titles.ids, concepts=0, senses=0, collocates=0).ranks
    in_titles = np.sort(titles.every.owners() << 32 | ranks[titles.every.columns])
    words = rows.words.where(
        places_in(in_titles, rows.words.owners() << 32 | rows.words.columns) < 0
    )
    nearest = heads(rows.neighbors, np.arange(len(rows.mentions)), NEIGHBORS)
    others, columns = np.unique(nearest.columns, return_inverse=True)
    theirs = nearest._replace(columns=columns).times(store.concepts.stored_topics(others)[0])
    own = store.concepts.context_topics.sums(words)
    return unit_rows(unit_rows(own) + settings.neighbors * unit_rows(theirs))


def _ambiguity(
    store: Store, ids: Ints, words: Ints, own: Floats, rest: Floats, settings: Settings
) -> Floats:
    """For some `words` of titles, from 0 to 1: how far editors link each in other meanings.

    Its meaning here is the sense that is closest to the `rest` of the concept's topic. In Apple
    juice that is the fruit, and "apple" is linked more often to a company, which is unlike that.
    """
    names = store.names[store.manifest.language.code]
    senses = heads(names.senses_of(store.word_keys.hashes[ids], SENSES, settings.seldom), words)
    topics, is_common = store.concepts.stored_topics(senses.columns)
    senses, topics = senses.where(is_common), topics[is_common]
    own = own[senses.owners()]  # All senses have the word's `own` topic, which makes them alike.
    topics = unit_rows(topics - own * np.vecdot(topics, own)[:, None])
    by_fit = np.lexsort((-np.vecdot(topics, rest[senses.owners()]), senses.owners()))
    meant = topics[by_fit[senses.spread(senses.ends[:-1])]]
    others = senses.reduced(np.add, senses.weights * _unlike(topics, meant, settings))
    return np.minimum(1, 2 * others)


def _unlike(firsts: Floats, seconds: Floats, settings: Settings) -> Floats:
    """For rows of length 1: 1 if they have nothing in common, and 0 if they have one meaning."""
    unlike: Floats = 1 - np.clip(np.vecdot(firsts, seconds) / settings.same_meaning, 0, 1)
    return unlike


def _with_one_more(bags: SparseRows, first: int) -> SparseRows:
    """Row n gets the column `first + n`, with the weight 1."""
    rows, ends = np.arange(len(bags.ends) - 1), bags.ends[1:]
    cells = np.insert(bags.columns, ends, first + rows), np.insert(bags.weights, ends, 1)
    return SparseRows(bags.ends + np.arange(len(bags.ends)), *cells)


def _norms(bags: SparseRows, values: Floats) -> Floats:
    """The Euclidean norm of each bag's values, and at least that of one rare word."""
    norms: Floats = np.sqrt(bags.reduced(np.add, values[bags.columns] ** 2)).clip(min=RARE_IDF)
    return norms
