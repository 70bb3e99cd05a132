"""Numbers the concepts, and follows redirects to them.

A concept is any title but a redirect or a disambiguation page, whether or not the dump has its page
(thesis 2.4). Concepts are numbered in the order of their titles' fingerprints.
"""

from dataclasses import dataclass

import numpy as np

from .arrays import Ints, Keys
from .columns import Keyed, Lines

NOT_A_REDIRECT = 0


@dataclass(frozen=True)
class ConceptNames(Lines):
    """The title of each concept."""


@dataclass(frozen=True)
class TitleList(Keyed):
    """Every title of the corpus and, for a redirect, the title that it names."""

    leads_to: Keys


@dataclass(frozen=True)
class Titles(Keyed):
    """Every title of the corpus, with the concept at the end of its redirects."""

    concepts: Ints  # -1 for a disambiguation page, and a redirect that loops or leads out

    def concepts_of(self, titles: Keys) -> Ints:
        """The concept of each title, or -1 if it has none."""
        rows = self.numbers(titles)
        return np.where(rows >= 0, self.concepts[rows], -1).astype(np.int64)


@dataclass(frozen=True)
class SiteTitles:
    """The titles of some articles of one input, and those that they link to."""

    site: str  # the address in its header
    articles: Keys
    targets: Keys


def follow_redirects(titles: TitleList) -> Titles:
    """Follows all chains at once, by pointer jumping."""
    is_concept = titles.leads_to == NOT_A_REDIRECT
    concepts = np.cumsum(is_concept, dtype=np.int32)
    concepts *= is_concept
    concepts -= 1
    redirects = np.flatnonzero(~is_concept).astype(np.int32)
    hops = np.arange(len(concepts), dtype=np.int32)
    for some in np.array_split(redirects, 16):
        targets = titles.numbers(titles.leads_to[some])
        hops[some] = np.where(targets < 0, some, targets)
    # Each round doubles the length of chain that is followed. A loop never reaches a concept.
    waiting = redirects
    for _ in range(len(redirects).bit_length()):
        waiting = waiting[~is_concept[hops[waiting]]]
        hops[waiting] = hops[hops[waiting]]
    concepts[redirects] = concepts[hops[redirects]]
    return Titles(titles.keys, concepts)
