"""Tells what a page is: an article with its prose, a redirect, a list of senses, or one to skip."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from mwparserfromhell.parser import ParserError

from ssa_core.text.base import BaseLanguage
from ssa_core.text.codes import standard_code
from ssa_core.text.language import Language
from ssa_core.text.segmenters import to_simplified

from ..dumps.dump import Split
from ..dumps.page_props import PageProps
from ..dumps.pages import BadPage, Checksum, Page, read_page
from ..dumps.site import Destination, Site
from .disambiguation import Disambiguation, listed_titles
from .markup import DOUBTFUL, MarkupReader, Prose

_REDIRECT = re.compile(r"\s*+#\s*+([^\s\[:]{1,40}+)\s*+:?\s*+\[\[([^\[\]|\n]*+)[^\[\]\n]*+\]\]")


class Article(NamedTuple):
    """A page of prose, under its normalized title."""

    title: str
    page: Page
    prose: Prose


class Redirect(NamedTuple):
    """A page that stands for another."""

    title: str
    target: str  # "" if it leaves the main namespace


class SenseList(NamedTuple):
    """A disambiguation page. It is no concept and no prose."""

    title: str
    targets: list[str]


class PageReader:
    """Reads the pages of any wiki in one language."""

    def __init__(self, language: BaseLanguage, categories: bool = False) -> None:
        self._categories = categories
        self._redirect_words = {"redirect", *language.redirect_words}
        self._readers: dict[Site, MarkupReader] = {}
        self.disambiguation = Disambiguation(standard_code(language.code))
        self._simplified = isinstance(language, Language) and language.simplified

    def linked_as(self, title: str) -> str:
        """The one title that links name, in whichever script of Chinese they are written."""
        return to_simplified(title) if self._simplified else title

    def read(
        self, xml: bytes, site: Site, props: PageProps | None = None
    ) -> Article | Redirect | SenseList:
        """Raises `BadPage` for any other page. `props` are of that site."""
        page = read_page(xml, site)
        title = site.title(page.title)
        if not page.in_main_namespace:
            raise BadPage("not in the main namespace", "")
        if page.model != "wikitext":
            raise BadPage("not wikitext", title)
        if page.text is None:
            raise BadPage("no text in the dump", title)
        if (link := self._redirect_link(page)) is not None:
            destination, target = site.target(link)
            inside = destination in (Destination.ARTICLE, Destination.DOUBTFUL)
            mark = DOUBTFUL * (destination is Destination.DOUBTFUL)
            return Redirect(title, mark + self.linked_as(target) if inside else "")
        if site not in self._readers:
            self._readers[site] = MarkupReader(site, self._categories)
        try:
            is_marked = props is not None and props.is_disambiguation(page.id)
            if is_marked or self.disambiguation.is_page(title, page.text):
                return SenseList(
                    title, [*map(self.linked_as, listed_titles(page.text, self._readers[site]))]
                )
            prose = self._readers[site].read(page.text)
            if self._simplified:
                prose = prose._replace(targets=[*map(self.linked_as, prose.targets)])
            return Article(title, page, prose)
        except ParserError:
            raise BadPage("markup that cannot be parsed", title) from None

    def articles(self, split: Split, checksums: list[Checksum]) -> Iterator[Article]:
        """For jobs that read a dump again, after its model's build has counted the other pages."""
        for xml in split.pages(checksums):
            with suppress(BadPage):
                if isinstance(page := self.read(xml, split.site), Article):
                    yield page

    def _redirect_link(self, page: Page) -> str | None:
        """The oldest schemas do not mark redirects, and later ones do not give the target."""
        if page.redirect:
            return page.redirect
        found = _REDIRECT.match(page.text or "")
        if found and (page.redirect == "" or found[1].casefold() in self._redirect_words):
            return found[2]
        return None
