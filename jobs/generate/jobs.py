"""The ssa-generator (thesis 5.2.4): from raw counts to profiles, and then to words' vectors."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ssa_core.store.compact import rounded_rows, unrounded_rows
from ssa_core.store.manifest import CorpusCounts
from ssa_core.store.rows import Rows, heads
from ssa_core.store.tables import ESA, LSA, NEAR, PMI, WORDS, ColumnTable
from ssa_core.store.values import DenseRows, SparseRows, Word, WordRows
from ssa_core.store.word_vectors import SparseVectors, VectorRows, counted_focus, idf_of
from ssa_core.text.language import Language

from ..corpus.arrays import Ints
from ..corpus.counts import Counts
from ..corpus.held_out import of_the_rest
from ..corpus.keys import row_run
from ..corpus.mentions import Mentions, RestMentions
from ..corpus.partitions import Piece
from ..corpus.phrases import Phrases
from ..corpus.results import CountedVectors
from ..corpus.senses import NameUses, Use
from ..corpus.vocabulary import ContextWords, Vocabulary
from ..runtime.job import Job
from ..runtime.records import Key, Records
from ..settings import GeneratorSettings
from .concept_rows import RowMaker
from .dense import CommonTopics, Projected, Relatives, RelativeVectors, Topics, final_vectors
from .profiles import Profiler, PrunedRow
from .reduction import FITTED_WORDS, Spaces
from .sense_topics import SenseRows, WordSenses, sense_topics
from .senses import name_rows
from .smoothing import StemClasses, relatives_of


@dataclass(frozen=True)
class GeneratorPlan:
    """`near` says whether words were counted with all words near them (--pmi)."""

    corpus: CorpusCounts
    settings: GeneratorSettings
    near: bool
    language: Language
    tests_linker: bool  # whether names and concepts are also weighed without the held-out articles


class WordRun(NamedTuple):
    """What each job hands the next of a run of words, beside their rows or vectors."""

    words: range
    articles: Ints
    sparse: SparseVectors
    relatives: SparseRows


class _Weighing(Job[GeneratorPlan]):
    @cached_property
    def profiler(self) -> Profiler:
        """With the counts of single words and concepts."""
        tables = self.table(Vocabulary), self.table(ContextWords), self.table(Mentions)
        return Profiler(*tables, self.plan.corpus, self.plan.settings)


def _stored(key: Key, table: ColumnTable[Rows], rows: Rows) -> tuple[Key, Rows]:
    """A run's rows of one of the model's tables, which the driver only has to append."""
    return Key(f"table-{table.name}", key.number), rows


class PruneLongRows(_Weighing):
    """ssa-generator: pruning the rows of the commonest words, piece by piece."""

    READS = ("pieces",)

    def mapper(self, _: Key, piece: Piece) -> Records:
        """Keeps the cells that may be among their row's best."""
        yield Key("long-row", piece.partition), self.profiler.pruned(piece)

    def reducer(self, key: Key, pieces: Iterator[PrunedRow]) -> Records:
        """Joins what is left of a row."""
        counts, articles = zip(*pieces, strict=True)
        yield key, PrunedRow(Counts.total(counts), sum(articles))


class GenerateProfiles(_Weighing):
    """ssa-generator: weighting and pruning profiles."""

    READS = ("contexts", "long-row", "rows", "uses")

    def mapper_init(self) -> None:
        """Opens the counts of single words and concepts."""
        self.vocabulary, self.contexts = self.table(Vocabulary), self.table(ContextWords)
        self.row_maker = RowMaker(self.contexts, self.table(Mentions), self.plan.corpus.tokens)
        self.rest_maker = RowMaker(self.contexts, self.table(RestMentions), self.plan.corpus.tokens)

    def mapper(self, key: Key, counts: Counts | PrunedRow) -> Records:
        """Weighs and prunes a partition's rows: of words, of concepts or of names."""
        if isinstance(counts, PrunedRow):
            yield from self._words(key, *counts)
        elif key.kind == "rows":
            run = row_run(key.number, self.plan.corpus.concepts)
            rows = self.row_maker.rows(counts, run)
            yield key, (key.number, rows)
            if self.plan.tests_linker:
                rows = self.rest_maker.rest_rows(counts, run, rows)
                yield Key("rest-rows", key.number), (key.number, rows)
        elif key.kind == "uses":
            names = name_rows(NameUses.of(counts), self.table(Phrases), self.table(Mentions))
            yield Key("names", key.number), names
            yield Key("senses", key.number), WordSenses.of(names, self.vocabulary)
            if self.plan.tests_linker:
                uses, rest = NameUses.of(of_the_rest(counts)), self.table(RestMentions)
                uses = uses.where((uses.uses <= Use.BEGINNING) | rest.has(uses.concepts))
                yield Key("rest-names", key.number), name_rows(uses, self.table(Phrases), rest)
        else:
            yield from self._words(key, counts)

    def _words(self, key: Key, counts: Counts, holding_word: int | None = None) -> Records:
        run, articles, pmi, esa, sparse, spaces = self.profiler.profiles(counts, holding_word)
        self.increment_counter("ssa", "words", len(run))
        own, entries = slice(run.start, run.stop), self.vocabulary.entries(run.start, run.stop)
        rows = zip(
            entries, self.vocabulary.frequencies[own].tolist(), articles.tolist(), strict=True
        )
        yield _stored(key, WORDS, WordRows.of(Word(s, f, n, w) for (s, w), f, n in rows))
        yield _stored(key, PMI, rounded_rows(pmi))
        yield _stored(key, ESA, rounded_rows(esa))
        if self.plan.near:
            yield _stored(key, NEAR, unrounded_rows(self.profiler.near(counts, run)))
        relatives = relatives_of(run, self.vocabulary, self.table(StemClasses), self.plan.language)
        yield Key("relatives", key.number), np.unique(relatives.columns)
        yield Key("words", key.number), (WordRun(run, articles, sparse, relatives), spaces)
        ranks = self.contexts.columns[own]
        fitted = np.flatnonzero((ranks >= 0) & (ranks < FITTED_WORDS))
        for name, every in spaces.items():
            yield Key(name, key.number), heads(every, fitted)


class ProjectWords(Job[GeneratorPlan]):
    """Reducing each word's contexts to vectors."""

    READS = ("words",)

    def mapper(self, key: Key, value: tuple[WordRun, dict[str, SparseRows]]) -> Records:
        """Projects a run of words, and gives the driver the vectors that other runs need."""
        run, rows = value
        projected = Projected.of(rows, self.table(Spaces))
        yield key, (run, projected)
        relatives = self.table(Relatives).within(run.words)
        yield Key("relatives", key.number), RelativeVectors.of(projected, relatives)
        ranks = self.table(ContextWords).columns[run.words.start : run.words.stop]
        chosen = ranks >= 0
        common = CommonTopics(ranks[chosen], run.articles[chosen], projected.topics[chosen])
        yield Key("common", key.number), common
        if "lsa" in rows:
            yield _stored(key, LSA, DenseRows(self.table(Spaces)["lsa"].project(rows["lsa"])))


class SmoothWords(Job[GeneratorPlan]):
    """Smoothing each word's vectors by its relatives and its senses."""

    READS = ("words",)

    def mapper_init(self) -> None:
        """Unpacks the topics of the context words."""
        self.topics = self.table(Topics)
        self.common = self.topics.stored().rows(slice(None))

    def mapper(self, key: Key, value: tuple[WordRun, Projected]) -> Records:
        """Gives a run's counted vectors, from which the next stage starts."""
        (run, articles, sparse, relatives), projected = value
        widths = [own.shape[1] for own in projected[1:]]
        theirs = self.table(RelativeVectors).read(self.table(Relatives), relatives.columns, widths)
        senses = sense_topics(run, self.table(WordSenses), self.table(SenseRows), self.common)
        vectors = final_vectors(projected, relatives, theirs, senses, self.topics.breadths)
        ranks = self.table(ContextWords).columns[run.start : run.stop]
        uses = self.table(Vocabulary).frequencies[run.start : run.stop]
        focus, idf = counted_focus(uses, articles), idf_of(articles, self.plan.corpus.articles)
        rows = VectorRows.of(sparse, ranks, projected.hubness, focus, *vectors)
        yield Key("vectors", key.number), CountedVectors(run, articles, idf, rows)
