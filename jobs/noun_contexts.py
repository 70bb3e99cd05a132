"""The first job of cl-msr: the term-context counts of one language (Kennedy & Hirst 2.1)."""

from collections.abc import Iterator
from dataclasses import dataclass

from jobs.bridging.tagging import Cooccurrences, TaggedText, load_tagger
from jobs.plumbing.job import Job
from jobs.plumbing.records import Key, Records, keyed
from jobs.wiki.dumps import Split
from jobs.wiki.reading import PageReader
from ssa_core.text.language import Language

BUFFERED_WORDS = 2_000_000


@dataclass(frozen=True)
class TaggingPlan:
    language: Language
    tagger: str


class CountNounContexts(Job[TaggingPlan]):
    """cl-msr: tagging, and counting the contexts of nouns."""

    READS = ("input",)

    def mapper_init(self) -> None:
        # Loaded afresh for each buffer, since spaCy keeps every string that it has met.
        self.text = TaggedText(load_tagger(self.plan.tagger), self.plan.language)

    def mapper(self, _: Key, split: Split) -> Records:
        for article in PageReader(self.plan.language).articles(split):
            self.text.add([article.prose.text])
            if len(self.text) >= BUFFERED_WORDS:
                yield from self.mapper_final()
                self.mapper_init()

    def mapper_final(self) -> Records:
        return keyed("nouns", self.text.counts())

    def reducer(self, key: Key, parts: Iterator[Cooccurrences]) -> Records:
        total = Cooccurrences.total(parts)
        self.increment_counter("ssa", "nouns", len(total.nouns))
        yield key, total


if __name__ == "__main__":
    CountNounContexts.run()
