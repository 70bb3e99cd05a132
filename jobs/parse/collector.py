"""Turns pages into blocks of articles, and keeps an inventory of their words and titles."""

from itertools import compress

import numpy as np

from ssa_core.text.language import Language

from ..corpus.arrays import fingerprints
from ..corpus.articles import Articles, PageIds
from ..corpus.phrases import anchor_beginnings
from ..dumps.pages import CUT_OFF, BadPage
from ..dumps.site import Site
from .inventory import Inventory
from .reading import Article, PageReader
from .tally import PageTally
from .tokens import Tokenizer

BLOCK_CHARACTERS = 5_000_000
INVENTORY_ENTRIES = 1_200_000


class ArticleCollector:
    """Gathers pages until there are enough for a block."""

    def __init__(self, language: Language, categories: bool) -> None:
        self._reader = PageReader(language, categories)
        self._tokenizer = Tokenizer(language)
        self._inventory = Inventory()
        self.tally = PageTally()
        self._start_block()

    @property
    def block_full(self) -> bool:
        """Whether it is time to `take` the block."""
        return self._characters >= BLOCK_CHARACTERS

    @property
    def full(self) -> bool:
        """Whether the inventory has grown so that a new collector must take over."""
        return len(self._tokenizer) + len(self._inventory) >= INVENTORY_ENTRIES

    def add(self, xml: bytes, site: Site) -> None:
        """Reads a page: an article, a redirect, or one to count as skipped."""
        try:
            page = self._reader.read(xml, site)
        except BadPage as bad:
            reason, title = bad.args
            self.tally.skip(reason, [title])
            self.tally.pages += reason != CUT_OFF
            return
        self.tally.pages += 1
        if isinstance(page, Article):
            self._add_article(page)
        else:
            self._inventory.redirects.append((page.title, page.target))
            self.tally.redirects += 1

    def page_ids(self) -> PageIds:
        """Of the block so far."""
        return PageIds(np.array(self._ids, np.uint32), fingerprints(self._titles))

    def take(self) -> Articles:
        """The block so far. The collector then starts a new one."""
        spellings, stems, tokens, starts, stops = self._tokenizer.read(self._texts)
        has_words = starts < stops
        targets = list(compress(self._targets, has_words.tolist()))
        links = starts[has_words], stops[has_words], fingerprints(targets)
        block = Articles(fingerprints(self._titles), spellings, stems, tokens, *links)
        self._inventory.articles += self._titles
        self._inventory.targets.update(targets)
        self._inventory.add_phrases([keys for _, keys, _ in anchor_beginnings(block)])
        self._start_block()
        return block

    def inventory(self) -> Inventory:
        """Of the redirects, and of all the blocks that were taken."""
        self._inventory.words = self._tokenizer.words()
        self._inventory.targets.update(to for _, to in self._inventory.redirects if to)
        return self._inventory

    def _start_block(self) -> None:
        self._titles: list[str] = []
        self._ids: list[int] = []
        self._texts: list[str] = []
        self._targets: list[str] = []
        self._characters = 0

    def _add_article(self, article: Article) -> None:
        self._titles.append(article.title)
        self._ids.append(article.page.id)
        self._texts.append(article.prose.text)
        self._targets += article.prose.targets
        self._characters += len(article.title) + len(article.prose.text)
        self.tally.articles += 1
