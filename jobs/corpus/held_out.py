"""The articles on which a build fits its linker, and checks its model. A hash chooses them.

They count in the model as all others do. But what they add to names and concepts is counted a
second time, under keys with the bit `AGAIN`. So those tables can be made without them too.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Ints, Keys, Mask, draws
from .articles import Articles
from .counts import Batch, Counts

AGAIN = 1 << 63
MOST_SHARE, MOST_LINKS, MOST_ARTICLES = 0.1, 25_000, 2000
LEAST_TESTED, LEAST_FITTED = 100, 1000  # links
EXCERPT_LENGTH = 20_000  # characters


class Excerpt(NamedTuple):
    """The start of an article that may be held out."""

    title: str
    text: str
    links: list[tuple[int, int, str]]  # each with its start, its end and its target
    targets: list[str]  # of the whole article's links
    categories: list[str]


def share_of(articles: int, links: int) -> float:
    """That of the articles which are held out of a corpus with so many."""
    return min(MOST_SHARE, MOST_LINKS / max(1, links), MOST_ARTICLES / max(1, articles))


def is_held_out(titles: Keys, share: float) -> Mask:
    """For the fingerprints of some titles. A larger share has all that a smaller one has."""
    return draws(titles) < share


def held_out_tokens(block: Articles, share: float) -> Mask:
    """Whether each token's article is held out."""
    sizes = np.diff(np.flatnonzero(block.tokens == 0), prepend=-1)
    return is_held_out(block.titles, share).repeat(sizes)


def again(base: int, offsets: Ints) -> Batch:
    """The second count of some keys."""
    return Batch(base + AGAIN, offsets)


def of_all(counts: Counts) -> Counts:
    """The counts of the whole corpus."""
    size = counts.keys.searchsorted(np.uint64(AGAIN))
    return Counts(counts.keys[:size], counts.counts[:size])


def of_the_rest(counts: Counts) -> Counts:
    """The counts of the articles that are not held out."""
    whole = of_all(counts)
    size, left = len(whole.keys), whole.counts.copy()
    left[whole.keys.searchsorted(counts.keys[size:] - np.uint64(AGAIN))] -= counts.counts[size:]
    return Counts(whole.keys[left > 0], left[left > 0])
