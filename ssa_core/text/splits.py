"""Splits a word into the known words that it is made of."""

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping

SHORTEST_PART = 4
LONGEST_AFFIX = 5
HALF_TRUSTED_USES = 2


def splits_of(spelling: str) -> list[list[str]]:
    """All that are tried."""
    size = len(spelling)
    if any(map(str.isdigit, spelling)):
        return []
    cuts = range(SHORTEST_PART, size - SHORTEST_PART + 1)
    options = [[spelling[:cut], spelling[cut:]] for cut in cuts]
    shortest = max(SHORTEST_PART, math.ceil(size / 2))
    options += [
        [spelling[start : size - end]]
        for start in range(LONGEST_AFFIX + 1)
        for end in range(min(LONGEST_AFFIX, size - start - shortest) + 1)
    ]
    return options


def best_of(options: Iterable[list[str]], known: Mapping[str, int], least: int = 0) -> list[str]:
    """By the frequency of each part, which must be above the least."""

    def quality(option: list[str]) -> float:
        """A longer match is better, unless it is so rare that it may be a match by chance."""
        rarest = min(known[part] for part in option)
        return sum(map(len, option)) + math.log(rarest) / 2 - SHORTEST_PART * (len(option) - 1)

    return max((o for o in options if known[o[0]] > least < known[o[-1]]), key=quality, default=[])


class Prefixes:
    """Tells a prefix from letters that stand first by chance, by the common words that have it."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = sorted(words)
        self._known = frozenset(self._words)

    def trust(self, prefix: str) -> float:
        """From 0 to 1, by how many of the words are another one with the prefix before it."""
        if not prefix:
            return 1
        start, stop = (bisect_left(self._words, prefix + last) for last in ("", "\U0010ffff"))
        roots = [word[len(prefix) :] for word in self._words[start:stop]]
        uses = sum(len(root) >= SHORTEST_PART and root in self._known for root in roots)
        return uses / (uses + HALF_TRUSTED_USES)
