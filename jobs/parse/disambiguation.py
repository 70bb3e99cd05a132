"""Tells a disambiguation page, by the names in `disambiguation.toml`, and reads its list."""

import re
import tomllib
from pathlib import Path

from .markup import MarkupReader

MOST_ITEMS = 2000

_ITEM = re.compile(r"^[*#].*", re.M)
_UNSHOWN = re.compile(r"<!--.*?(?:-->|$)|<nowiki>.*?(?:</nowiki>|$)", re.S)


class Disambiguation:
    """The marks of one language's Wikipedia, and of the English one."""

    def __init__(self, code: str) -> None:
        marks = tomllib.loads(Path(__file__).with_name("disambiguation.toml").read_text("utf-8"))
        own = [marks["en"], marks.get(code, {})]
        names = "|".join(re.escape(n) for m in own for n in m.get("templates", "").split("|") if n)
        names = names.replace(r"\ ", "[ _]")
        self._template = re.compile(
            rf"\{{\{{\s*+(?:[^\W\d]{{1,20}}+\s*+:\s*+){{0,2}}(?i:{names})\s*+[|}}]"
        )
        words = (word for mark in own for word in mark.get("qualifier", "").split("|") if word)
        self._endings = tuple(f"({word.casefold()})" for word in words)

    def is_title(self, title: str) -> bool:
        """Whether a title says so itself, as "Mercury (disambiguation)" does."""
        return title.endswith(")") and title.casefold().endswith(self._endings)

    def is_page(self, title: str, wikitext: str) -> bool:
        """By its title, a template or MediaWiki's magic word."""
        return self.is_title(title) or (
            self._is_marked(wikitext) and self._is_marked(_UNSHOWN.sub("", wikitext))
        )

    def _is_marked(self, wikitext: str) -> bool:
        return "__DISAMBIG__" in wikitext or bool(self._template.search(wikitext))


def listed_titles(wikitext: str, markup: MarkupReader) -> list[str]:
    """The first link of the opening sentence and of each item. Later ones only describe it."""
    opening = wikitext.partition("\n*")[0].partition("\n=")[0]
    items = _ITEM.findall(_UNSHOWN.sub("", wikitext))[:MOST_ITEMS]
    return [title for line in (opening, *items) for title in markup.read(line).targets[:1]]
