"""Gathers the words, titles and anchors of the corpus, in partitions by fingerprint."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import numpy as np

from ssa_core.store.columns import fingerprints
from ssa_core.store.dbm import fingerprint

from ..corpus.arrays import Ints, Keys, sorted_distinct
from ..corpus.boilerplate import Boilerplate
from ..corpus.columns import Lines
from ..corpus.forms import Forms
from ..corpus.phrases import Phrases
from ..corpus.titles import NOT_A_REDIRECT, ConceptNames, TitleList


@dataclass
class Inventory:
    """The words, titles and anchors that one mapper met, or one partition of everyone's."""

    words: Forms = field(default_factory=Forms)
    articles: list[str] = field(default_factory=list)
    targets: set[str] = field(default_factory=set)  # titles that links and redirects name
    redirects: list[tuple[str, str]] = field(default_factory=list)
    phrases: list[Keys] = field(default_factory=list)
    pages: list[Keys] = field(default_factory=list)  # Two copies of an article have one key.
    patterns: list[Keys] = field(default_factory=list)  # of sentences, once for each article

    def __len__(self) -> int:
        """Its titles and phrases, in units of the memory that a title takes."""
        titles = len(self.articles) + len(self.targets) + 2 * len(self.redirects)
        return titles + sum(map(len, self.phrases + self.patterns)) // 10

    def add_phrases(self, keys: list[Keys]) -> None:
        """Takes the hashes of names and of their beginnings."""
        self.phrases.append(sorted_distinct(keys))

    def split(self, partitions: int) -> Iterator[tuple[int, "Inventory"]]:
        """Partitions are ranges of fingerprints, so in order they make one sorted table."""
        bounds = np.array([(n << 64) // partitions for n in range(1, partitions)], np.uint64)

        def deal(keys: Keys) -> list[Ints]:
            order = np.argsort(keys)
            return np.split(order, keys[order].searchsorted(bounds))

        phrases, targets = sorted_distinct(self.phrases), list(self.targets)
        titles = self.articles, targets, [title for title, _ in self.redirects]
        pages, patterns = _joined(self.pages), np.sort(_joined(self.patterns))
        pattern_parts = np.split(patterns, patterns.searchsorted(bounds))
        dealt = map(deal, [self.words.families, phrases, pages, *map(fingerprints, titles)])
        for number, (words, anchors, copies, own, named, moved) in enumerate(
            zip(*dealt, strict=True)
        ):
            part = Inventory(
                self.words.where(words),
                [self.articles[i] for i in own.tolist()],
                {targets[i] for i in named.tolist()},
                [self.redirects[i] for i in moved.tolist()],
                [phrases[anchors]],
                [pages[copies]],
                [pattern_parts[number]],
            )
            yield number, part

    @classmethod
    def total(cls, parts: Iterable["Inventory"]) -> "Inventory":
        """All mappers' parts of one partition, as one."""
        inventory, words = cls(), []
        for part in parts:
            words.append(part.words)
            inventory.articles += part.articles
            inventory.targets |= part.targets
            inventory.redirects += part.redirects
            inventory.phrases += part.phrases
            inventory.pages += part.pages
            inventory.patterns += part.patterns
        inventory.words = Forms.total(words)
        return inventory

    def titles(self) -> tuple[TitleList, ConceptNames]:
        """A title that overlapping dumps give as an article and as a redirect is an article."""
        articles = set(self.articles)
        redirects = {title: to for title, to in sorted(self.redirects) if title not in articles}
        titles, keys = _by_fingerprint({*articles, *self.targets, *redirects})
        leads_to = [
            fingerprint(redirects[title].encode()) if title in redirects else NOT_A_REDIRECT
            for title in titles
        ]
        names = [title for title in titles if title not in redirects]
        return TitleList(keys, np.array(leads_to, np.uint64)), ConceptNames(*Lines.pack(names))

    def anchors(self) -> Phrases:
        """The hashes of all anchors and their beginnings."""
        return Phrases(sorted_distinct(self.phrases))

    def boilerplate(self) -> Boilerplate:
        """The patterns that many articles have."""
        return Boilerplate.of(_joined(self.patterns))

    def repeated_articles(self) -> int:
        """How many articles are further copies of one."""
        pages = _joined(self.pages)
        return len(pages) - len(np.unique(pages))


def _joined(parts: list[Keys]) -> Keys:
    return np.concatenate([fingerprints([]), *parts])


def _by_fingerprint(texts: Iterable[str]) -> tuple[list[str], Keys]:
    listed = list(texts)
    keys = fingerprints(listed)
    order = np.argsort(keys)
    return [listed[i] for i in order.tolist()], keys[order]
