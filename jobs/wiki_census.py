"""The parser's tables of words, titles, redirects and anchors."""

from collections.abc import Iterator
from typing import Any

from jobs.counting.census import Census
from jobs.plumbing.job import Job
from jobs.plumbing.records import Key, Records, keyed
from jobs.wiki.tally import PageTally


class TakeCensus(Job[int]):
    """Parser: listing words, titles and anchors.

    The plan is the number of partitions.
    """

    READS = ("census", "tally")

    def mapper(self, key: Key, value: Any) -> Records:
        if key.kind == "tally":
            yield key, value
        else:
            yield from keyed("census", value.split(self.plan))

    def reducer(self, key: Key, parts: Iterator[Any]) -> Records:
        if key.kind == "tally":
            yield key, PageTally.total(parts)
            return
        census = Census.total(parts)
        titles, names = census.titles()
        yield Key("vocabulary", key.number), census.vocabulary()
        yield Key("stops", key.number), census.stop_words()
        yield Key("spellings", key.number), census.spellings()
        yield Key("titles", key.number), titles
        yield Key("names", key.number), names
        yield Key("phrases", key.number), census.anchors()
        yield Key("repeated", key.number), census.repeated_articles()


if __name__ == "__main__":
    TakeCensus.run()
