"""The jobs of cl-msr, in their order (Kennedy & Hirst 2.1 and 2.2)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ssa_core.text.base import BaseLanguage

from ...corpus.counts import Counts
from ...dumps.dump import CHECKSUMS, Split
from ...dumps.pages import Checksum
from ...parse.reading import PageReader
from ...runtime.bundles import keyed
from ...runtime.job import Job
from ...runtime.records import Key, Records
from .mapping import (
    Associations,
    ContextMapping,
    Contexts,
    GuestSeeds,
    HostSeeds,
    NounRows,
    SeedPairs,
    mapped,
    weighted,
)
from .tagging import Cooccurrences, TaggedText, load_tagger

BUFFERED_WORDS = 2_000_000
RANGES = 16
_RUNS_PER_PARTITION = 1 << 20


@dataclass(frozen=True)
class TaggingPlan:
    """`tagger` is a spaCy pipeline's name, or the tasks' path to its folder."""

    language: BaseLanguage
    tagger: str


class CountNounContexts(Job[TaggingPlan]):
    """cl-msr: tagging, and counting the contexts of nouns."""

    READS = ("input",)

    def mapper_init(self) -> None:
        """Starts a buffer."""
        # Loaded afresh for each buffer, since spaCy keeps every string that it has met.
        self.text = TaggedText(load_tagger(self.plan.tagger), self.plan.language)

    def mapper(self, _: Key, split: Split) -> Records:
        """Tags a split's articles, and emits counts whenever the buffer is full."""
        checksums = list[Checksum]()
        for article in PageReader(self.plan.language).articles(split, checksums):
            self.text.add([article.prose.text])
            if len(self.text) >= BUFFERED_WORDS:
                yield from self.mapper_final()
                self.mapper_init()
        yield split.checksums(checksums)

    def mapper_final(self) -> Records:
        """Emits the buffer's counts, by partition of the nouns."""
        return keyed("nouns", self.text.counts())

    def reducer(self, key: Key, parts: Iterator[Any]) -> Records:
        """Adds up a partition's counts. Checksums are passed on."""
        if key.kind == CHECKSUMS:
            yield from ((key, part) for part in parts)
            return
        total = Cooccurrences.total(parts)
        self.increment_counter("ssa", "nouns", len(total.nouns))
        yield key, total


class TotalContexts(Job[None]):
    """cl-msr: adding up contexts."""

    READS = ("nouns",)

    def mapper(self, _: Key, counts: Cooccurrences) -> Records:
        """Sums a partition's columns, and emits them by range of contexts."""
        totals = np.bincount(counts.columns(), counts.cells.counts).astype(np.int64)
        ranges = counts.contexts // np.uint64((1 << 64) // RANGES)
        for number in range(RANGES):
            chosen = ranges == number
            yield Key("contexts", number), Counts(counts.contexts[chosen], totals[chosen])

    def reducer(self, key: Key, parts: Iterator[Counts]) -> Records:
        """Adds up a range's sums."""
        yield key, Counts.total(parts)


@dataclass(frozen=True)
class WeightsPlan:
    """The sum of all co-occurrences, and the fewest that a noun must have."""

    total: int
    min_count: int


class WeighContexts(Job[WeightsPlan]):
    """cl-msr: weighting contexts by PMI."""

    READS = ("nouns",)

    def mapper(self, key: Key, counts: Cooccurrences) -> Records:
        """Turns a partition's counts into rows of PMI."""
        rows = weighted(counts, self.table(Contexts), self.plan.total, self.plan.min_count)
        self.increment_counter("ssa", "nouns", len(rows.nouns))
        yield key, rows


@dataclass(frozen=True)
class MappingPlan:
    """The widths of the three matrices of seeds, and the weakest mapping to keep."""

    guest_contexts: int
    host_nouns: int
    host_contexts: int
    min_pmi: float


class MapContexts(Job[MappingPlan]):
    """cl-msr: associating the contexts of the two languages."""

    READS = ("input",)

    def mapper_init(self) -> None:
        """Opens the rows of the seed's nouns."""
        self.associations = Associations(
            self.table(GuestSeeds).matrix(self.plan.guest_contexts),
            self.table(SeedPairs).matrix(self.plan.host_nouns),
            self.table(HostSeeds).matrix(self.plan.host_contexts),
        )

    def mapper(self, key: Key, contexts: range) -> Records:
        """Maps a run of the guest's contexts."""
        mapping = self.associations.mapping(contexts, self.plan.min_pmi)
        self.increment_counter("ssa", "mappings", len(mapping.weights))
        yield Key("mapping", key.number), mapping


@dataclass(frozen=True)
class NounsPlan:
    """The width of the mapping, and the smallest weight to keep."""

    host_contexts: int
    min_weight: float


class MapNouns(Job[NounsPlan]):
    """cl-msr: mapping nouns into the other language's contexts."""

    def mapper_init(self) -> None:
        """Opens the mapping between contexts."""
        self.mapping = self.table(ContextMapping).matrix(self.plan.host_contexts)

    def mapper(self, key: Key, rows: NounRows) -> Records:
        """Multiplies a partition's rows by the mapping."""
        for run, some in enumerate(mapped(rows, self.mapping, self.plan.min_weight)):
            yield Key("nouns", key.number * _RUNS_PER_PARTITION + run), some
