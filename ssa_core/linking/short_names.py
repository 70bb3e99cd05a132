"""A short name takes the sense of a longer one in the same text: Jobs, after Steve Jobs."""

from bisect import bisect

import numpy as np

from ssa_core.analysis.tokens import Tokens
from ssa_core.analysis.words import CONTENT
from ssa_core.linking.spotting import Ints, NameKey, Run, Spotter, Written, beside_capital
from ssa_core.store.dbm import fingerprint

LAST_WORD, OTHER_WORD, INITIALS = range(3)  # as in `SenseWeights`
MOST_PERSON_WORDS = 3
MOST_LONGER_NAMES = 4
LEAST_LONGER_ODDS = -1.0
SHORT_NAME_ODDS = 1.0  # at least, for a word that stands for a longer name of the text


def with_short_names(text: str, words: Tokens, runs: list[Run], spotter: Spotter) -> list[Run]:
    """A surname or an acronym is a mention wherever its longer name is one."""
    longer = longer_names(text, words, runs, spotter)
    short = [word for word, senses in longer.items() if {*senses.values()} != {OTHER_WORD}]
    if not short:
        return runs
    places = np.flatnonzero(np.isin(words.hashes, np.array(short, np.uint64)) & words.capitals)
    by_start = {run.first: run for run in runs}
    firsts = sorted(by_start)
    for n in places[~beside_capital(words, places, places + 1)].tolist():
        before = by_start[firsts[max(0, bisect(firsts, n) - 1)]]
        name = NameKey(words.hashes.item(n), words.lemmas.item(n), int(Written.CAPITAL))
        if before[:2] == (n, n + 1):
            by_start[n] = before._replace(odds=max(before.odds, before.odds / 2 + SHORT_NAME_ODDS))
        elif not before.first <= n < before.stop and not spotter.candidates(name).concepts:
            by_start[n] = Run(n, n + 1, name, SHORT_NAME_ODDS)
    return [*by_start.values()]


def longer_names(
    text: str, words: Tokens, runs: list[Run], spotter: Spotter
) -> dict[int, dict[int, int]]:
    """By the hash of a word: the commonest senses of the longer names that it may stand for."""
    long = {
        run.name: run
        for run in runs
        if run.stop - run.first > 1
        and (run.name.written == Written.CAPITAL or run.name.concept >= 0)
        and run.odds > LEAST_LONGER_ODDS
    }
    mentions = [
        (*run[:2], c) for n, run in long.items() for c in spotter.candidates(n).concepts[:1]
    ]
    found: dict[int, dict[int, int]] = {}

    def add(word: int, concept: int, how: int) -> None:
        if len(senses := found.setdefault(word, {})) < MOST_LONGER_NAMES:
            senses.setdefault(concept, how)

    for start, stop, concept in mentions:
        named = [n for n in range(start, stop) if words.capitals[n] and words.kinds[n] == CONTENT]
        person = len(named) == stop - start <= MOST_PERSON_WORDS and words.adjacent[stop - 1]
        for n in named if named[1:] else ():
            add(
                words.hashes.item(n), concept, LAST_WORD if person and n == stop - 1 else OTHER_WORD
            )
        if named[1:]:
            initials = "".join(text[words.starts[n] : words.starts[n] + 1] for n in named).lower()
            add(fingerprint(initials.encode(errors="replace")), concept, INITIALS)
    return found


def in_unknown_names(words: Tokens, starts: Ints, stops: Ints) -> set[int]:
    """The last words of two capitalized ones that no mention joins. The model lacks such a name."""
    named = words.capitals & (words.kinds == CONTENT)
    second = named & np.roll(named & words.marked, 1) & words.adjacent
    second[stops[stops - starts > 1] - 1] = False
    second &= ~np.roll(named & words.adjacent, -1)
    return set(words.hashes[second].tolist())
