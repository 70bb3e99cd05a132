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
    def knows(self, word: Word) -> bool:
        return True

    def score_words(self, a: Word, b: Word) -> float:
        return 0.0


class Summed(Lexical):
    """A sum over the terms that both texts have."""

    def score_texts(self, a: Text, b: Text) -> float:
        return self.raw(a, b) / math.sqrt(self.raw(a, a) * self.raw(b, b))

    def raw(self, a: Text, b: Text) -> float:
        x, y = (Counter(word.stem for word in text.words) for text in (a, b))
        shared = {word.stem: word for word in a.words if word.stem in y}
        return sum(self.term(x[s], y[s], idf(word, self.store)) for s, word in shared.items())

    @abstractmethod
    def term(self, in_a: int, in_b: int, idf: float) -> float: ...


class Overlap(Summed):
    def term(self, in_a: int, in_b: int, idf: float) -> float:
        return 1


class IdfOverlap(Summed):
    def term(self, in_a: int, in_b: int, idf: float) -> float:
        return idf


class Cosine(Summed):
    def term(self, in_a: int, in_b: int, idf: float) -> float:
        return in_a * in_b


class TfIdf(Summed):
    def term(self, in_a: int, in_b: int, idf: float) -> float:
        return in_a * in_b * idf**2


class Novelty(Summed):
    """Allan, Wade & Bolivar (2003)."""

    def term(self, in_a: int, in_b: int, idf: float) -> float:
        return math.log(in_a + 1) * math.log(in_b + 1) * idf


class Identity(Summed):
    """Hoad & Zobel (2003)."""

    def raw(self, a: Text, b: Text) -> float:
        shorter, longer = sorted([len(a.words), len(b.words)])
        return super().raw(a, b) / (1 + longer / shorter)

    def term(self, in_a: int, in_b: int, idf: float) -> float:
        return idf / (1 + abs(in_a - in_b))


class Jaccard(Lexical):
    def score_texts(self, a: Text, b: Text) -> float:
        x, y = ({word.stem for word in text.words} for text in (a, b))
        return len(x & y) / len(x | y)


class PhraseOverlap(Lexical):
    """Ponzetto & Strube (2007): a shared run of n words counts n², the longest first."""

    def score_texts(self, a: Text, b: Text) -> float:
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
        return _chance([a.stem, b.stem])

    def score_texts(self, a: Text, b: Text) -> float:
        return _chance([*a.spellings, "", *b.spellings])


def _chance(words: list[str]) -> float:
    return xxhash.xxh3_64_intdigest(" ".join(words).encode()) / 2**64
