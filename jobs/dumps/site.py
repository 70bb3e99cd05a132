"""Where a link leads, by MediaWiki's rules."""

import html
import re
import tomllib
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from ssa_core.text.codes import standard_code
from ssa_core.text.words import can_normalize

MAX_TITLE_LENGTH = 255

# html.unescape alone would also decode names that lack their semicolon, as in "R&notes".
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,8}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
_ILLEGAL = re.compile(r"[\x00-\x1f<>\[\]{}|]")
# Headers omit old names of the file namespace ("Imagen", "Bild"), but the ending tells.
_MEDIA_FILE = re.compile(r"\.(jpe?g|png|gif|svg|tiff?|webp|og[gav]|webm|wav|midi?|pdf|djvu)$", re.I)
_NAMESPACE_FILE, _NAMESPACE_TEMPLATE, _NAMESPACE_CATEGORY = 6, 10, 14
_DOTTED_CAPITAL = ("tr", "az", "kaa")


class Destination(Enum):
    """What kind of page a link leads to."""

    ARTICLE = auto()
    CATEGORY = auto()  # a tag that files the page in a category
    HIDDEN = auto()  # an image or a language link: nothing of it shows in the prose
    ELSEWHERE = auto()  # another namespace or wiki: the label shows, but names no concept
    DOUBTFUL = auto()  # another wiki, unless the dump has an article of that whole name
    NOWHERE = auto()  # a section of the same page, or an impossible title


class Target(NamedTuple):
    """Where a link leads. The title is without its namespace, unless that is doubtful."""

    destination: Destination
    title: str = ""


def decode_entities(text: str) -> str:
    """Replaces HTML entities with their characters, and unknown ones with a space."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    character = html.unescape(f"&{entity[1]};")
    return character if character >= " " and not character.endswith(";") else " "


@dataclass(frozen=True)
class Site:
    """What a dump's header says of its wiki."""

    language: str
    capitalizes: bool
    namespaces: tuple[tuple[int, str], ...]
    article_url: str = ""  # what comes before a title in the address of its article
    database: str = ""  # as "frwiki"

    def title(self, name: str) -> str:
        """The one spelling of a page's name."""
        if not name.isascii() and can_normalize(name := _DIRECTION_MARKS.sub("", name)):
            name = unicodedata.normalize("NFC", name)
        name = " ".join(name.replace("_", " ").split())
        return self.capital(name[:1]) + name[1:]

    def capital(self, letter: str) -> str:
        """A title's first letter, as the wiki stores it."""
        if letter == "i" and self.code in _DOTTED_CAPITAL and self.capitalizes:
            return "İ"
        return capital if self.capitalizes and len(capital := letter.title()) == 1 else letter

    @cached_property
    def code(self) -> str:
        """The standard code of its language."""
        return standard_code(self.language)

    @cached_property
    def is_wikipedia(self) -> bool:
        """Whether its header gives an address at Wikipedia."""
        return ".wikipedia.org/" in self.article_url

    def in_main_namespace(self, title: str) -> bool:
        """For old schemas, whose pages do not give their namespace."""
        prefix, colon, _ = title.partition(":")
        return not colon or all(prefix != name for _, name in self.namespaces)

    def target(self, link: str) -> Target:
        """Where `[[link]]` leads."""
        name = self.title(decode_entities(unquote(link) if "%" in link else link).partition("#")[0])
        if ":" in name:
            inline = name.startswith(":")
            name = self.title(name.removeprefix(":"))
            prefix, colon, rest = name.partition(":")
            destination = self._prefixes.get(prefix.strip().casefold()) if colon else None
            if colon and not destination and _MEDIA_FILE.search(rest):
                destination = Destination.HIDDEN
            if destination is Destination.DOUBTFUL or (
                colon and self._may_be_a_title(prefix, rest)
            ):
                return Target(Destination.DOUBTFUL, name)
            if destination:
                return Target(Destination.ELSEWHERE if inline else destination, self.title(rest))
        if not name or len(name) > MAX_TITLE_LENGTH or name[0] == ":" or _ILLEGAL.search(name):
            return Target(Destination.NOWHERE)
        return Target(Destination.ARTICLE, name)

    @cached_property
    def category_prefix(self) -> str:
        """What a category's title starts with on this wiki."""
        return dict(self.namespaces).get(_NAMESPACE_CATEGORY, "Category") + ":"

    @cached_property
    def template_prefixes(self) -> str:
        """A pattern for what may stand before a template's name, as in {{Template:Name}}."""
        names = [
            "subst",
            "safesubst",
            "msg",
            "template",
            dict(self.namespaces).get(_NAMESPACE_TEMPLATE, "template"),
        ]
        return rf"(?:(?i:{'|'.join(map(re.escape, names))})\s*+:\s*+){{0,2}}"

    def _may_be_a_title(self, prefix: str, rest: str) -> bool:
        """As a company's "IT: Passwords" is, though it begins with a language's code."""
        return rest.startswith(" ") and prefix.casefold() in _listed()["languages"]

    @cached_property
    def _prefixes(self) -> dict[str, Destination]:
        """A later source wins: all wikis, the language's fallbacks, the language, the header."""
        listed, names = _listed(), _namespaces()
        groups = {"files": Destination.HIDDEN, "categories": Destination.CATEGORY}
        groups["others"] = Destination.ELSEWHERE
        found = dict.fromkeys(listed["languages"], Destination.HIDDEN)
        found |= dict.fromkeys(
            listed["interwikis"] - listed.get(f"not_in_{self.code}", set()), Destination.DOUBTFUL
        )
        found |= {
            name: destination for group, destination in groups.items() for name in listed[group]
        }
        own = names.get(self.language.lower()) or names.get(self.code, {})
        sources = [(names.get(code, {}), "") for code in own.get("fallback", [])[::-1]]
        for source, start in [*sources, (own, ""), (own, "wikipedia_")]:
            for group, destination in groups.items():
                found |= dict.fromkeys(
                    source.get(start + group, "").casefold().split("|"), destination
                )
        special = {_NAMESPACE_FILE: Destination.HIDDEN, _NAMESPACE_CATEGORY: Destination.CATEGORY}
        found |= {
            n.casefold(): special.get(key, Destination.ELSEWHERE) for key, n in self.namespaces
        }
        return {name: destination for name, destination in found.items() if name}


DOCUMENTS = Site("", True, ())  # Users' documents have no header.


@cache
def _listed() -> dict[str, set[str]]:
    listed = tomllib.loads(Path(__file__).with_name("prefixes.toml").read_text("utf-8"))
    return {group: {name.strip() for name in names.split(",")} for group, names in listed.items()}


@cache
def _namespaces() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("namespaces.toml").read_text("utf-8"))
