"""The few words of a language that grading must know, from `wordlists.toml`."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ssa_core.text.codes import standard_code


class Wordlists(NamedTuple):
    """Exports write yes, no and "no answer" in English, so every language has those too."""

    truths: Mapping[str, bool]
    no_answer: re.Pattern[str]
    conjunctions: frozenset[str]
    choices: frozenset[str]
    emphatic: frozenset[str]
    opposite_prefixes: list[tuple[str, str]]
    bounds: frozenset[str]
    symmetric: list[str]
    titles: frozenset[str]
    percent: re.Pattern[str]
    minus: re.Pattern[str]
    powers: Mapping[str, str]  # of ten
    units: Mapping[str, str]  # each name's symbol
    unit_prefixes: Mapping[str, str]
    spellings: Mapping[str, str]  # letters, and those that another spelling has for them
    persons: frozenset[str]
    places: frozenset[str]
    ordinals: Mapping[str, int]
    numbers: Mapping[str, int]
    opposites: list[list[list[str]]]  # each entry's two sides, each with its words


@cache
def wordlists(code: str) -> Wordlists:
    """Those of a language. One that the file lacks has only the English ones for all."""
    every = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    own = every.get(standard_code(code), {})
    both = every["en"], own or every["en"]

    def words(name: str) -> list[str]:
        return [*own.get(name, "").split()]

    def pairs(name: str) -> dict[str, str]:
        return dict(pair.split("/", 1) for pair in words(name))

    return Wordlists(
        {w: name == "yes" for some in both for name in ("yes", "no") for w in some[name].split()},
        re.compile("|".join(some["no_answer"] for some in both)),
        frozenset(words("conjunctions")),
        frozenset(words("choices")),
        frozenset(words("emphatic")),
        [pair.partition("/")[::2] for pair in words("opposite_prefixes")],
        frozenset(words("bounds")),
        words("symmetric") + words("choices"),
        frozenset(" ".join(some["titles"] for some in both).split()),
        re.compile(rf"(?<=\d) ?(?:{'|'.join(some['percent'] for some in both)})\b", re.I),
        re.compile(rf"^(?:{'|'.join(some['minus'] for some in both)}) (?=\d)", re.I),
        pairs("powers"),
        pairs("units"),
        pairs("unit_prefixes"),
        pairs("spellings"),
        frozenset(words("persons")),
        frozenset(words("places")),
        {word: number for number, word in enumerate(words("ordinals"), 1)},
        {word: number for number, word in enumerate(words("numbers"))},
        [[*map(str.split, line.split("/"))] for line in own.get("opposites", "").splitlines()],
    )
