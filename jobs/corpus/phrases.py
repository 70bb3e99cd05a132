"""Finds anchors in articles. A phrase is known by a hash of its words, built word by word."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ssa_core.analysis.matching import runs_of
from ssa_core.store.arrays import ends_of, ranges
from ssa_core.store.names import MAX_NAME_WORDS
from ssa_core.text.phrases import MULTIPLIER

from .arrays import Ints, Keys, Mask
from .articles import Articles
from .columns import Keyed

_MULTIPLIER = np.uint64(MULTIPLIER)


@dataclass(frozen=True)
class Phrases(Keyed):
    """Every name and every beginning of one, so that a search knows when to stop."""

    def occurrences(self, articles: Articles) -> Iterator[tuple[int, Ints, Ints]]:
        """For n = 1, 2, ...: where a phrase of n words starts, linked or not, and its number."""
        # No anchor holds the token that ends an article, so no phrase runs into the next.
        for runs in runs_of(articles.spellings, articles.tokens, self._find):
            found = np.flatnonzero(runs.values >= 0)
            yield runs.length, runs.starts.take(found), runs.values.take(found)

    def _find(self, keys: Keys) -> tuple[Ints, Mask]:
        numbers = self.numbers(keys)
        return numbers, numbers >= 0

    def anchors(self, articles: Articles) -> Ints:
        """The phrase that is each link's anchor, or -1."""
        numbers = np.full(len(articles.link_starts), -1)
        for links, keys, whole in anchor_beginnings(articles):
            numbers[links[whole]] = self.numbers(keys[whole])
        return numbers


def in_anchors(articles: Articles, chosen: Mask) -> Mask:
    """Whether each link's anchor has one of the chosen spellings."""
    starts, stops = articles.link_starts, articles.link_stops
    found = chosen[articles.tokens[ranges(starts, stops - starts)]]
    return np.logical_or.reduceat(found, ends_of(stops - starts)[:-1])


def anchor_beginnings(articles: Articles) -> Iterator[tuple[Ints, Keys, Mask]]:
    """`beginnings` of the links' anchors."""
    words = articles.spellings.take(articles.tokens)
    return beginnings(words, articles.link_starts, articles.link_stops, MAX_NAME_WORDS)


def beginnings(
    words: Keys, starts: Ints, stops: Ints, longest: int
) -> Iterator[tuple[Ints, Keys, Mask]]:
    """For n = 1, 2, ...: which spans have n words, the key of those, and whether that is all."""
    sizes = stops - starts
    spans = np.flatnonzero((sizes > 0) & (sizes <= longest))
    keys = np.zeros(len(spans), np.uint64)
    for length in range(1, int(sizes[spans].max(initial=0)) + 1):
        keys = keys * _MULTIPLIER + words[starts[spans] + length - 1]
        whole = sizes[spans] == length
        yield spans, keys, whole
        spans, keys = spans[~whole], keys[~whole]
