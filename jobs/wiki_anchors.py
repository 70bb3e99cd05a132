"""The parser's second step: anchor-to-concept counts and anchor occurrences (thesis 5.2.1)."""

from collections.abc import Iterator

from jobs.counting.anchors import anchor_uses, partition_bounds, summarize
from jobs.counting.concepts import Titles
from jobs.counting.counts import Counts, KeyCounter
from jobs.counting.phrases import Phrases
from jobs.plumbing.job import Job
from jobs.plumbing.records import Key, Records, keyed
from jobs.wiki.articles import Articles


class CountAnchors(Job[int]):
    """Parser: counting the senses and occurrences of anchors.

    The plan is the number of partitions.
    """

    READS = ("articles",)

    def mapper_init(self) -> None:
        self.phrases, self.titles = self.table(Phrases), self.table(Titles)
        # These keys all have one base, so sorting holds them twice.
        self.uses = KeyCounter(partition_bounds(self.phrases, self.plan), share=0.5)

    def mapper(self, _: Key, block: Articles) -> Records:
        return keyed("anchors", self.uses.add([anchor_uses(block, self.phrases, self.titles)]))

    def mapper_final(self) -> Records:
        return keyed("anchors", self.uses.flush())

    def reducer(self, key: Key, parts: Iterator[Counts]) -> Records:
        yield key, summarize(Counts.total(parts), self.table(Phrases))


if __name__ == "__main__":
    CountAnchors.run()
