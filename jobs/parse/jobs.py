"""The parser's jobs, in their order. The first reads the dump, once; the others its articles."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ssa_core.analysis.analyzer import Analyzer
from ssa_core.linking.linker import Linker
from ssa_core.store.reader import Store
from ssa_core.text.language import Language

from ..corpus.arrays import Keys
from ..corpus.articles import Articles
from ..corpus.boilerplate import Boilerplate
from ..corpus.counts import Batch, Counts, KeyCounter
from ..corpus.held_out import held_out_tokens
from ..corpus.phrases import Phrases
from ..corpus.senses import NameUses
from ..corpus.titles import SiteTitles, Titles
from ..dumps.dump import Split
from ..dumps.page_props import PageProps
from ..dumps.pages import Checksum
from ..dumps.site import DOCUMENTS, Site
from ..errors import DumpError
from ..runtime.bundles import keyed
from ..runtime.job import Job
from ..runtime.records import Key, Records
from .anchors import anchor_uses, partition_bounds, summarize, title_uses
from .collector import ArticleCollector
from .inventory import Inventory
from .linking import Linkable, with_links
from .stop_words import candidates
from .tally import PageTally
from .title_names import TitleNames, anchors_begun
from .variants import background_of, halves_of, with_variants


@dataclass(frozen=True)
class ParserPlan:
    """How to read words, whether categories are concepts, and any model that is to add links."""

    language: Language
    categories: bool
    linking_model: str = ""
    notes_sites: bool = False  # whether concepts may be of several wikis
    with_props: Sequence[Site] = ()  # the sites that the table `PageProps` is of


class ParseArticles(Job[ParserPlan]):
    """Parser: reading articles and redirects."""

    READS = ("input",)

    def mapper_init(self) -> None:
        """Starts a block and an inventory."""
        language, folder = self.plan.language, self.plan.linking_model
        store = folder and Store(Path(folder))
        linker = Linker(store, Analyzer(store, store.manifest.language.code)) if store else None
        self.collector = ArticleCollector(language, self.plan.categories, linker)

    def mapper(self, _: Key, split: Split) -> Records:
        """Reads a split's pages, and emits each block of articles that fills up."""
        self.site, checksums = split.site, list[Checksum]()
        props = self.table(PageProps) if split.site in self.plan.with_props else None
        try:
            for page in split.pages(checksums):
                self.collector.add(page, split.site, props)
                if self.collector.full:
                    yield from self.mapper_final()
                    self.mapper_init()
                elif self.collector.block_full:
                    yield from self._take()
        except DumpError as error:  # Another attempt would fail too, so the driver is told.
            self.increment_counter("ssa", "refusals")
            yield Key("refusal"), str(error)
        yield split.checksums(checksums)
        if self.plan.notes_sites:  # A block is then of one site.
            yield from self._take()

    def mapper_final(self) -> Records:
        """Emits the last block, the inventory and the tally of pages."""
        yield from self._take()
        yield Key("inventory"), self.collector.inventory()
        yield Key("tally"), (tally := self.collector.tally)
        self.increment_counter("ssa", "pages", tally.pages)
        self.increment_counter("ssa", "articles", tally.articles)
        if self.collector.added_links:
            self.increment_counter("ssa", "added links", self.collector.added_links)

    def _take(self) -> Records:
        yield Key("excerpts"), self.collector.excerpts()
        ids, block = self.collector.page_ids(), self.collector.take()
        yield Key("title-names"), self.collector.names(block)
        if self.plan.notes_sites and len(block.titles):
            # A document has no links of its own: any that it has now are to a model's concepts.
            targets = block.link_targets[: 0 if self.site == DOCUMENTS else None]
            yield Key("sites"), SiteTitles(self.site.article_url, block.titles, np.unique(targets))
        if len(block.tokens):
            self.increment_counter("ssa", "words read", len(block.tokens))
            self.increment_counter("ssa", "links", len(block.link_targets))
            yield Key("articles"), block
            yield Key("ids"), ids
        if ids.items.any():
            self.increment_counter("ssa", "Wikidata ids", int(np.count_nonzero(ids.items)))


class LinkArticles(Job[bool]):
    """Parser: linking the phrases that name concepts.

    The plan is whether the table's phrases are of stems.
    """

    READS = ("articles", "title-names", "excerpts")

    def mapper(self, key: Key, block: object) -> Records:
        """Emits the block with its new links, and an inventory of those. The rest is passed on."""
        if not isinstance(block, Articles):
            yield key, block
            return
        words = np.where(block.content & self.plan, block.stems, block.spellings)
        linked, inventory = with_links(block, words, self.table(Linkable))
        yield Key("title-names"), TitleNames(begun=anchors_begun(linked))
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
        yield Key("boilerplate", key.number), inventory.boilerplate()
        yield Key("repeated", key.number), inventory.repeated_articles()


@dataclass(frozen=True)
class AnchorsPlan:
    """`stop_words` has the fingerprints of those that were counted from the dump."""

    partitions: int
    stop_words: Keys
    held_out: float  # a share of the articles


class CountAnchors(Job[AnchorsPlan]):
    """Parser: counting the senses and occurrences of anchors."""

    READS = ("articles", "title-names")

    def mapper_init(self) -> None:
        """Starts a buffer of keys."""
        self.uses = KeyCounter(partition_bounds(self.table(Phrases), self.plan.partitions))

    def mapper(self, _: Key, value: Articles | TitleNames) -> Records:
        """Counts a block's links and its occurrences of names, or else the names of titles."""
        phrases, titles = self.table(Phrases), self.table(Titles)
        if isinstance(value, TitleNames):
            keys: Iterable[Batch] = [title_uses(value, phrases, titles)]
        else:
            block = value.stopped(self.plan.stop_words)
            left_out = self.table(Boilerplate).tokens(value)
            held_out = held_out_tokens(block, self.plan.held_out)
            keys = anchor_uses(block, left_out, held_out, phrases, titles)
        return keyed("anchors", self.uses.add(keys))

    def mapper_final(self) -> Records:
        """Emits the counts that are still in the buffer."""
        return keyed("anchors", self.uses.flush())

    def reducer(self, key: Key, parts: Iterator[Counts]) -> Records:
        """Gives a partition's rows of the table of anchors, and its counts for the generator."""
        counts = Counts.total(parts)
        yield key, summarize(NameUses.of(counts), self.table(Phrases))
        yield Key("uses", key.number), counts
