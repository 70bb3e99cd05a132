"""Cuts all that is not prose out of wikitext, in time proportional to its length.

mwparserfromhell is ten times faster on what is left, and it backtracks without bound on markup
that is never closed. So only links that are sure to close may reach it.

A possessive group ends in an empty choice, as in `(?:a|b|)*+`, so that its last try never fails.
Before Python 3.11.5 (Debian 12 has 3.11.2), `re` goes on from where a failed try stopped.
"""

import re
from collections.abc import Callable

from .templates import Templates

# Control characters cannot occur in XML, so they are free to use as marks.
GAP = "\x03"  # Where markup was: it parts words, and spoils a link's target as the markup did.

_NOT_PROSE = (
    "ref|references|math|chem|ce|gallery|imagemap|timeline|score|hiero|graph|mapframe|maplink|"
    "syntaxhighlight|source|pre|includeonly|templatedata|templatestyles|inputbox|categorytree|"
    "indicator|section|charinsert|phonos|style|script"
)
_HTML = (
    "abbr|bdi|bdo|big|blockquote|br|caption|center|cite|code|data|dd|del|dfn|div|dl|dt|em|font|"
    "h[1-6]|hr|ins|kbd|li|link|mark|meta|ol|p|q|rb|rp|rt|rtc|ruby|s|samp|small|span|strike|strong|"
    "sup|table|tbody|td|tfoot|th|thead|time|tr|tt|ul|var|wbr|a|img|poem|noinclude|onlyinclude"
)
_NOT_WIKITEXT = re.compile(rf"<(?:!--|({_NOT_PROSE}|nowiki)(?=[\s/>])[^<>]*+>)", re.I | re.A)
_CLOSERS = {name: re.compile(rf"</{name}\s*>", re.I) for name in [*_NOT_PROSE.split("|"), "nowiki"]}
_LITERAL = str.maketrans(dict.fromkeys("[]{}<>|'=*_!:\n", " "))
_TAG = re.compile(rf"<(?=[^<>]++>)/?(?:{_HTML}|{_NOT_PROSE}|nowiki)(?=[\s/>])[^<>]*+>", re.I)
# These can style a part of a word, as in H<sub>2</sub>O.
_LETTER_TAG = re.compile(r"</?(?:b|i|u|sub)(?=[\s>])[^<>]*+>", re.I)
_LETTER_TAGS = re.compile(f"{_LETTER_TAG.pattern}(?:{_LETTER_TAG.pattern}|)*+", re.I)

# In each of these, group 1 matches an opening and nothing else.
_TEMPLATE = re.compile(r"\{\{()|\}\}")
_TABLE = re.compile(rf"\n[ \t:{GAP}]*+(?:(\{{\|)|\|\}})")
_HTML_TABLE = re.compile(r"<(?:(table)(?=[\s>])[^<>]*+|/table\s*)>", re.I)

_DEEPEST_TEMPLATE = 4

_CONVERSION = re.compile(r"-\{(?:([-A-Za-z; ]{0,40}+)\|)?([^{}]*+)\}-")
_HIDING_FLAG = re.compile(r"(?<![a-z])[-HTDN](?![a-z])")  # These only set a rule, or the title.
_VARIANT = re.compile(r"(?:[^:;=]*+=>|)\s*+[a-z]{2,3}+(?:-[a-zA-Z]++|)\s*+:(?!//)([^;]*+)")

_EXPONENT = re.compile(r"<sup>(?<=\w<sup>)([-−+]?\d{1,4})</sup>")
_SUPERSCRIPTS = str.maketrans("-−+0123456789", "⁻⁻⁺⁰¹²³⁴⁵⁶⁷⁸⁹")

_PLAIN_LINK = r"\[\[[^\[\]\n]*+\]\]"
# Rows whose table was opened by a template, or never closed.
_TABLE_ROW = re.compile(
    rf"\n[ \t:{GAP}]*+(?:\{{\||[|!])(?:[^\[\]\n]++|{_PLAIN_LINK}|\[[^\[\]\n]*+\]|)*+(?=\n)"
)
_LINE_MARKUP = re.compile(r"\n[=*#:;-]+")
_MAGIC_WORD = re.compile(r"__\w{2,40}?__")
_QUOTES = re.compile(r"''+")
_BOLD_IN_A_WORD = re.compile(r"'''(?<=\w''')(?=\w)")

_SPARE_BRACKET = re.compile(r"\[(?=\[\[)")
# What follows the opening of an external link, and of a link with brackets inside (a caption).
EXTERNAL_REST = rf"(?:\w++:|//)(?:[^\[\]\n]++|{_PLAIN_LINK}|)*+\]"
NESTED_REST = r"(?:[^\[\]]++|\[\[[^\[\]]*+\]\]|\[(?!\[)[^\[\]]*+\]|\[(?!\[)|\](?!\])|)*+\]\]"
_SINGLE_BRACKET = re.compile(rf"\[(?!\[)(?<!\[\[)({EXTERNAL_REST})?")
# A link that is never closed goes with its target and options.
_OTHER_LINK = re.compile(rf"\[\[(?![^\[\]]*+\]\])(?:({NESTED_REST})|[^\[\]\n]*\||)")


def prune(wikitext: str, templates: Templates) -> str:
    """The text with no markup left but wiki links, external links and entities."""
    text = f"\n{_cut_non_wikitext(wikitext)}\n"
    if "{{" in text:
        text = _without_templates(text, templates, _DEEPEST_TEMPLATE)
    if "-{" in text:
        text = _CONVERSION.sub(_one_variant, text)
    if "<" in text:
        text = _EXPONENT.sub(lambda found: found[1].translate(_SUPERSCRIPTS), text)
        text = _TAG.sub(GAP, _cut_nested(_HTML_TABLE, text))
        text = _LETTER_TAGS.sub(_untag, text)
    if "{|" in text:
        text = _cut_nested(_TABLE, text)
    text = _TABLE_ROW.sub("\n", text)
    if "__" in text:
        text = _MAGIC_WORD.sub(GAP, text)
    text = _LINE_MARKUP.sub("\n ", _cut_quotes(text))
    for character in "{}<>":
        text = text.replace(character, GAP)
    if "[[[" in text:
        text = _SPARE_BRACKET.sub(GAP, text)
    return _OTHER_LINK.sub(_if_closed, _SINGLE_BRACKET.sub(_if_closed, text))


def _cut_non_wikitext(text: str) -> str:
    """Cuts comments and the tags whose inside is not wikitext, in one pass as MediaWiki does."""
    kept, position = [], 0
    never_closed = set()
    while opening := _NOT_WIKITEXT.search(text, position):
        kept += [text[position : opening.start()], GAP if opening[1] else " "]
        position = opening.end()
        name = (opening[1] or "").lower()
        if not name:
            end = text.find("-->", position)
            position = len(text) if end < 0 else end + len("-->")
        elif name not in never_closed and not opening[0].endswith("/>"):
            if closing := _CLOSERS[name].search(text, position):
                if name == "nowiki":
                    kept += [text[position : closing.start()].translate(_LITERAL), GAP]
                position = closing.end()
            else:
                never_closed.add(name)
    return "".join([*kept, text[position:]])


def _without_templates(text: str, templates: Templates, depth: int) -> str:
    """One that only wraps prose leaves that. The limit on depth keeps the time linear."""

    def shown(call: str) -> str:
        prose = templates.expand(call) if depth else None
        if prose is None:
            return GAP
        return _without_templates(prose, templates, depth - 1) if "{{" in prose else prose

    return _cut_nested(_TEMPLATE, text, shown)


def _one_variant(conversion: re.Match[str]) -> str:
    """What the language converter shows of -{flags|zh-cn:软件;zh-tw:軟體}-: its first variant."""
    flags, text = conversion[1] or "", conversion[2]
    if _HIDING_FLAG.search(flags):
        return ""
    first = None if "R" in flags else _VARIANT.match(text)
    return (first[1] if first else text).strip()


def _cut_nested(
    marks: re.Pattern[str], text: str, shown: Callable[[str], str] = lambda _: GAP
) -> str:
    """Cuts from each opening to its closing. One with no partner stays, as it does on the page."""
    openings: list[int] = []
    cuts: list[tuple[int, int]] = []
    for mark in marks.finditer(text):
        if mark.lastindex:
            openings.append(mark.start())
        elif openings:
            start = openings.pop()
            while cuts and cuts[-1][0] > start:
                cuts.pop()
            cuts.append((start, mark.end()))
    kept, position = list[str](), 0
    for start, stop in cuts:
        kept += text[position:start], shown(text[start:stop])
        position = stop
    return "".join([*kept, text[position:]])


def _untag(tags: re.Match[str]) -> str:
    """Nothing, unless one styled word ends and another begins."""
    return GAP if tags[0].startswith("</") and "<" in tags[0].replace("</", "") else ""


def _cut_quotes(text: str) -> str:
    if _BOLD_IN_A_WORD.search(text):
        text = "\n".join(map(_restore_apostrophe, text.split("\n")))
    return _QUOTES.sub(lambda quotes: "" if len(quotes[0]) in (2, 3, 5) else "'", text)


def _restore_apostrophe(line: str) -> str:
    """In L'''Express'' neither bold nor italics pair up, so MediaWiki shows the first quote."""
    lengths = [len(quotes) for quotes in _QUOTES.findall(line)]
    if sum(n != 2 for n in lengths) % 2 and sum(n not in (3, 4) for n in lengths) % 2:
        return _BOLD_IN_A_WORD.sub("'", line, count=1)
    return line


def _if_closed(link: re.Match[str]) -> str:
    return link[0] if link[1] else GAP
