"""The measures that come from words near words: PMI, SOC-PMI and STS (thesis 3.1.1.1, 3.2.2)."""

import math
from difflib import SequenceMatcher

import numpy as np
from rapidfuzz.distance import LCSseq, Prefix

from ssa_core.baselines.aggregations import Eq19, WordMeasure
from ssa_core.measures.vectors import dot
from ssa_core.store.caching import cached
from ssa_core.store.reader import Store
from ssa_core.store.tables import NEAR
from ssa_core.store.values import Profile, Word

# Islam & Inkpen fit δ and λ to the corpus. Their λ of 20 would tie three pairs in four at 1 on 40
# million words of Wikipedia, so these two were chosen there, on MEN-dev.
DELTA, GAMMA, LAMBDA = 2, 3, 300


class Pmi(WordMeasure):
    """Eq. 1 to 3, with counts in a window of ten words, over the most that they could give."""

    table = NEAR.name
    remedy = "build it again with --pmi"

    def score_words(self, a: Word, b: Word) -> float:
        """The stored PMI, scaled."""
        near = self.store.profile(self.table, a)
        found = near.weights[near.concepts == self.store.word_keys.find(b.stem)]
        return float(found.sum()) / math.log2(self.store.manifest.counts.tokens)


class SocPmi(Pmi):
    """Second-order PMI: how strongly each word goes with the other's closest collocates."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._collocates = cached(self._find_collocates, 1 << 14)

    def score_words(self, a: Word, b: Word) -> float:
        """The sum of both directions, over λ."""
        return min(1.0, (self._directed(a, b) + self._directed(b, a)) / LAMBDA)

    def _directed(self, a: Word, b: Word) -> float:
        """The mean of b's PMI to the power γ with a's β collocates."""
        mine, theirs = self._collocates(a), self.store.profile(self.table, b)
        return dot(mine, Profile(theirs.concepts, theirs.weights**GAMMA))

    def _find_collocates(self, word: Word) -> Profile:
        words = self.store.manifest.counts.words
        beta = max(1, int(math.log(word.frequency) ** 2 * math.log2(words) / DELTA))
        strongest = self.store.profile(self.table, word).strongest(beta).concepts
        return Profile(strongest, np.full(len(strongest), 1 / beta))


class Sts(SocPmi):
    """Islam & Inkpen's measure of texts: SOC-PMI and likeness of spelling, in equal parts."""

    aggregation = Eq19

    def knows(self, word: Word) -> bool:
        """Any word has a spelling to compare."""
        return True

    def score_words(self, a: Word, b: Word) -> float:
        """The mean of the two parts."""
        meaning = super().score_words(a, b) if a.frequency and b.frequency else 0.0
        return (meaning + string_similarity(a.spelling.lower(), b.spelling.lower())) / 2


def string_similarity(a: str, b: str) -> float:
    """Of the longest common subsequence, beginning and run of letters."""
    run = SequenceMatcher(None, a, b).find_longest_match().size
    lengths: list[int] = [LCSseq.similarity(a, b), Prefix.similarity(a, b), run]
    return sum(length**2 for length in lengths) / (3 * len(a) * len(b))
