"""The parser's jobs, in their order. The first reads the dump, once; the others its articles."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ssa_core.text.language import Language

from ..corpus.arrays import Keys
from ..corpus.articles import Articles
from ..corpus.counts import Counts, KeyCounter
from ..corpus.phrases import Phrases
from ..corpus.titles import Titles
from ..dumps.dump import Split
from ..errors import DumpError
from ..runtime.job import Job
from ..runtime.records import Key, Records, keyed
from .anchors import anchor_uses, partition_bounds, summarize
from .collector import ArticleCollector
from .inventory import Inventory
from .linking import Linkable, with_links
from .stop_words import candidates
from .tally import PageTally
from .variants import background_of, halves_of, with_variants


@dataclass(frozen=True)
class ParserPlan:
    """How to read words, and whether categories are concepts."""

    language: Language
    categories: bool


class ParseArticles(Job[ParserPlan]):
    """Parser: reading articles and redirects."""

    READS = ("input",)

    def mapper_init(self) -> None:
        """Starts a block and an inventory."""
        self.collector = ArticleCollector(self.plan.language, self.plan.categories)

    def mapper(self, _: Key, split: Split) -> Records:
        """Reads a split's pages, and emits each block of articles that fills up."""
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
        """Emits the last block, the inventory and the tally of pages."""
        yield from self._take()
        yield Key("inventory"), self.collector.inventory()
        yield Key("disambiguations"), self.collector.disambiguations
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


class LinkArticles(Job[bool]):
    """Parser: linking the phrases that name concepts.

    The plan is whether the table's phrases are of stems.
    """

    READS = ("articles",)

    def mapper_init(self) -> None:
        """Opens the phrases to link."""
        self.linkable = self.table(Linkable)

    def mapper(self, key: Key, block: Articles) -> Records:
        """Emits the block with its new links, and an inventory of those."""
        words = np.where(block.content & self.plan, block.stems, block.spellings)
        linked, inventory = with_links(block, words, self.linkable)
        self.increment_counter("ssa", "links", len(linked.link_starts) - len(block.link_starts))
        yield key, linked
        yield Key("inventory"), inventory


@dataclass(frozen=True)
class InventoryPlan:
    """The corpus's numbers of words and articles tell which words are common."""

    partitions: int
    language: Language
    words: int
    articles: int


class TakeInventory(Job[InventoryPlan]):
    """Parser: listing words, titles and anchors."""

    READS = ("inventory", "tally")

    def mapper(self, key: Key, value: Any) -> Records:
        """Cuts one parser task's inventory into partitions."""
        if key.kind == "tally":
            yield key, value
        else:
            yield from keyed("inventory", value.split(self.plan.partitions))

    def reducer(self, key: Key, parts: Iterator[Any]) -> Records:
        """Gives a partition's piece of each table."""
        if key.kind == "tally":
            yield key, PageTally.total(parts)
            return
        inventory, language = Inventory.total(parts), self.plan.language
        if not language.stop_words:
            counted = candidates(inventory.words, self.plan.words, self.plan.articles)
            yield Key("stop-words", key.number), counted
        words = with_variants(inventory.words, language)
        keys = np.array([(v.key, v.other_key) for v in words.variants], np.uint64)
        titles, names = inventory.titles()
        yield Key("forms", key.number), words
        yield Key("variants", key.number), np.unique(keys)
        yield Key("halves", key.number), halves_of(words.forms, language.tokenizer)
        yield Key("background", key.number), background_of(words.forms)
        yield Key("titles", key.number), titles
        yield Key("names", key.number), names
        yield Key("phrases", key.number), inventory.anchors()
        yield Key("repeated", key.number), inventory.repeated_articles()


@dataclass(frozen=True)
class AnchorsPlan:
    """`stop_words` has the fingerprints of those that were counted from the dump."""

    partitions: int
    stop_words: Keys


class CountAnchors(Job[AnchorsPlan]):
    """Parser: counting the senses and occurrences of anchors."""

    READS = ("articles",)

    def mapper_init(self) -> None:
        """Opens the lookup tables, and starts a buffer of keys."""
        self.phrases, self.titles = self.table(Phrases), self.table(Titles)
        # These keys all have one base, so sorting holds them twice.
        self.uses = KeyCounter(partition_bounds(self.phrases, self.plan.partitions), share=0.5)

    def mapper(self, _: Key, block: Articles) -> Records:
        """Counts a block's links, and its occurrences of anchors."""
        block = block.stopped(self.plan.stop_words)
        return keyed("anchors", self.uses.add([anchor_uses(block, self.phrases, self.titles)]))

    def mapper_final(self) -> Records:
        """Emits the counts that are still in the buffer."""
        return keyed("anchors", self.uses.flush())

    def reducer(self, key: Key, parts: Iterator[Counts]) -> Records:
        """Gives a partition's rows of the table of anchors."""
        yield key, summarize(Counts.total(parts), self.table(Phrases))
