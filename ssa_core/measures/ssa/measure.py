"""The default measure behind the interface of all measures."""

import math
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.base import Measure
from ssa_core.measures.reading import Text
from ssa_core.measures.ssa.pair import TextPair
from ssa_core.measures.ssa.pairings import same_concept
from ssa_core.measures.ssa.settings import TextSettings, WordSettings
from ssa_core.measures.ssa.terms import summed_profile, term_of
from ssa_core.measures.ssa.texts import text_parts
from ssa_core.measures.ssa.unseen import vectors_of
from ssa_core.measures.ssa.wording import is_negated
from ssa_core.measures.ssa.words import pair_scores, score_of, word_evidence
from ssa_core.measures.vectors import Indices, unit
from ssa_core.store.reader import Store
from ssa_core.store.tables import SSA
from ssa_core.store.values import Profile, Word
from ssa_core.text.words import is_number

CACHED_WORDS = 8192


class Ssa(Measure):
    """The default measure. `vectors(word)` and `term(word)` give what it knows of a word."""

    table = SSA.name

    def __init__(
        self,
        store: Store,
        words: WordSettings | None = None,
        texts: TextSettings | None = None,
    ) -> None:
        super().__init__(store)
        self.word_settings, self.text_settings = words or WordSettings(), texts or TextSettings()
        self.vectors = lru_cache(CACHED_WORDS)(partial(vectors_of, store))
        self.term = lru_cache(CACHED_WORDS)(partial(term_of, store, self.text_settings))

    def knows(self, word: Word) -> bool:
        """An unseen word counts if it is made of known ones, and any number can match itself."""
        if word.frequency or self.vectors(word):
            return True
        return is_number(word.stem) and not self.store.has_old_rules(word)

    def compares_wording(self, a: Text, b: Text) -> bool:
        """True if the texts share a word."""
        return a.shares_wording(b)

    def are_words(self, a: Text, b: Text) -> bool:
        """A negated word is a text, unless the other is negated too."""
        return super().are_words(a, b) and self._negated(a) == self._negated(b)

    def profile(self, word: Word) -> Profile:
        """The word's concepts, with length 1."""
        vectors = self.vectors(word)
        return vectors.profile() if vectors else Profile.from_bytes(b"")

    def vector(self, word: Word) -> NDArray[np.floating]:
        """Topic and usage, so weighted that a dot product is their evidence before hubness."""
        found, weights = self.vectors(word) or self.store.zero_vectors, self.word_settings
        topic = found.topic * (found.scales[1] * math.sqrt(weights.topic))
        return np.append(topic, found.usage * (found.scales[2] * math.sqrt(weights.usage)))

    def text_profile(self, words: Sequence[Word]) -> Profile:
        """The weighted sum of the distinct words' concepts, with length 1."""
        return unit(summed_profile([*map(self.term, dict.fromkeys(words))]))

    def score_words(self, a: Word, b: Word) -> float:
        """See `words.py`."""
        x, y = self.vectors(a), self.vectors(b)
        return score_of(word_evidence(x, y, self.word_settings)) if x and y else 0.0

    def score_word_pairs(
        self, words: Sequence[Word], firsts: Indices, seconds: Indices
    ) -> NDArray[np.float64]:
        """The very scores of `score_words`, from arrays."""
        return pair_scores(self.store.vector_batch(words), firsts, seconds, self.word_settings)

    def score_texts(self, a: Text, b: Text) -> float:
        """See `texts.py`."""
        return self.score_text_pairs([(a, b)])[0]

    def score_text_pairs(self, pairs: Sequence[tuple[Text, Text]]) -> list[float]:
        """The very scores of `score_texts`, with all the texts' phrases looked up at once."""
        return [sum(text_parts(pair, self.text_settings)) for pair in self.text_pairs(pairs)]

    def text_pairs(self, pairs: Sequence[tuple[Text, Text]]) -> list[TextPair]:
        """Each step is done for all pairs before the next, which keeps it in the CPU's cache."""
        synonyms = same_concept(self.store, pairs, self.text_settings.longest_phrase)
        terms = [{word.stem: self.term(word) for word in a.words + b.words} for a, b in pairs]
        return [TextPair(self.store, *each) for each in zip(pairs, terms, synonyms, strict=True)]

    def _negated(self, text: Text) -> bool:
        return len(text.spellings) > 1 and is_negated(text, self.store)
