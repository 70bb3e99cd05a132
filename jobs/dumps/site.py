"""Where a link leads, by MediaWiki's rules."""

import html
import re
import tomllib
import unicodedata
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from ssa_core.text.words import can_normalize

MAX_TITLE_LENGTH = 255

# html.unescape alone would also decode names that lack their semicolon, as in "R&notes".
_ENTITY = re.compile(r"&(?:amp;)?(#\d{1,8}|#[xX][0-9a-fA-F]{1,6}|[A-Za-z][A-Za-z0-9]{1,31});")
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
_ILLEGAL = re.compile(r"[\x00-\x1f<>\[\]{}|]")
# Headers omit old names of the file namespace ("Imagen", "Bild"), but the ending tells.
_MEDIA_FILE = re.compile(r"\.(jpe?g|png|gif|svg|tiff?|webp|og[gav]|webm|wav|midi?|pdf|djvu)$", re.I)
_NAMESPACE_FILE, _NAMESPACE_CATEGORY = 6, 14


class Destination(Enum):
    """What kind of page a link leads to."""

    ARTICLE = auto()
    CATEGORY = auto()  # a tag that files the page in a category
    HIDDEN = auto()  # an image or a language link: nothing of it shows in the prose
    ELSEWHERE = auto()  # another namespace or wiki: the label shows, but names no concept
    NOWHERE = auto()  # a section of the same page, or an impossible title


class Target(NamedTuple):
    """Where a link leads. The title is without its namespace."""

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

    def title(self, name: str) -> str:
        """The one spelling of a page's name."""
        if not name.isascii() and can_normalize(name := _DIRECTION_MARKS.sub("", name)):
            name = unicodedata.normalize("NFC", name)
        name = " ".join(name.replace("_", " ").split())
        first = name[:1].title()
        return first + name[1:] if self.capitalizes and len(first) == 1 else name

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
    def _prefixes(self) -> dict[str, Destination]:
        listed = tomllib.loads(Path(__file__).with_name("prefixes.toml").read_text("utf-8"))
        groups = {
            "languages": Destination.HIDDEN,
            "interwikis": Destination.ELSEWHERE,
            "namespaces": Destination.ELSEWHERE,
            "files": Destination.HIDDEN,
            "categories": Destination.CATEGORY,
        }
        special = {_NAMESPACE_FILE: Destination.HIDDEN, _NAMESPACE_CATEGORY: Destination.CATEGORY}
        return {
            name.strip(): destination
            for group, destination in groups.items()
            for name in listed[group].split(",")
        } | {
            name.casefold(): special.get(key, Destination.ELSEWHERE)
            for key, name in self.namespaces
        }
