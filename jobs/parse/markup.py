"""Reads the prose and the links of an article's wikitext, with mwparserfromhell."""

import re
import string
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate, zip_longest
from typing import NamedTuple

import regex
from mwparserfromhell.parser import tokens
from mwparserfromhell.parser._tokenizer import CTokenizer

from ..corpus.held_out import EXCERPT_LENGTH, Excerpt
from ..dumps.site import Destination, Site, Target, decode_entities
from .pruning import EXTERNAL_REST, GAP, NESTED_REST, prune
from .templates import templates_of

ANCHOR_START, ANCHOR_END = "\x01", "\x02"
MOST_CATEGORIES = 8  # of an article, for the stage that learns. Editors put the chief ones first.
DOUBTFUL = ":"  # No title starts so.

# On any "&", the C tokenizer of 0.7.2 frees memory with the wrong allocator.
_AMPERSAND = "\x04"
_MARKS = regex.compile(r"[\x00-\x04]")

# [[wheel]]ed is one word, but in scripts without spaces the next letters are another word.
_UNSPACED = "".join(
    rf"\p{{scx={script}}}"
    for script in ("Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar")
)
_TRAIL = regex.compile(rf"(?V1){ANCHOR_END}([\p{{Ll}}\p{{M}}[\p{{Lo}}--[{_UNSPACED}]]]+)")
# Arabic and Hebrew write articles and conjunctions onto the front of a word.
_LEAD = regex.compile(rf"(?rV1)([[\p{{Arabic}}\p{{Hebrew}}]&&[\p{{L}}\p{{M}}]]+){ANCHOR_START}")
_MAY_LEAD = re.compile(f"{ANCHOR_START}(?<=[\u0590-\ufefc]{ANCHOR_START})")

# A target that is a title as it stands, but for the case of its first letter.
_TITLE = r"[A-Za-z0-9][-A-Za-z0-9(),.']{0,30}+(?: [-A-Za-z0-9(),.']{1,24}+|){0,8}+"
_LINK = re.compile(
    rf"\[(?:\[(?:({_TITLE})|([^\[\]|\n:/]*+))(?:\|([^\[\]:]*+))?\]\]"
    rf"|(\[{NESTED_REST}|{EXTERNAL_REST}))"
)
_RANGE = re.compile(rf"{ANCHOR_END}[-–](?=\d)")  # In [[1990]]-95 the dash is no minus sign.
_PROPERTY = re.compile(
    r"\[\[(?:[^\[\]|:\n]{1,99}+::)(?:[^\[\]|:\n]{1,99}+::|){0,4}+((?:[^\[\]]++|\[\[[^\[\]]*+\]\]|)*+)\]\]"
)
_URL = re.compile(r":\S(?<=\w:\S)")


class Prose(NamedTuple):
    """Plain text in which each link's anchor is marked, and the title that each link names.

    A title that starts with `DOUBTFUL` names a concept only if the dump has such a page.
    """

    text: str
    targets: list[str]
    categories: list[str]


def excerpt_of(title: str, prose: Prose) -> Excerpt:
    """Without the marks of its links."""
    pieces = prose.text[:EXCERPT_LENGTH].replace(ANCHOR_END, ANCHOR_START).split(ANCHOR_START)
    edges = [*accumulate(map(len, pieces[:-1]))]
    targets = [target.removeprefix(DOUBTFUL) for target in prose.targets]
    links = [*zip(edges[::2], edges[1::2], targets, strict=False)]
    return Excerpt(title, "".join(pieces), links, targets, prose.categories[:MOST_CATEGORIES])


class MarkupReader:
    """Reads the wikitext of one wiki."""

    def __init__(self, site: Site, categories: bool = False) -> None:
        self._site = site
        self._categories = categories
        self._templates = templates_of(site)
        self._filed_under: list[str] = []  # the categories of the page that is being read
        self._capitals = {c: site.capital(c) for c in string.ascii_letters + string.digits}
        self._target: Callable[[str], Target] = lru_cache(maxsize=1 << 15)(self._find_target)

    def read(self, wikitext: str) -> Prose:
        """Raises mwparserfromhell's ParserError on the rare page that defeats it."""
        if any(mark in wikitext for mark in "\x00\x01\x02\x03\x04"):
            wikitext = _MARKS.sub(" ", wikitext)
        pieces: list[str] = []
        targets: list[str] = []
        self._filed_under = []
        # Running text, and links with nothing inside, are most of a page and need no tokenizer.
        parts = iter(_LINK.split(self._pruned(wikitext).replace("&", _AMPERSAND)))
        capital = self._capitals.__getitem__
        for text, title, link, label, other in zip_longest(*[parts] * 5):
            pieces.append(self._parse(text, targets) if ":" in text and _URL.search(text) else text)
            if title:
                targets.append(capital(title[0]) + title[1:])
                pieces += ANCHOR_START, label or title, ANCHOR_END
            elif other:
                pieces.append(self._parse(f"[{other}", targets))
            elif link is not None:
                pieces.append(self._show(link, label or "", targets))
        text = decode_entities("".join(pieces).replace(_AMPERSAND, "&").replace(GAP, " "))
        text = _RANGE.sub(f"{ANCHOR_END}- ", text)
        text = _TRAIL.sub(rf"\1{ANCHOR_END}", text)
        if _MAY_LEAD.search(text):
            text = _LEAD.sub(rf"{ANCHOR_START}\1", text)
        return Prose(text, targets, self._filed_under)

    def _pruned(self, wikitext: str) -> str:
        text = prune(wikitext, self._templates)
        # On Wikipedia, which has no Semantic MediaWiki, [[std::vector]] is a plain link.
        return _PROPERTY.sub(_value, text) if "::" in text and not self._site.is_wikipedia else text

    def _parse(self, source: str, targets: list[str]) -> str:
        """The text that mwparserfromhell finds in a fragment. Its concepts join `targets`."""
        pieces: list[str] = []
        starts: list[int] = []  # for each open link, where in `pieces` it starts
        labels: dict[int, int] = {}  # for each open link with a label, where the label starts
        # The gap says that this is not the start of a line, where `;` and the like are markup.
        for token in CTokenizer().tokenize(GAP + source, 0, True):
            kind = type(token)
            if kind is tokens.Text:
                pieces.append(token["text"])
            elif kind is tokens.WikilinkOpen or kind is tokens.ExternalLinkOpen:
                starts.append(len(pieces))
            elif kind is tokens.WikilinkSeparator or kind is tokens.ExternalLinkSeparator:
                labels[len(starts)] = len(pieces)
            elif kind is tokens.WikilinkClose or kind is tokens.ExternalLinkClose:
                split = labels.pop(len(starts), len(pieces))
                start = starts.pop()
                link, label = "".join(pieces[start:split]), "".join(pieces[split:])
                if kind is tokens.WikilinkClose:
                    pieces[start:] = [self._show(link, label, targets)]
                else:
                    pieces[start:] = [f" {label} "]
        return "".join(pieces).removeprefix(GAP)

    def _find_target(self, link: str) -> Target:
        return self._site.target(link.replace(_AMPERSAND, "&"))

    def _show(self, link: str, label: str, targets: list[str]) -> str:
        """What a wiki link adds to the text. If it names a concept, that joins `targets`."""
        destination, title = self._target(link)
        if destination is Destination.ARTICLE and ANCHOR_START not in label:
            targets.append(title)
            return f"{ANCHOR_START}{label or (title if '%' in link else link)}{ANCHOR_END}"
        if destination is Destination.DOUBTFUL:
            prefix, _, rest = link.strip(" :").partition(":")
            shown = label or (link if rest.startswith(" ") or prefix.isupper() else rest)
            if ANCHOR_START in shown:
                return f" {shown}"
            targets.append(DOUBTFUL + title)
            return f" {ANCHOR_START}{shown}{ANCHOR_END}"
        if destination is Destination.HIDDEN or destination is Destination.CATEGORY:
            del targets[len(targets) - label.count(ANCHOR_START) :]
            if destination is Destination.CATEGORY and title:
                self._filed_under.append(title)
                if self._categories:
                    targets.append(self._site.category_prefix + title)
                    return f" {ANCHOR_START}{title}{ANCHOR_END} "
            return " "
        return f" {label or (title if destination is Destination.ELSEWHERE else link)}"


def _value(annotation: re.Match[str]) -> str:
    """Semantic MediaWiki's [[Property::value]] links to its value, unless that is a text itself."""
    return (
        f" {annotation[1].replace('::', ' ')} " if "[[" in annotation[1] else f"[[{annotation[1]}]]"
    )
