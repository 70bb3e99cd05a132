"""The ssa-generator (thesis 5.2.4): from raw counts to the profiles of SSA and ESA."""

from dataclasses import dataclass

from ssa_core.store.manifest import CorpusCounts

from ..corpus.counts import Counts
from ..corpus.keys import row_run
from ..corpus.mentions import Mentions
from ..corpus.phrases import Phrases
from ..corpus.senses import NameUses
from ..corpus.vocabulary import ContextWords, Vocabulary
from ..runtime.job import Job
from ..runtime.records import Key, Records
from ..settings import GeneratorSettings
from .concept_rows import RowMaker
from .profiles import Profiler
from .senses import name_rows


@dataclass(frozen=True)
class GeneratorPlan:
    """`near` says whether words were counted with all words near them (--pmi)."""

    corpus: CorpusCounts
    settings: GeneratorSettings
    near: bool


class GenerateProfiles(Job[GeneratorPlan]):
    """ssa-generator: weighting and pruning profiles."""

    READS = ("contexts", "rows", "uses")

    def mapper_init(self) -> None:
        """Opens the counts of single words and concepts."""
        tables = self.table(Vocabulary), self.table(ContextWords), self.table(Mentions)
        self.profiler = Profiler(*tables, self.plan.corpus, self.plan.settings)
        self.row_maker = RowMaker(*tables[1:], self.plan.corpus.tokens)

    def mapper(self, key: Key, counts: Counts) -> Records:
        """Weighs and prunes a partition's rows: of words, of concepts or of names."""
        if key.kind == "rows":
            yield (
                key,
                (
                    key.number,
                    self.row_maker.rows(counts, row_run(key.number, self.plan.corpus.concepts)),
                ),
            )
        elif key.kind == "uses":
            names = name_rows(NameUses.of(counts), self.table(Phrases), self.table(Mentions))
            yield Key("names", key.number), names
        else:
            yield from self._words(key, counts)

    def _words(self, key: Key, counts: Counts) -> Records:
        entries, spaces = self.profiler.profiles(counts)
        self.increment_counter("ssa", "words", len(entries.run))
        yield Key("entries", key.number), entries
        yield Key("articles", key.number), entries.articles
        for name, rows in spaces.items():
            yield Key(name, key.number), rows
        if self.plan.near:
            yield Key("near", key.number), self.profiler.near(counts, entries.run)
