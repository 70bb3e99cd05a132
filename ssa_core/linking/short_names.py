"""A short name takes the sense of a longer one in the same text: Jobs, after Steve Jobs."""

from collections.abc import Iterable

import numpy as np

from ssa_core.linking.spotting import Ints
from ssa_core.linking.tokens import CONTENT, Words
from ssa_core.store.dbm import fingerprint

LAST_WORD, OTHER_WORD, INITIALS = range(3)  # as in `SenseWeights`
MOST_PERSON_WORDS = 3
MOST_LONGER_NAMES = 4


def longer_names(
    text: str, words: Words, mentions: Iterable[tuple[int, int, int]]
) -> dict[int, dict[int, int]]:
    """By the hash of a word: the concepts of the longer names that it may stand for, and how.

    Each mention is a run of capitalized words, and its commonest sense.
    """
    found: dict[int, dict[int, int]] = {}

    def add(word: int, concept: int, how: int) -> None:
        if len(senses := found.setdefault(word, {})) < MOST_LONGER_NAMES:
            senses.setdefault(concept, how)

    for start, stop, concept in mentions:
        named = [n for n in range(start, stop) if words.capitals[n]]
        person = len(named) == stop - start <= MOST_PERSON_WORDS and words.adjacent[stop - 1]
        for n in named if named[1:] else ():
            add(
                words.hashes.item(n), concept, LAST_WORD if person and n == stop - 1 else OTHER_WORD
            )
        if named[1:]:
            initials = "".join(text[words.starts[n] : words.starts[n] + 1] for n in named).lower()
            add(fingerprint(initials.encode(errors="replace")), concept, INITIALS)
    return found


def in_unknown_names(words: Words, starts: Ints, stops: Ints) -> set[int]:
    """The last words of two capitalized ones that no mention joins. The model lacks such a name."""
    named = words.capitals & (words.kinds == CONTENT)
    second = named & np.roll(named & words.clear, 1) & words.adjacent
    second[stops[stops - starts > 1] - 1] = False
    second &= ~np.roll(named & words.adjacent, -1)
    return set(words.hashes[second].tolist())
