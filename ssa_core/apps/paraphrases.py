"""Tells paraphrases from texts that are only related, by logistic regression over a few signs."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from ssa_core.apps.grading.reading import Language, Token
from ssa_core.measures.reading import Text
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.name_views import Name
from ssa_core.store.reader import Store
from ssa_core.store.values import Word
from ssa_core.text.words import is_number

THRESHOLD = 0.5
PLAIN_THRESHOLD = 0.61  # the most accurate for `ssa` on the training part of the MSR corpus

CONTRADICTION = 0.2  # What is left of the chance. The training pairs have almost no such case.
_WORDS_IN_ORDER = 1000


class Signs(NamedTuple):
    """Of a pair. An overlap is the share of one text that the other has: the lower of the two."""

    constant: float
    score: float
    words: float
    better_words: float  # the higher of the two
    word_triples: float
    order: float  # the longest common subsequence of words
    letter_triples: float
    numbers: float  # that only one text has
    one_is_negated: float


# From `python -m tests.bench.fit_paraphrases`.
WEIGHTS = Signs(
    constant=-6.59,
    score=3.21,
    words=5.68,
    better_words=-2.2,
    word_triples=-4.04,
    order=2.39,
    letter_triples=5.28,
    numbers=-0.25,
    one_is_negated=-1.02,
)


class Paraphrase(Ssa):
    """The chance that texts say the same. Words and two languages go by the score of `ssa`."""

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._language = cache(partial(Language, self))

    def score_words(self, a: Word, b: Word) -> float:
        """Opposites are closely related, but no paraphrases."""
        language = self._language(self.store.language_of(a))
        opposed = language.are_opposites(*(Token(w.spelling, w.stem, w) for w in (a, b)))
        return super().score_words(a, b) * (CONTRADICTION if opposed else 1)

    def compares_wording(self, a: Text, b: Text) -> bool:
        """True if the texts share a word."""
        return a.shares_wording(b)

    def are_words(self, a: Text, b: Text) -> bool:
        """A negated word is a text, unless the other is negated too. So is a name."""
        has_name = any(isinstance(term, Name) for term in a.words + b.words)
        return (
            super().are_words(a, b) and not has_name and self._is_negated(a) == self._is_negated(b)
        )

    def score_text_pairs(self, pairs: Sequence[tuple[Text, Text]]) -> list[float]:
        """From that score, and from how alike the wording is."""
        scored = zip(pairs, super().score_text_pairs(pairs), strict=True)
        return [self._chance(a, b, n) if a.language == b.language else n for (a, b), n in scored]

    def signs(self, a: Text, b: Text, score: float) -> Signs:
        """`score` is the pair's by `ssa`."""
        terms = a.terms(), b.terms()
        words, better_words = _overlaps(terms, 1)
        return Signs(
            1,
            score,
            words,
            better_words,
            _overlaps(terms, 3)[0],
            Indel.normalized_similarity(*(own[:_WORDS_IN_ORDER] for own in terms)),
            _overlaps([" ".join(text.spellings) for text in (a, b)], 3)[0],
            math.log1p(sum(map(is_number, {*a.spellings} ^ {*b.spellings}))),
            self._is_negated(a) != self._is_negated(b),
        )

    def _is_negated(self, text: Text) -> bool:
        """Whether the text holds one of its language's negations, outside a name: No Doubt."""
        found = set(text.spellings).intersection(self.store.languages[text.language].negations)
        names = (word.text.spellings for word in text.words if isinstance(word, Name))
        return len(text.spellings) > 1 and bool(found.difference(*names))

    def _chance(self, a: Text, b: Text, score: float) -> float:
        signs = self.signs(a, b, score)
        negations = self.store.languages[a.language].negations
        first, second = ([w.stem for w in t.words if w.spelling not in negations] for t in (a, b))
        contradicts = first == second if signs.one_is_negated else self._contradict(a, b)
        return (CONTRADICTION if contradicts else 1) / (1 + math.exp(-np.dot(signs, WEIGHTS)))

    def _contradict(self, a: Text, b: Text) -> bool:
        """They differ just in a number, an opposite, or two roles: "dog bites man"."""
        if len(a.stems) != len(b.stems):
            return False
        places = [n for n, (x, y) in enumerate(zip(a.terms(), b.terms(), strict=True)) if x != y]
        if len(places) == 1:
            x, y = (Token(t.spellings[n], t.terms()[n], None) for t in (a, b) for n in places)
            are_numbers = is_number(x.term) and is_number(y.term)
            return are_numbers or self._language(a.language).are_opposites(x, y)
        return self._language(a.language).swaps_roles(a.terms(), b.terms(), a.stems)


def _overlaps(texts: Sequence[Sequence[str]], size: int) -> list[float]:
    """The share of each text's runs of so many that the other has, the lower first."""
    runs = [Counter(zip(*(own[n:] for n in range(size)), strict=False)) for own in texts]
    return sorted((runs[0] & runs[1]).total() / (own.total() or 1) for own in runs)
