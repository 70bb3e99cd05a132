"""The lexical rows of the thesis's Tables 6.3 and 6.5, on the stems of content words.

The formulas are those of Achananuparp, Hu & Shen (2008). One that is lopsided or unbounded is
divided by the geometric mean of what each text scores with itself.
"""

import math
from abc import abstractmethod
from collections import Counter
from difflib import SequenceMatcher

import xxhash

from ssa_core.baselines.aggregations import MAX_WORD_PAIRS, idf
from ssa_core.measures.base import Measure
from ssa_core.measures.reading import Text
from ssa_core.measures.thesis import check_size
from ssa_core.store.values import Word


class Lexical(Measure):
    """A measure that knows only whether two terms are the same."""

    def knows(self, word: Word) -> bool:
        """Any word can be matched."""
        return True

    def score_words(self, a: Word, b: Word) -> float:
        """Two different words share nothing."""
        return 0.0


class Summed(Lexical):
    """A sum over the terms that both texts have."""

    def score_texts(self, a: Text, b: Text) -> float:
        """The sum, over the geometric mean of each text's with itself."""
        return self.raw(a, b) / math.sqrt(self.raw(a, a) * self.raw(b, b))

    def raw(self, a: Text, b: Text) -> float:
        """The sum, before it is scaled."""
        x, y = (Counter(word.stem for word in text.words) for text in (a, b))
        shared = {word.stem: word for word in a.words if word.stem in y}
        return sum(self.term(x[s], y[s], idf(word, self.store)) for s, word in shared.items())

    @abstractmethod
    def term(self, in_a: int, in_b: int, idf: float) -> float:
        """What a term adds, given its count in each text."""


class Overlap(Summed):
    """Word overlap."""

    def term(self, in_a: int, in_b: int, idf: float) -> float:
        """Each shared term counts once."""
        return 1


class IdfOverlap(Summed):
    """Word overlap, in which rare words count for more."""

    def term(self, in_a: int, in_b: int, idf: float) -> float:
        """A shared term counts its idf."""
        return idf


class Cosine(Summed):
    """The cosine of the counts of terms."""

    def term(self, in_a: int, in_b: int, idf: float) -> float:
        """The product of the counts."""
        return in_a * in_b


class TfIdf(Summed):
    """The cosine of the counts, weighted by idf."""

    def term(self, in_a: int, in_b: int, idf: float) -> float:
        """The product of the weighted counts."""
        return in_a * in_b * idf**2


class Novelty(Summed):
    """Allan, Wade & Bolivar (2003)."""

    def term(self, in_a: int, in_b: int, idf: float) -> float:
        """The product of the counts' logarithms, and idf."""
        return math.log(in_a + 1) * math.log(in_b + 1) * idf


class Identity(Summed):
    """Hoad & Zobel (2003)."""

    def raw(self, a: Text, b: Text) -> float:
        """Less for texts of unequal length."""
        shorter, longer = sorted([len(a.words), len(b.words)])
        return super().raw(a, b) / (1 + longer / shorter)

    def term(self, in_a: int, in_b: int, idf: float) -> float:
        """A term's idf, and less if its counts differ."""
        return idf / (1 + abs(in_a - in_b))


class Jaccard(Lexical):
    """Jaccard's coefficient."""

    def score_texts(self, a: Text, b: Text) -> float:
        """The shared terms, over all terms."""
        x, y = ({word.stem for word in text.words} for text in (a, b))
        return len(x & y) / len(x | y)


class PhraseOverlap(Lexical):
    """Ponzetto & Strube (2007): a shared run of n words counts n², the longest first."""

    def score_texts(self, a: Text, b: Text) -> float:
        """The overlap for each word, squashed by tanh."""
        x, y = ([word.stem for word in text.words] for text in (a, b))
        check_size(x, y, MAX_WORD_PAIRS)
        overlap = 0
        while (run := SequenceMatcher(None, x, y, autojunk=False).find_longest_match()).size:
            overlap += run.size**2
            x[run.a : run.a + run.size], y[run.b : run.b + run.size] = ["<"], [">"]
        return math.tanh(overlap / (len(a.words) + len(b.words)))


class Random(Lexical):
    """Chance, but the same for the same pair on every run."""

    def score_words(self, a: Word, b: Word) -> float:
        """A hash of the stems."""
        return _chance([a.stem, b.stem])

    def score_texts(self, a: Text, b: Text) -> float:
        """A hash of the words."""
        return _chance([*a.spellings, "", *b.spellings])


def _chance(words: list[str]) -> float:
    return xxhash.xxh3_64_intdigest(" ".join(words).encode()) / 2**64
