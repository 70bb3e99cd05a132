"""Takes out of a text what is only its layout: HTML tags, and the line ends of wrapped prose."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from ssa_core.analysis.tokens import Ints
from ssa_core.text.tokens import UNSPACED

# Only HTML's names and syntax make a tag, so `List<String>` and `a<b and c=d>e` keep their words.
_INSIDE_WORDS = (
    "a|abbr|b|bdi|bdo|big|cite|code|del|dfn|em|font|i|ins|kbd|mark|nobr|s|samp|small|span|strike"
    "|strong|sub|time|tt|u|var|wbr"
)
_BETWEEN_WORDS = "button|img|input|label|link|meta|o:p|q|sup"
_BETWEEN_LINES = (
    "article|aside|blockquote|body|br|caption|center|dd|details|div|dl|dt|figcaption|figure|footer"
    "|form|h[1-6]|head|header|hr|html|li|main|nav|ol|option|p|pre|section|select|summary|table"
    "|tbody|td|tfoot|th|thead|title|tr|ul"
)
_ATTRIBUTE = (
    r"""[\w:-]++=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++)"""
    "|checked|disabled|download|hidden|nowrap|open|required|selected"
)
_MARKUP = re.compile(
    r"<(?:!--[^<]*?--|!doctype[^<>]*+|(?:script|style)[^<]*+</(?:script|style))>"
    rf"|</?(?:(?P<inside>{_INSIDE_WORDS})|(?P<words>{_BETWEEN_WORDS})|{_BETWEEN_LINES})"
    rf"(?=[\s/>])(?:\s++(?:{_ATTRIBUTE})|)*+\s*+/?>"
    r"|(?P<entity>&(?:[a-z][a-z0-9]{1,30}+|#[0-9]{1,7}+|#x[0-9a-f]{1,6}+);)",
    re.IGNORECASE,
)
_NAMED_TAG = re.compile(r"(?<!\S)<(?!br>)\w++>(?![^\s.,])|\A<br>\Z", re.IGNORECASE)

_FULL_LINE = 40  # characters. A line so long is prose, whatever its capitals.
_FULL_UNSPACED_LINE = 20
_LOWER_CASE_WORD = regex.compile(r"(?<!\S)[\p{Ll}\p{Lo}]")
_LIST_ITEM = re.compile(r"(?:[-*+•–]|\d{1,3}[.)])\s|[#|]")
_UNSPACED_PAIR = regex.compile(f"[{UNSPACED}]{{2}}")
_FIRST_HALF = regex.compile(r"(?r)([\p{L}\p{M}\p{N}]{1,64})([\-‐\xad])$")
_SECOND_HALF = regex.compile(r"[\p{L}\p{M}\p{N}]{1,64}")
_MARGIN = " \t>"
_HYPHENS = ("-", "‐", "\xad")


class Edit(NamedTuple):
    """`text[start:stop]` becomes `new`."""

    start: int
    stop: int
    new: str


class Cleaned(NamedTuple):
    """A text, with each round of edits that led to it."""

    text: str
    rounds: list[list[Edit]]

    def original_places(self, starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
        """Where spans of `text` lie in the text that was given."""
        for edits in reversed(self.rounds):
            old_starts, old_stops, sizes = np.array([(a, b, len(new)) for a, b, new in edits]).T
            shifts = np.append(0, np.cumsum(old_stops - old_starts - sizes))
            new_starts = old_starts - shifts[:-1]
            starts = starts + shifts[(new_starts + sizes).searchsorted(starts, "right")]
            stops = np.maximum(starts, stops + shifts[new_starts.searchsorted(stops)])
        return starts, stops


def clean(text: str, is_word: Callable[[str], bool]) -> Cleaned:
    """`is_word` tells "hos-⏎pital", which is one word, from "long-⏎term", which is two."""
    rounds = []
    if ("<" in text or "&" in text) and (edits := [*_markup(text)]):
        rounds.append(edits)
        text = _edited(text, edits)
    if "\n" in text and (edits := [*_wraps(text, is_word)]):
        rounds.append(edits)
        text = _edited(text, edits)
    return Cleaned(text, rounds)


def _edited(text: str, edits: Iterable[Edit]) -> str:
    parts: list[str] = []
    done = 0
    for start, stop, new in edits:
        parts += text[done:start], new
        done = stop
    return "".join(parts) + text[done:]


def _markup(text: str) -> Iterator[Edit]:
    has_elements = "</" in text
    for found in _MARKUP.finditer(text):
        if found["entity"]:
            # `unescape` also reads the start of a longer name, as in "&copyright;".
            if len(character := html.unescape(found[0])) == 1:
                yield Edit(*found.span(), character)
        elif has_elements or not _NAMED_TAG.match(text, found.start()):  # not "the <ul> tag"
            yield Edit(*found.span(), "" if found["inside"] else " " if found["words"] else "\n\n")


def _wraps(text: str, is_word: Callable[[str], bool]) -> Iterator[Edit]:
    """An edit for each line end that stands only where the page was full."""
    line_start = 0
    for whole_line, whole_next in pairwise(text.split("\n")):
        line, following = whole_line.rstrip(" \r"), whole_next.lstrip(_MARGIN)
        start = line_start + len(line)
        line_start += len(whole_line) + 1
        stop = line_start + len(whole_next) - len(following)
        line = line.lstrip(_MARGIN)
        if not (line and following.strip()) or _LIST_ITEM.match(following):
            continue
        if _margin(whole_next) not in (_margin(whole_line), _margin(whole_line).strip("\t")):
            continue
        first = _FIRST_HALF.search(line[-65:]) if line.endswith(_HYPHENS) else None
        if first and (second := _SECOND_HALF.match(following)):
            is_soft = first[2] == "\xad" or _is_one_word(first[1], second[0], is_word)
            yield Edit(start - is_soft, stop, "")
        elif _UNSPACED_PAIR.match(line[-1] + following[0]):
            if len(line) >= _FULL_UNSPACED_LINE:
                yield Edit(start, stop, "")
        elif _is_prose(line):
            yield Edit(start, stop, " ")


def _margin(line: str) -> str:
    """The tabs of its indent, and the marks of a quoted e-mail."""
    return line[: len(line) - len(line.lstrip(_MARGIN))].replace(" ", "")


def _is_one_word(first: str, second: str, is_word: Callable[[str], bool]) -> bool:
    """Whether a hyphen was put between two halves only to end a line."""
    if first[-1].isdigit() or second[0].isdigit():
        return False
    if is_word(first + second):
        return True
    return not second[0].isupper() and not (is_word(first) and is_word(second))


def _is_prose(line: str) -> bool:
    """As against a heading, a table's row, or an entry in a list of names or words."""
    if "\t" in line or line.startswith(("#", "|")):
        return False
    return len(line) >= _FULL_LINE or (" " in line and bool(_LOWER_CASE_WORD.search(line)))
