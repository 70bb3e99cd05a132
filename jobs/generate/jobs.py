"""The ssa-generator (thesis 5.2.4): from raw counts to the profiles of SSA and ESA."""

from dataclasses import dataclass

from ssa_core.store.manifest import CorpusCounts

from ..corpus.counts import Counts
from ..corpus.mentions import Mentions
from ..corpus.vocabulary import ContextWords, Vocabulary
from ..runtime.job import Job
from ..runtime.records import Key, Records
from ..settings import GeneratorSettings
from .profiles import Profiler


@dataclass(frozen=True)
class GeneratorPlan:
    """`near` says whether words were counted with all words near them (--pmi)."""

    corpus: CorpusCounts
    settings: GeneratorSettings
    near: bool


class GenerateProfiles(Job[GeneratorPlan]):
    """ssa-generator: weighting and pruning profiles."""

    READS = ("contexts",)

    def mapper_init(self) -> None:
        """Opens the counts of single words and concepts."""
        tables = self.table(Vocabulary), self.table(ContextWords), self.table(Mentions)
        self.profiler = Profiler(*tables, self.plan.corpus, self.plan.settings)

    def mapper(self, key: Key, counts: Counts) -> Records:
        """Weighs and prunes a partition's rows."""
        entries, spaces = self.profiler.profiles(counts)
        self.increment_counter("ssa", "words", len(entries.run))
        yield Key("entries", key.number), entries
        for name, rows in spaces.items():
            yield Key(name, key.number), rows
        if self.plan.near:
            yield Key("near", key.number), self.profiler.near(counts, entries.run)
