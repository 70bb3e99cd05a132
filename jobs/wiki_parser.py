"""The Wikipedia parser (thesis 5.2.1). This job reads the dump, once; two more read its articles.

python jobs/wiki_parser.py DUMP... --work-dir DIR
"""

import sys
from dataclasses import dataclass
from pathlib import Path

if __name__ == "__main__":  # A checkout runs without being installed.
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from jobs.errors import DumpError
from jobs.plumbing.job import Job, started_as_task
from jobs.plumbing.records import Key, Records
from jobs.wiki.collector import ArticleCollector
from jobs.wiki.dumps import Split
from ssa_core.text.language import Language


@dataclass(frozen=True)
class ParserPlan:
    language: Language
    categories: bool


class ParseArticles(Job[ParserPlan]):
    """Parser: reading articles and redirects."""

    READS = ("input",)

    def mapper_init(self) -> None:
        self.collector = ArticleCollector(self.plan.language, self.plan.categories)

    def mapper(self, _: Key, split: Split) -> Records:
        try:
            for page in split.pages():
                self.collector.add(page, split.site)
                if self.collector.full:
                    yield from self.mapper_final()
                    self.mapper_init()
                elif self.collector.block_full:
                    yield from self._take()
        except DumpError as error:  # Another attempt would fail too, so the driver is told.
            self.increment_counter("ssa", "refusals")
            yield Key("refusal"), str(error)

    def mapper_final(self) -> Records:
        yield from self._take()
        yield Key("census"), self.collector.census()
        yield Key("tally"), (tally := self.collector.tally)
        self.increment_counter("ssa", "pages", tally.pages)
        self.increment_counter("ssa", "articles", tally.articles)

    def _take(self) -> Records:
        ids, block = self.collector.page_ids(), self.collector.take()
        if len(block.tokens):
            self.increment_counter("ssa", "words read", len(block.tokens))
            self.increment_counter("ssa", "links", len(block.link_targets))
            yield Key("articles"), block
            yield Key("ids"), ids


if __name__ == "__main__":
    if started_as_task():
        ParseArticles.run()
    else:
        from jobs.command import parser_main

        sys.exit(parser_main())
