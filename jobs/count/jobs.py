"""The ssa-mapper and ssa-reducer (thesis 5.2.2 and 5.2.3), and the job that chooses their words."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ssa_core.store.columns import fingerprints
from ssa_core.store.rows import joined
from ssa_core.text.language import Language

from ..corpus.anchors import Anchors
from ..corpus.arrays import Keys
from ..corpus.articles import Articles
from ..corpus.boilerplate import Boilerplate
from ..corpus.counts import Counts, KeyCounter
from ..corpus.forms import FormPartition, Halves, VariantSlots
from ..corpus.held_out import is_held_out
from ..corpus.keys import ROW, ROW_OWNER, ROWS_PER_PARTITION, WIDE_COLUMN, Step
from ..corpus.lexicon import Lexicon, without_halves
from ..corpus.partitions import WordPartitions
from ..corpus.titles import Titles
from ..corpus.vocabulary import ContextWords, Vocabulary
from ..runtime.bundles import keyed
from ..runtime.job import Job
from ..runtime.records import Key, Records
from ..settings import CountSettings
from .annotation import Annotator
from .concept_contexts import Popularity, row_keys
from .contexts import ContextKeys
from .variants import used_alike, variant_contexts
from .words import Grouper

_MARGINS_PER_PARTITION = 1 << 18  # concepts


@dataclass(frozen=True)
class WordsPlan:
    """A word that is seen less often than `min_count` gets no row."""

    language: Language
    min_count: int


class ChooseWords(Job[WordsPlan]):
    """Choosing the words: which forms share a row."""

    READS = ("articles", "forms")

    def mapper_init(self) -> None:
        """Opens the forms whose contexts are to be compared, and starts a buffer of keys."""
        self.variants = self.table(VariantSlots)
        self.stop_words = fingerprints(self.plan.language.stop_words)
        self.contexts = KeyCounter(lambda _: ROW.edges(self.variants.edges))

    def mapper(self, key: Key, value: Articles | FormPartition) -> Records:
        """Counts the contexts of a block's variants, and passes forms on to meet those counts."""
        if isinstance(value, Articles):
            keys = variant_contexts(value.stopped(self.stop_words), self.variants)
            yield from keyed("forms", self.contexts.add([keys]))
        else:
            yield from keyed("forms", [(key.number, value)])

    def mapper_final(self) -> Records:
        """Emits the counts that are still in the buffer."""
        return keyed("forms", self.contexts.flush())

    def reducer_init(self) -> None:
        """Opens the language's lemmas."""
        self.grouper = Grouper(self.plan.language, self.plan.min_count)

    def reducer(self, key: Key, parts: Iterator[Counts | FormPartition]) -> Records:
        """Gives a partition's words, and the forms that lead to each."""
        partitions: list[FormPartition] = []

        def counts() -> Iterator[Counts]:
            for part in parts:
                if isinstance(part, Counts):
                    yield part
                else:
                    partitions.append(part)

        contexts, (partition,) = Counts.total(counts()), partitions
        alike = used_alike(partition.variants, contexts, self.table(VariantSlots))
        words = self.grouper.words(without_halves(partition.forms, self.table(Halves)), alike)
        self.increment_counter("ssa", "words", len(words.vocabulary))
        forms = np.fromiter(words.lexicon, np.uint64, len(words.lexicon))
        yield Key("vocabulary", key.number), words.vocabulary
        yield Key("lexicon", key.number), (forms, fingerprints([*words.lexicon.values()]))
        yield Key("aliases", key.number), words.aliases
        yield Key("totals", key.number), (words.tokens, words.stop_words)


@dataclass(frozen=True)
class CountPlan:
    """The settings, the sizes that decide how keys are partitioned, and the stop list's hashes."""

    settings: CountSettings
    partitions: int
    concepts: int
    stop_words: Keys
    held_out: float  # a share of the articles


class CountContexts(Job[CountPlan]):
    """ssa-mapper and ssa-reducer: annotating concepts, and counting their contexts."""

    READS = ("articles",)

    @cached_property
    def partitions(self) -> WordPartitions:
        """Of the words' rows."""
        return WordPartitions.of(self.table(Vocabulary), self.plan.partitions, self.plan.concepts)

    def mapper_init(self) -> None:
        """Opens the lookup tables, and starts the buffers of keys."""
        self.titles, self.lexicon = self.table(Titles), self.table(Lexicon)
        self.annotator = Annotator(self.table(Anchors), self.titles, self.plan.settings)
        self.vocabulary, self.context_words = self.table(Vocabulary), self.table(ContextWords)
        self.contexts = KeyCounter(self.partitions.bounds)
        self.margins = KeyCounter(
            WIDE_COLUMN.bounds(self.plan.concepts, _MARGINS_PER_PARTITION), share=0.1
        )
        self.popularity, self.boilerplate = self.table(Popularity), self.table(Boilerplate)
        self.rows = KeyCounter(ROW_OWNER.bounds(self.plan.concepts, ROWS_PER_PARTITION), share=0.25)

    def mapper(self, _: Key, block: Articles) -> Records:
        """The ssa-mapper: marks a block's concepts, and counts each word with its contexts."""
        mentions = self.annotator.annotate(block.stopped(self.plan.stop_words))
        for step, spans in mentions.items():
            self.increment_counter("ssa", step.name.lower().replace("_", " "), len(spans.starts))
        block = self.lexicon.read(block)
        keys_of = ContextKeys(block, self.vocabulary, self.titles, self.boilerplate)
        ranks = self.context_words.columns[keys_of.numbers]
        own, marked = self.titles.concepts_of(block.titles), joined([*mentions.values()])
        left_out = self.boilerplate.tokens(block)
        held_out = is_held_out(block.titles, self.plan.held_out)
        rows = row_keys(block, own, ranks, marked, self.popularity, left_out, held_out)
        yield from keyed("rows", self.rows.add(rows))
        yield from keyed("margins", self.margins.add(keys_of.margin_keys(mentions, held_out)))
        for keys in (
            keys_of.concept_keys(mentions, self.plan.settings.window),
            keys_of.article_keys(),
            keys_of.sense_keys(mentions[Step.MANUAL]),
            keys_of.word_keys(self.context_words),
            keys_of.near_keys() if self.plan.settings.pmi else (),
        ):
            yield from keyed("contexts", self.contexts.add(keys))

    def mapper_final(self) -> Records:
        """Emits the counts that are still in the buffers."""
        yield from keyed("margins", self.margins.flush())
        yield from keyed("rows", self.rows.flush())
        yield from keyed("contexts", self.contexts.flush())

    def reducer(self, key: Key, parts: Iterator[Counts]) -> Records:
        """The ssa-reducer: adds up all mappers' counts for one partition."""
        counts = Counts.total(parts)
        piece = key.kind == "contexts" and self.partitions.piece(key.number, counts)
        yield (Key("pieces", key.number), piece) if piece else (key, counts)
