"""Texts as bags of their words, in arrays, with the vectors that those add up to."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ssa_core.analysis.analyzer import Analyzer, batches
from ssa_core.analysis.tokens import Hashes, Ints, Tokens
from ssa_core.analysis.words import NO_WORD, NUMBER
from ssa_core.apps.bags import unit_sparse
from ssa_core.model import Model
from ssa_core.store.columns import fingerprints
from ssa_core.store.reader import Store
from ssa_core.store.rows import joined
from ssa_core.store.tables import SSA, WORDS
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import Floats, idf_of, unit_rows

USAGE = 0.5  # beside 1 for a topic, where the kind of a text matters as well as its subject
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
    def of(cls, analyzer: Analyzer, tokens: Tokens, stop_words: bool = False) -> "Words":
        """Of a batch."""
        (content,) = ((tokens.ids != NO_WORD) | stop_words).nonzero()
        keys = np.where(tokens.ids == NO_WORD, 1 << 31 | tokens.type_ids, tokens.ids)
        cells = (tokens.texts << 32 | keys)[content]
        _, firsts, counts = np.unique(cells, return_index=True, return_counts=True)
        order = firsts.argsort()
        firsts = content[firsts[order]]
        stems = analyzer.language.snowball([token.spelling for token in tokens.types.tokens])
        ids = tokens.ids[firsts]
        ids[(ids >= tokens.vocabulary.first_unseen) | (tokens.kinds[firsts] == NUMBER)] = NO_WORD
        places = tokens.texts[firsts], tokens.starts[firsts], tokens.stops[firsts]
        return cls(*places, counts[order], fingerprints(stems)[tokens.type_ids[firsts]], ids)

    @classmethod
    def of_texts(cls, analyzer: Analyzer, texts: Iterable[str]) -> "Words":
        """Of any number."""
        runs, count = [cls.of(analyzer, analyzer.analyze([]))], 0
        for some in batches(texts):
            words = cls.of(analyzer, analyzer.analyze(some))
            runs.append(words._replace(texts=words.texts + count))
            count += len(some)
        return joined(runs)

    def idf(self, store: Store) -> Floats:
        """Of each row."""
        ids, places = np.unique(self.ids, return_inverse=True)
        articles = np.zeros(len(ids))
        articles[ids != NO_WORD] = (
            store.columns(WORDS).take(ids[ids != NO_WORD], keys=0, spellings=0).articles
        )
        idf: Floats = idf_of(articles, store.manifest.all_articles)[places]
        return idf

    def topics(self, store: Store, count: int, usage: float = 0) -> Floats:
        """Texts × axes, in rows of length 1, or of zeros."""
        (known,) = (self.ids != NO_WORD).nonzero()
        ids, columns = np.unique(self.ids[known], return_inverse=True)
        weights = ((1 + np.log(self.counts)) * self.idf(store))[known]
        rows = SparseRows.of(self.texts[known], columns, weights, count)
        return unit_rows(rows.times(word_vectors(store, ids, usage)))


class TextVectors(NamedTuple):
    """Some texts, in rows of length 1."""

    topics: Floats
    words: csr_array  # texts × stems
    stems: Hashes

    @classmethod
    def of(
        cls, model: Model, texts: Sequence[str], language: str, usage: float = USAGE
    ) -> "TextVectors":
        """By the model's weights, so that a row does not depend on the others."""
        words = Words.of_texts(model.analyzer(language), texts)
        stems, columns = np.unique(words.stems, return_inverse=True)
        weights = (1 + np.log(words.counts)) * words.idf(model.store)
        rows = csr_array((weights, (words.texts, columns)), (len(texts), len(stems)))
        return cls(words.topics(model.store, len(texts), usage), unit_sparse(rows), stems)


def word_vectors(store: Store, ids: Ints, usage: float = 0) -> NDArray[np.float32]:
    """Words × axes: topics, and any usages of that share. Their length is the word's focus."""
    vectors = []
    for run in np.split(ids, range(_WORDS_AT_ONCE, len(ids), _WORDS_AT_ONCE)):
        rows = store.columns(SSA).take(run, concepts=0, senses=0, collocates=0)
        topics, usages = rows.unit_axes()
        vectors.append(
            (np.hstack([topics, usage * usages]) if usage else topics) * rows.focus[:, None]
        )
    return np.vstack(vectors)
