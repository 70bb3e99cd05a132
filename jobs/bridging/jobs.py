"""Collects the language links that stand in the articles of old dumps."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from ssa_core.languages.lexicon import Entry
from ssa_core.text.base import BaseLanguage

from ..dumps.dump import Split
from ..dumps.pages import Checksum
from ..parse.reading import PageReader
from ..runtime.job import Job
from ..runtime.records import Key, Records
from .seeds import inline_link, title_entries


@dataclass(frozen=True)
class LinksPlan:
    """The dump's language, and the code of the wiki whose links are wanted."""

    language: BaseLanguage
    target: str


class CollectLanguageLinks(Job[LinksPlan]):
    """Bridge: collecting language links."""

    def mapper(self, _: Key, split: Split) -> Records:
        """Emits a split's pairs of titles."""
        checksums = list[Checksum]()
        links = (
            (article.title, inline_link(article.page.text or "", self.plan.target))
            for article in PageReader(self.plan.language).articles(split, checksums)
        )
        yield Key("links"), title_entries((own, other) for own, other in links if other)
        yield split.checksums(checksums)

    def reducer(self, key: Key, parts: Iterator[list[Entry]]) -> Records:
        """Gives the distinct pairs, or checksums, in order."""
        yield key, sorted(set(chain.from_iterable(parts)))
