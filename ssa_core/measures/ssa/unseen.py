"""A word that the corpus never had backs off to the known words that it is made of."""

import math
from functools import reduce
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.vectors import total, unit
from ssa_core.store.caching import cached
from ssa_core.store.reader import Store
from ssa_core.store.values import Profile, Word
from ssa_core.store.word_vectors import WordVectors
from ssa_core.text.splits import Prefixes, best_split

RELATIVES = 3

# The length of a guess's vectors, so that it does not tie with its own root. A word that is made of
# two others, or has a prefix that no other word has, may be a name that means neither: PyTorch.
RELATIVES_LENGTH, COMPOUND_LENGTH, CHANCE_LENGTH = 0.95, 0.6, 0.1


class Guess(NamedTuple):
    """The known words that an unseen one stands on, and how far they are trusted."""

    parts: list[Word]
    length: float


class Guesser:
    """Of one model."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._prefixes = cached(self._common_prefixes, None)

    def vectors(self, word: Word) -> WordVectors | None:
        """A known word's own vectors, or else the sums of its parts' vectors, or else None."""
        if word.frequency:
            return self._store.vectors(word)
        known, shortened = self.guess(word)
        parts = [*map(self._store.vectors, known)]
        if not parts:
            return None
        topic, usage = (
            reduce(add, own) for own in zip(*(p.unit_axes() for p in parts), strict=True)
        )
        concepts = total([part.profile() for part in parts])
        return made_vectors(concepts, topic, usage, max(p.hubness for p in parts), shortened)

    def guess(self, word: Word) -> Guess:
        """From the known words with an unknown one's stem, or else those that it is made of."""
        store, code = self._store, self._store.language_of(word)
        language, entries = store.languages[code], store.entries(code)

        def words(parts: list[str]) -> list[Word]:
            return [store.word(entries.prefix + language.part_key(p, entries)) for p in parts]

        if relatives := language.relatives(word.spelling, entries):
            keys = [entries.prefix + key for key in relatives[:RELATIVES]]
            return Guess([*map(store.word, keys)], RELATIVES_LENGTH)
        split = best_split(word.spelling, lambda parts: (w.frequency for w in words(parts)))
        if len(split) != 1:
            return Guess(words(split), COMPOUND_LENGTH)
        trust = self._prefixes(code).trust(word.spelling.partition(split[0])[0])
        return Guess(words(split), CHANCE_LENGTH + trust * (RELATIVES_LENGTH - CHANCE_LENGTH))

    def _common_prefixes(self, code: str) -> Prefixes:
        store, words = self._store, self._store.context_stems
        if store.prefix(code):
            positions, articles, _ = store.signatures[code]
            commonest = positions[np.argsort(articles, kind="stable")[-len(words) :]]
            words = [word.spelling for word in store.words_at(commonest)]
        return Prefixes(words)


def made_vectors(
    concepts: Profile,
    topic: NDArray[np.floating],
    usage: NDArray[np.floating],
    hubness: float,
    length: float = 1,
) -> WordVectors:
    """Vectors that are in no table, in the form of those that are."""
    axes = topic.astype(np.float32), usage.astype(np.float32)
    scales = [length, *(length / (math.sqrt(vector.dot(vector)) or 1) for vector in axes)]
    return WordVectors(-1, hubness, unit(concepts), *axes, scales)
