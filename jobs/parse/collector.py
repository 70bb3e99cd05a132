"""Turns pages into blocks of articles, and keeps an inventory of their words and titles."""

from dataclasses import replace
from itertools import chain, compress

import numpy as np

from ssa_core.linking.linker import Linker
from ssa_core.store.arrays import ends_of
from ssa_core.store.columns import fingerprints
from ssa_core.text.language import Language

from ..corpus.articles import Articles, Labels, PageIds
from ..corpus.held_out import MOST_SHARE, Excerpt, is_held_out
from ..corpus.phrases import anchor_beginnings
from ..corpus.senses import Use
from ..dumps.page_props import PageProps
from ..dumps.pages import CUT_OFF, BadPage
from ..dumps.site import DOCUMENTS, Site
from .inventory import Inventory
from .linking import linked_prose
from .markup import DOUBTFUL, MOST_CATEGORIES, Prose, excerpt_of
from .reading import Article, PageReader, Redirect
from .sentences import distinct_patterns, patterns_of
from .tally import PageTally
from .title_names import Naming, TitleNames, title_names
from .tokens import BlockTokenizer

BLOCK_CHARACTERS = 5_000_000
NAME_CHARACTERS = 40  # what a name that waits for the end of its block counts as
INVENTORY_ENTRIES = 1_200_000


class ArticleCollector:
    """Gathers pages until there are enough for a block."""

    def __init__(self, language: Language, categories: bool, linker: Linker | None = None) -> None:
        """A `linker` adds links to each article."""
        self._linker, self.added_links = linker, 0
        self._reader = PageReader(language, categories)
        self._tokenizer = BlockTokenizer(language)
        self._inventory = Inventory()
        self.tally = PageTally()
        self._namings: list[Naming] = []
        self._start_block()

    @property
    def block_full(self) -> bool:
        """Whether it is time to `take` the block."""
        return self._characters + NAME_CHARACTERS * len(self._namings) >= BLOCK_CHARACTERS

    @property
    def full(self) -> bool:
        """Whether the inventory has grown so that a new collector must take over."""
        return len(self._tokenizer) + len(self._inventory) >= INVENTORY_ENTRIES

    def add(self, xml: bytes, site: Site, props: PageProps | None = None) -> None:
        """Reads a page: an article, a redirect, a list of senses, or one to count as skipped."""
        try:
            page = self._reader.read(xml, site, props)
        except BadPage as bad:
            reason, title = bad.args
            self.tally.skip(reason, [title])
            self.tally.pages += reason != CUT_OFF
            return
        self.tally.pages += 1
        # A document is not the base model's concept of the same name. A wiki's page may be.
        if self._linker and not site.language and self._linker.has_title(page.title):
            page = page._replace(title=f"{page.title} (document)")
        linked_as = self._reader.linked_as(page.title)
        if isinstance(page, Redirect):
            self.tally.redirects += 1
            (target,) = self._named([page.target])
            if target != linked_as:  # Or else it only leads to its own title in another script.
                self._inventory.redirects.append((linked_as, target))
                self._namings.append((linked_as, target, Use.REDIRECT))
            return
        self.tally.articles += 1
        if linked_as != page.title:
            self._inventory.redirects.append((linked_as, page.title))
        if isinstance(page, Article):
            self._add_article(page, site)
            self._items.append(props.item_of(page.page.id) if props else 0)
        else:
            self.tally.disambiguations += 1
            self._inventory.redirects.append((page.title, ""))
            self._namings += [(page.title, to, Use.LISTED) for to in self._named(page.targets)]

    def page_ids(self) -> PageIds:
        """Of the block so far."""
        ids, items = np.array([self._ids, self._items], np.uint32)
        return PageIds(ids, fingerprints(self._titles), items)

    def excerpts(self) -> list[Excerpt]:
        """Of those articles of the block so far that may be held out."""
        chosen = is_held_out(fingerprints(self._titles), MOST_SHARE).tolist()
        return [
            excerpt_of(*article)
            for article in compress(zip(self._titles, self._prose, strict=True), chosen)
        ]

    def take(self) -> Articles:
        """The block so far. The collector then starts a new one."""
        words = self._tokenizer.read([prose.text for prose in self._prose])
        has_words = words.link_starts < words.link_stops
        linked = chain.from_iterable(prose.targets for prose in self._prose)
        targets = self._named([*compress(linked, has_words.tolist())])
        links = words.link_starts[has_words], words.link_stops[has_words], fingerprints(targets)
        titles = fingerprints(self._titles)
        block = Articles(titles, *words[:5], *links, words.sentences, self._spelled_labels())
        patterns = patterns_of(block, words.is_number)
        block = replace(block, sentences=words.sentences._replace(patterns=patterns))
        self._inventory.patterns.append(distinct_patterns(block))
        self._inventory.articles += self._titles
        self._inventory.pages.append(fingerprints(self._pages))
        self._inventory.add_phrases([keys[whole] for _, keys, whole in anchor_beginnings(block)])
        self._start_block()
        return block

    def names(self, block: Articles) -> TitleNames:
        """Of the titles that were met since the last call. `block` is the one just taken."""
        names, self._namings = title_names(self._namings, block, self._tokenizer), []
        self._inventory.add_phrases([names.keys, names.begun])
        return names

    def inventory(self) -> Inventory:
        """Of the redirects, and of all the blocks that were taken."""
        self._inventory.words = self._tokenizer.forms()
        return self._inventory

    def _spelled_labels(self) -> Labels:
        words, _, starts, stops = self._tokenizer.spell([*chain.from_iterable(self._labels)])
        owners = np.arange(len(self._labels), dtype=np.int32).repeat([*map(len, self._labels)])
        return Labels(ends_of(stops - starts), np.delete(words, stops), owners)

    def _start_block(self) -> None:
        self._labels: list[list[str]] = []
        self._titles: list[str] = []
        self._ids: list[int] = []
        self._items: list[int] = []
        self._pages: list[str] = []
        self._prose: list[Prose] = []
        self._characters = 0

    def _add_article(self, article: Article, site: Site) -> None:
        # Documents may share a title, and so may two wikis.
        which = article.prose.text if site == DOCUMENTS else site.article_url.partition("//")[2]
        self._pages.append(f"{article.page.title}\n{which}")
        self._titles.append(article.title)
        self._namings.append((article.title, article.title, Use.TITLE))
        self._ids.append(article.page.id)
        self._labels.append([article.title, *article.prose.categories[:MOST_CATEGORIES]])
        prose = linked_prose(article.prose, self._linker) if self._linker else article.prose
        self.added_links += len(prose.targets) - len(article.prose.targets)
        self._prose.append(prose)
        self._characters += len(article.title) + len(prose.text)

    def _named(self, targets: list[str]) -> list[str]:
        """Lists the titles that are concepts even if their pages are absent."""
        new = set(targets) - self._inventory.targets
        doubtful = {
            t for t in new if t[:1] in ("", DOUBTFUL) or self._reader.disambiguation.is_title(t)
        }
        self._inventory.targets |= (new := new - doubtful)
        self._namings += [(title, title, Use.TITLE) for title in new]
        return [title.removeprefix(DOUBTFUL) for title in targets] if doubtful else targets
