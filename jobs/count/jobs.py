"""The ssa-mapper and ssa-reducer (thesis 5.2.2 and 5.2.3)."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..corpus.anchors import Anchors
from ..corpus.articles import Articles
from ..corpus.counts import Counts, KeyCounter
from ..corpus.keys import Step
from ..corpus.titles import Titles
from ..corpus.vocabulary import ContextWords, Vocabulary
from ..runtime.job import Job
from ..runtime.records import Key, Records, keyed
from ..settings import CountSettings
from .annotation import Annotator
from .contexts import ContextKeys, margin_bounds, word_bounds


@dataclass(frozen=True)
class CountPlan:
    """The settings, and the sizes that decide how keys are partitioned."""

    settings: CountSettings
    partitions: int
    concepts: int


class CountContexts(Job[CountPlan]):
    """ssa-mapper and ssa-reducer: annotating concepts, and counting their contexts."""

    READS = ("articles",)

    def mapper_init(self) -> None:
        """Opens the lookup tables, and starts the two buffers of keys."""
        self.titles = self.table(Titles)
        self.annotator = Annotator(self.table(Anchors), self.titles, self.plan.settings)
        self.vocabulary, self.context_words = self.table(Vocabulary), self.table(ContextWords)
        self.contexts = KeyCounter(word_bounds(self.vocabulary, self.plan.partitions))
        self.margins = KeyCounter(margin_bounds(self.plan.concepts), share=0.1)

    def mapper(self, _: Key, block: Articles) -> Records:
        """The ssa-mapper: marks a block's concepts, and counts each word with its contexts."""
        mentions = self.annotator.annotate(block)
        for step, spans in mentions.items():
            self.increment_counter("ssa", step.name.lower().replace("_", " "), len(spans.starts))
        keys_of = ContextKeys(block, self.vocabulary, self.titles)
        yield from keyed("margins", self.margins.add(keys_of.margin_keys(mentions)))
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
        yield from keyed("contexts", self.contexts.flush())

    def reducer(self, key: Key, parts: Iterator[Counts]) -> Records:
        """The ssa-reducer: adds up all mappers' counts for one partition."""
        yield key, Counts.total(parts)
