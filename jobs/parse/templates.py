"""Gives the prose of the templates that only wrap some. `templates.toml` has the rules."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from itertools import count, pairwise
from pathlib import Path

from ..dumps.site import Site

_NAME = r"\{\{\s*+%s([^{}|:]{1,60}+)([|:}])"
_PARTING = re.compile(r"\{\{|\}\}|\[\[|\]\]|\|")
_NAMED = re.compile(r"\s*+([\w -]{1,30}+)=")
_FIELD = re.compile(r"\{([^{}]+)\}")
_LANGUAGE_SUFFIX = re.compile(r"-[a-z-]+$")
_BETWEEN = {"-", "–", "to", "and", "or", "by", "x", "×", "+/-", "±"}
_EMPTY_LINK = re.compile(r"\[\[\s*+\|?\s*+\]\]")


class Templates:
    """One wiki's rules, by the template's name in lower case."""

    def __init__(self, rules: Mapping[str, str], prefixes: str) -> None:
        """`prefixes` is the pattern of what may stand before a template's name."""
        self._name = re.compile(_NAME % prefixes)
        self._rules = {name: rule for names, rule in rules.items() for name in names.split(", ")}

    def expand(self, call: str) -> str | None:
        """The wikitext that a whole {{...}} shows, or None if it is not known to wrap prose."""
        head = self._name.match(call)
        if not head:
            return None
        name = " ".join(head[1].lower().replace("_", " ").split()) + ":" * (head[2] == ":")
        rule = self._rules.get(name) or self._rules.get(_LANGUAGE_SUFFIX.sub("-*", name))
        if not rule or "{" not in rule:
            return rule
        arguments = _arguments(call[head.end() : -2] if head[2] != "}" else "")
        shown = _FIELD.sub(lambda field: _argument(field[1], arguments), rule)
        return _EMPTY_LINK.sub("", shown) if "[[" in rule else shown


@cache
def templates_of(site: Site) -> Templates:
    """Those of a language's Wikipedia. Most wikis have copied the English ones too."""
    rules = tomllib.loads(Path(__file__).with_name("templates.toml").read_text("utf-8"))
    return Templates(rules["en"] | rules.get(site.code, {}), site.template_prefixes)


def _arguments(text: str) -> dict[str, str]:
    """By name, or by number from 1. A bar inside a link or another template parts nothing."""
    edges, depth = [-1], 0
    for mark in _PARTING.finditer(text):
        if mark[0] != "|":
            depth = max(0, depth + (1 if mark[0] in ("{{", "[[") else -1))
        elif not depth:
            edges.append(mark.start())
    arguments, number = {}, count(1)
    for start, stop in pairwise([*edges, len(text)]):
        named = _NAMED.match(text, start + 1, stop)
        name = named[1].strip() if named else str(next(number))
        arguments[name] = text[named.end() if named else start + 1 : stop].strip()
    return arguments


def _argument(field: str, arguments: Mapping[str, str]) -> str:
    numbered = [value for name, value in arguments.items() if name.isdecimal() and value]
    if field == "last":
        return "".join(numbered[-1:])
    if field == "quantity":  # 5|to|9|km|mi|0 gives "5 to 9 km"
        size = 4 if len(numbered) > 3 and numbered[1].removesuffix("(-)") in _BETWEEN else 2
        return " ".join(numbered[:size])
    if field.startswith("all"):
        return field.removeprefix("all").join(numbered)
    return next(filter(None, map(arguments.get, field.split("|"))), "")
