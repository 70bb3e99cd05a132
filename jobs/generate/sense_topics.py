"""The topic of the concepts that a word names. It tells what "court" is about, beyond its uses."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ssa_core.store.arrays import ends_of, ranges
from ssa_core.store.concept_rows import ConceptRows
from ssa_core.store.names import NameRows
from ssa_core.store.rows import heads

from ..corpus.arrays import Floats, Ints, unit_rows
from ..corpus.columns import Columns
from ..corpus.vocabulary import Vocabulary

SENSES_ADDED, LEAST_SHARE = 4, 0.05
HALF_WEIGHT_MENTIONS = 3  # A concept's topic counts half if it comes from so many.


@dataclass(frozen=True)
class WordSenses(Columns):
    """The chief senses of the names that are words, in the order of the words."""

    words: Ints
    concepts: Ints
    shares: Floats

    @classmethod
    def of(cls, names: NameRows, vocabulary: Vocabulary) -> "WordSenses":
        """Of a run of names."""
        sizes = names.senses().astype(np.int64)
        owners, words = np.arange(len(sizes)).repeat(sizes), vocabulary.numbers(names.keys)
        shares = names.weights / np.bincount(owners, names.weights)[owners]
        kept = (
            (words[owners] >= 0)
            & (ranges(sizes * 0, sizes) < SENSES_ADDED)
            & (shares >= LEAST_SHARE)
        )
        return cls(words[owners[kept]], names.concepts[kept], shares[kept].astype(np.float32))


@dataclass(frozen=True)
class SenseRows(Columns):
    """The words of the rows of those senses, in the order of the concepts."""

    concepts: Ints
    mentions: Floats
    starts: Ints  # among the next two
    sizes: Ints
    words: Ints
    weights: Ints

    @classmethod
    def of(cls, runs: Iterable[ConceptRows], senses: WordSenses) -> Iterator["SenseRows"]:
        """The table's pieces, from all concepts' rows."""
        wanted, first, start = np.unique(senses.concepts).astype(np.int64), 0, 0
        for rows in runs:
            own = wanted[slice(*wanted.searchsorted([first, first + len(rows.mentions)]))]
            places = own - first
            words, mentions = heads(rows.words, places), rows.mentions[places].astype(np.float32)
            ends, sizes = words.ends, words.sizes().astype(np.uint8)
            yield cls(own, mentions, start + ends[:-1], sizes, words.columns, words.weights)
            first, start = first + len(rows.mentions), start + int(ends[-1])


def sense_topics(run: range, senses: WordSenses, rows: SenseRows, topics: Floats) -> Floats:
    """For a run of words: their senses' topics, weighted by their shares and their mentions.

    `topics` has those of the context words.
    """
    own = slice(*senses.words.searchsorted([run.start, run.stop]))
    places = rows.concepts.searchsorted(senses.concepts[own].astype(np.int64))
    mentions, sizes = rows.mentions[places], rows.sizes[places].astype(np.int64)
    cells = ranges(rows.starts[places], sizes)
    words = rows.weights[cells].astype(np.float32), rows.words[cells], ends_of(sizes)
    shares = senses.shares[own] * mentions / (mentions + HALF_WEIGHT_MENTIONS)
    owners = senses.words[own] - run.start, np.arange(len(places))
    each = unit_rows(csr_array(words, (len(places), len(topics))) @ topics)
    mixed: Floats = csr_array((shares, owners), (len(run), len(places))) @ each
    return mixed
