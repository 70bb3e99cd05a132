"""Finds anchors in articles. A phrase is known by a hash of its words, built word by word."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ssa_core.text.phrases import MULTIPLIER

from .arrays import Ints, Keys, Mask, ranges
from .articles import Articles
from .columns import Keyed

MAX_ANCHOR_WORDS = 12

_MULTIPLIER = np.uint64(MULTIPLIER)


@dataclass(frozen=True)
class Phrases(Keyed):
    """Every anchor and every beginning of one, so that a search knows when to stop."""

    def occurrences(self, articles: Articles) -> Iterator[tuple[int, Ints, Ints]]:
        """For n = 1, 2, ...: where a phrase of n words starts, linked or not, and its number."""
        words = articles.spellings.take(articles.tokens)
        numbers = self.numbers(articles.spellings).take(articles.tokens)
        starts, keys = np.arange(len(words)), words
        for length in range(1, MAX_ANCHOR_WORDS + 1):
            found = np.flatnonzero(numbers >= 0)
            starts, keys = starts.take(found), keys.take(found)
            yield length, starts, numbers.take(found)
            # No anchor holds the token that ends an article, so this stays inside the block.
            keys = keys * _MULTIPLIER + words[length:].take(starts)
            numbers = self.numbers(keys)

    def anchors(self, articles: Articles) -> Ints:
        """The phrase that is each link's anchor, or -1."""
        numbers = np.full(len(articles.link_starts), -1)
        for links, keys, whole in anchor_beginnings(articles):
            numbers[links[whole]] = self.numbers(keys[whole])
        return numbers


def anchor_beginnings(articles: Articles) -> Iterator[tuple[Ints, Keys, Mask]]:
    """For n = 1, 2, ...: the links, the key of their first n words, and whether that is all.

    An anchor made of stop words alone is left out: [[It (novel)|It]] says nothing of other "it"s.
    """
    starts, stops = articles.link_starts, articles.link_stops
    sizes = stops - starts
    content = articles.content[articles.tokens[ranges(starts, sizes)]]
    telling = np.logical_or.reduceat(content, np.cumsum(sizes) - sizes)
    links = np.flatnonzero((sizes <= MAX_ANCHOR_WORDS) & telling)
    keys = np.zeros(len(links), np.uint64)
    for length in range(1, MAX_ANCHOR_WORDS + 1):
        keys = keys * _MULTIPLIER + articles.spellings[articles.tokens[starts[links] + length - 1]]
        whole = sizes[links] == length
        yield links, keys, whole
        links, keys = links[~whole], keys[~whole]
