"""What the default measure needs of each word of a text, worked out once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.meanings import CACHED_WORDS, Meanings
from ssa_core.measures.packed import Packed, pack, unpack
from ssa_core.measures.vectors import total
from ssa_core.store.reader import Store
from ssa_core.store.values import Profile, Word

RARE_SHARE = 0.015  # Words in fewer of the articles than this all weigh about the same.
NEUTRAL_CROWDING = 0.39  # A word with this crowding keeps its cosines as they are.


@dataclass(frozen=True)
class TextSettings:
    concepts: float = 0.6  # against topic, in the cosine of two words or of two whole texts
    match_power: float = 0.8
    crowding_power: float = 1.0
    idf_power: float = 1.0
    number: float = 1.5  # A number tells more than its idf says, and matches only itself.
    doubt: float = 1.0  # unmatched weight that each text starts with: few words prove little
    wording: float = 0.45  # the most that the very same words count for,
    wording_words: float = 26  # and the length by which their share grows
    least_whole: float = 0.1  # the share of comparing texts whole,
    whole_words: tuple[float, float] = (10, 40)  # and the lengths between which it grows to all
    longest_phrase: int = 4
    conflict: float = 0.08  # what is lost if one text alone is negated, and again if numbers clash


class Term(NamedTuple):
    opaque: bool  # a number or an unknown word, whose vectors are 0
    weight: float
    room: float  # above 1 for a word with few close neighbours
    concepts: Packed
    scale: float  # of the concepts' weights,
    square: float  # and of their length, before that scale
    topic: NDArray[np.float32]


def summed_profile(terms: Sequence[Term]) -> Profile:
    """The weighted sum of the terms' concepts."""
    return total([unpack([t.concepts for t in terms], [t.scale * t.weight for t in terms])])


class Terms:
    def __init__(self, store: Store, meanings: Meanings, settings: TextSettings) -> None:
        self.store, self.settings, self._meanings = store, settings, meanings
        self.of = lru_cache(CACHED_WORDS)(self._find)

    def _find(self, word: Word) -> Term:
        settings, number = self.settings, word.stem[0].isdigit()
        share = word.articles / self.store.manifest.counts.articles
        weight = math.log(1 + 1 / (share + RARE_SHARE)) ** settings.idf_power
        found = None if number else self._meanings.find(word)
        meaning = found or self.store.no_meaning
        concepts = meaning.concepts
        return Term(
            found is None,
            weight * settings.number if number else weight,
            (NEUTRAL_CROWDING / meaning.crowding) ** settings.crowding_power,
            pack(concepts),
            meaning.scales[0],
            float(concepts.weights.dot(concepts.weights)),
            meaning.topic * meaning.scales[1],
        )
