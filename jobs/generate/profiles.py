"""Prunes weighted rows to what the model keeps of each word."""

from typing import NamedTuple

import numpy as np

from ssa_core.measures.thesis import profile_size
from ssa_core.store.manifest import CorpusCounts
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import SparseVectors

from ..corpus.arrays import Floats, Ints
from ..corpus.counts import Counts
from ..corpus.keys import CHANNEL, Cells, Channel
from ..corpus.mentions import Mentions
from ..corpus.partitions import Piece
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
    spaces: dict[str, SparseRows]  # their rows in each space that is to be reduced


class PrunedRow(NamedTuple):
    """The cells of a long row, or of a piece of one, that its word's profiles may keep."""

    counts: Counts
    articles: int  # that hold the word, before pruning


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

    def profiles(self, counts: Counts, holding_word: int | None = None) -> Entries:
        """For a run of words; or for one `PrunedRow`, with its number of articles."""
        concept, article, topic, usage, sense = (
            Cells.of(counts, c) for c in Channel if c != Channel.NEAR
        )
        # Each word is in some article, so none of the run is missing there.
        run = range(int(article.words[0]), int(article.words[-1]) + 1)
        cells = np.bincount(article.words[article.run_starts()] - run.start)
        articles = cells if holding_word is None else np.array([holding_word])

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

        idf = np.log(self._corpus.articles / articles).repeat(cells)
        (pmi, near, esa, holding), sizes = self._weights(concept, article, idf), self._sizes(run)
        concepts = added(
            unit(best(near, CONCEPTS_KEPT)), unit(best(holding, CONCEPTS_KEPT), ARTICLE_WEIGHT)
        )
        sparse = SparseVectors.of(
            strongest(concepts, CONCEPTS_KEPT),
            unit(best(weights.senses(sense), SENSES_KEPT)),
            unit(strongest(spaces["topic"], COLLOCATES_KEPT)),
        )
        compact = {name: _compact(rows) for name, rows in spaces.items()}
        return Entries(run, articles, best(pmi, sizes), best(esa, sizes), sparse, compact)

    def pruned(self, piece: Piece) -> PrunedRow:
        """A cell's weight needs no other cell, so a row's best are among its pieces' best."""
        counts, run = piece.counts, range(piece.word, piece.word + 1)
        channels = Channel.CONCEPT, Channel.ARTICLE, Channel.SENSE
        concept, article, sense = (Cells.of(counts, channel) for channel in channels)
        pmi, near, esa, holding = self._weights(concept, article, 1.0)
        kept, most = np.ones(len(counts.keys), bool), max(*self._sizes(run), CONCEPTS_KEPT)
        for channel, cells, matrices in zip(
            channels,
            (concept, article, sense),
            ([pmi, near], [esa, holding], [weights.senses(sense)]),
            strict=True,
        ):
            best = np.concatenate(
                [strongest(positive(*own, run), most).columns for own in matrices]
            )
            kept[CHANNEL.of(counts.keys) == channel] = np.isin(cells.columns, best)
        return PrunedRow(Counts(counts.keys[kept], counts.counts[kept]), len(article.run_starts()))

    def near(self, counts: Counts, run: range) -> SparseRows:
        """Eq. 1, for each word with every word near it."""
        cells, frequencies = Cells.of(counts, Channel.NEAR), self._vocabulary.frequencies
        together = Matrix(cells.words, cells.columns, cells.counts)
        return positive(*weights.pmi(together, frequencies, frequencies, self._corpus.tokens), run)

    def _sizes(self, run: range) -> Ints:
        frequencies = self._vocabulary.frequencies[run.start : run.stop].tolist()
        return np.array([profile_size(f, self._corpus.words, DELTA) for f in frequencies], int)

    def _weights(self, concept: Cells, article: Cells, idf: Floats | float) -> tuple[Matrix, ...]:
        """Of the concepts near a word and of its articles: the thesis's, and the default's."""
        frequencies, mentions, corpus = self._vocabulary.frequencies, self._mentions, self._corpus
        thesis, loose = weights.concept_counts(concept)
        pmi = weights.pmi(thesis, frequencies, mentions.thesis, corpus.tokens)
        salience = weights.salience(loose, frequencies, mentions.loose, self._scale)
        if (least := self._settings.min_concept_count) > 1:
            pmi.weights[mentions.thesis[pmi.columns] < least] = 0
            salience.weights[mentions.loose[salience.columns] < least] = 0
        prose = article.without_boilerplate()
        holding = weights.association(prose, mentions.article_shares, 1, frequencies[prose.words])
        return pmi, salience, weights.tf_idf(article.merged(), idf), holding


def _compact(rows: SparseRows) -> SparseRows:
    levels = np.rint(rows.weights * np.float32(FULL_WEIGHT)).astype(np.uint16)
    return SparseRows(rows.ends.astype(np.int32), rows.columns.astype(np.uint16), levels)
