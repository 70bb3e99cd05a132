"""Prunes weighted rows to what the model keeps of each word."""

from typing import NamedTuple

import numpy as np

from ssa_core.measures.thesis import profile_size
from ssa_core.store.manifest import CorpusCounts
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import SparseVectors

from ..corpus.arrays import Ints
from ..corpus.counts import Counts
from ..corpus.keys import Cells, Channel
from ..corpus.mentions import Mentions
from ..corpus.vocabulary import ContextWords, Vocabulary
from ..settings import GeneratorSettings
from . import weights
from .rows import added, positive, strongest, unit
from .weights import Matrix

DELTA = 0.3  # thesis 5.4.2

# The default measure's settings.
CONCEPTS_KEPT = 260
ARTICLE_WEIGHT = 0.6
SENSES_KEPT = 24
COLLOCATES_KEPT = 100
CONTEXTS_KEPT = 1500

FULL_WEIGHT = (1 << 16) - 1  # The rows to be reduced have this length, in whole numbers.


class Entries(NamedTuple):
    """What is known of a run of words before the reductions."""

    run: range
    articles: Ints
    pmi: SparseRows
    esa: SparseRows
    sparse: SparseVectors


class Profiler:
    """Turns a partition's counts into its words' sparse rows."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        context_words: ContextWords,
        mentions: Mentions,
        corpus: CorpusCounts,
        settings: GeneratorSettings,
    ) -> None:
        self._vocabulary = vocabulary
        self._mentions = mentions
        self._corpus = corpus
        self._settings = settings
        self._context_words = context_words
        self._scale = weights.salience_scale(mentions.loose, corpus.tokens)

    def profiles(self, counts: Counts) -> tuple[Entries, dict[str, SparseRows]]:
        """For a run of words: their entries, and their rows in each space that is to be reduced."""
        concept, article, topic, usage, sense = (
            Cells.of(counts, c) for c in Channel if c != Channel.NEAR
        )
        # Each word is in some article, so none of the run is missing there.
        run = range(int(article.words[0]), int(article.words[-1]) + 1)

        def best(matrix: Matrix, sizes: Ints | int) -> SparseRows:
            return strongest(positive(*matrix, run), sizes)

        def reducible(cells: Cells, frequencies: Ints, power: float, trust: float) -> SparseRows:
            matrix = weights.association(cells, weights.shares_of(frequencies, power), trust)
            return unit(best(matrix, CONTEXTS_KEPT))

        context_words, power = self._context_words, weights.CONTEXT_POWER
        spaces = {
            "topic": reducible(topic, context_words.frequencies, power, 0.5),
            "usage": reducible(usage, context_words.usage_frequencies(), power, 0.5),
        }
        if self._settings.lsa:
            spaces["lsa"] = reducible(topic, context_words.frequencies, 1, 0)

        pmi, esa, near, holding = self._concept_weights(concept, article)
        frequencies = self._vocabulary.frequencies[run.start : run.stop].tolist()
        sizes = np.array([profile_size(f, self._corpus.words, DELTA) for f in frequencies], int)
        concepts = added(
            unit(best(near, CONCEPTS_KEPT)), unit(best(holding, CONCEPTS_KEPT), ARTICLE_WEIGHT)
        )
        sparse = SparseVectors.of(
            strongest(concepts, CONCEPTS_KEPT),
            unit(best(weights.senses(sense), SENSES_KEPT)),
            unit(strongest(spaces["topic"], COLLOCATES_KEPT)),
        )
        articles = np.bincount(article.words - run.start)
        entries = Entries(run, articles, best(pmi, sizes), best(esa, sizes), sparse)
        return entries, {name: _compact(rows) for name, rows in spaces.items()}

    def near(self, counts: Counts, run: range) -> SparseRows:
        """Eq. 1, for each word with every word near it."""
        cells, frequencies = Cells.of(counts, Channel.NEAR), self._vocabulary.frequencies
        together = Matrix(cells.words, cells.columns, cells.counts)
        return positive(*weights.pmi(together, frequencies, frequencies, self._corpus.tokens), run)

    def _concept_weights(self, concept: Cells, article: Cells) -> tuple[Matrix, ...]:
        frequencies, mentions, corpus = self._vocabulary.frequencies, self._mentions, self._corpus
        thesis, loose = weights.concept_counts(concept)
        pmi = weights.pmi(thesis, frequencies, mentions.thesis, corpus.tokens)
        salience = weights.salience(loose, frequencies, mentions.loose, self._scale)
        if (least := self._settings.min_concept_count) > 1:
            pmi.weights[mentions.thesis[pmi.columns] < least] = 0
            salience.weights[mentions.loose[salience.columns] < least] = 0
        holding = weights.association(article, mentions.article_shares, 1)
        return pmi, weights.tf_idf(article, corpus.articles), salience, holding


def _compact(rows: SparseRows) -> SparseRows:
    levels = np.rint(rows.weights * np.float32(FULL_WEIGHT)).astype(np.uint16)
    return SparseRows(rows.ends.astype(np.int32), rows.columns.astype(np.uint16), levels)
