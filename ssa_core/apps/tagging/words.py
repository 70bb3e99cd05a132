"""Texts as bags of their content words, for comparing them with a vocabulary's terms."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.analyzer import Analyzer
from ssa_core.analysis.tokens import Hashes, Ints, Tokens
from ssa_core.analysis.words import NO_WORD, NUMBER
from ssa_core.store.columns import fingerprints
from ssa_core.store.reader import Store
from ssa_core.store.tables import SSA, WORDS
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import Floats, idf_of, unit_rows

_WORDS_AT_ONCE = 20_000


class Words(NamedTuple):
    """A row for each distinct word of each text, in the order of the texts."""

    texts: Ints
    starts: Ints  # of its first use, in characters
    ends: Ints
    counts: Ints
    stems: Hashes
    ids: Ints  # the model's, or `NO_WORD` for a number and for a word that it lacks

    @classmethod
    def of(cls, analyzer: Analyzer, tokens: Tokens) -> "Words":
        """Of a batch."""
        (content,) = (tokens.ids != NO_WORD).nonzero()
        cells = (tokens.texts << 32 | tokens.ids)[content]
        _, firsts, counts = np.unique(cells, return_index=True, return_counts=True)
        order = firsts.argsort()
        firsts = content[firsts[order]]
        stems = analyzer.language.snowball([token.spelling for token in tokens.types.tokens])
        ids = tokens.ids[firsts]
        ids[(ids >= tokens.vocabulary.first_unseen) | (tokens.kinds[firsts] == NUMBER)] = NO_WORD
        places = tokens.texts[firsts], tokens.starts[firsts], tokens.stops[firsts]
        return cls(*places, counts[order], fingerprints(stems)[tokens.type_ids[firsts]], ids)

    def idf(self, store: Store) -> Floats:
        """Of each row."""
        articles, is_known = np.zeros(len(self.ids)), self.ids != NO_WORD
        articles[is_known] = (
            store.columns(WORDS).take(self.ids[is_known], keys=0, spellings=0).articles
        )
        idf: Floats = idf_of(articles, store.manifest.all_articles)
        return idf

    def topics(self, store: Store, count: int) -> Floats:
        """Texts × axes, in rows of length 1, or of zeros."""
        (known,) = (self.ids != NO_WORD).nonzero()
        ids, columns = np.unique(self.ids[known], return_inverse=True)
        weights = ((1 + np.log(self.counts)) * self.idf(store))[known]
        rows = SparseRows.of(self.texts[known], columns, weights, count)
        return unit_rows(rows.times(focused_topics(store, ids)))


def focused_topics(store: Store, ids: Ints) -> NDArray[np.float32]:
    """Words × axes. A row's length is the word's weight, but for its idf."""
    runs = np.split(ids, range(_WORDS_AT_ONCE, len(ids), _WORDS_AT_ONCE))
    rows = (store.columns(SSA).take(run, concepts=0, senses=0, collocates=0) for run in runs)
    return np.vstack([own.weighted_topics(np.ones(1)) for own in rows])
