"""The vectors of two texts' words, and their products."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.packed import cross_dots, unpack
from ssa_core.measures.terms import Term, summed_profile
from ssa_core.measures.vectors import dot, dots
from ssa_core.store.values import Profile

Floats = NDArray[np.floating]
Products = tuple[float, float, float]  # of each text with itself, and then with the other

_FEW_WORDS = 100


class Sides:
    def __init__(self, terms: Mapping[str, Term], split: int, seconds: Iterable[str]) -> None:
        """The first `split` of the terms are the first text's. `seconds` names the other's."""
        self._terms, places = [*terms.values()], numbered_stems(terms)
        self._split, self._seconds = split, np.array([places[stem] for stem in seconds], np.intp)
        self._axes = np.array([term.topic for term in self._terms])
        numbers = [(term.weight, term.room, term.scale, term.square) for term in self._terms]
        weights, self._rooms, scales, squares = np.array(numbers, np.float32).reshape(-1, 4).T
        self.weights = weights[:split], weights.take(self._seconds)
        self._shares = np.zeros((2, len(terms)), np.float32)  # each term's weight in each text
        self._shares[0, :split], self._shares[1][self._seconds] = self.weights
        # For sentences, the quickest way to any of the concepts' cosines is to find them all.
        self._cosines: Floats | None = None
        if 0 < len(terms) <= _FEW_WORDS:
            self._cosines = cross_dots([term.concepts for term in self._terms])
            self._cosines.ravel()[:: len(terms) + 1] = squares
            self._cosines *= scales[:, None] * scales

    def topics(self) -> Floats:
        """The weighted sum of each text's topics."""
        topics: Floats = self._shares.dot(self._axes)
        return topics

    def profiles(self) -> tuple[Profile, Profile]:
        """The weighted sum of each text's profiles."""
        seconds = [self._terms[place] for place in self._seconds.tolist()]
        return summed_profile(self._terms[: self._split]), summed_profile(seconds)

    def topic_products(self) -> Products:
        topics = self.topics()
        (first, both), (_, second) = topics.dot(topics.T).tolist()
        return first, second, both

    def profile_products(self) -> Products:
        if self._cosines is None:
            p, q = self.profiles()
            return dot(p, p), dot(q, q), dot(p, q)
        (first, both), (_, second) = self._shares.dot(self._cosines).dot(self._shares.T).tolist()
        return first, second, both

    def word_cosines(self, concepts: float) -> Floats:
        """Of each word of the first text with each of the second, less for crowded words.

        `concepts` is their share, against that of the topic.
        """
        split, seconds, axes = self._split, self._seconds, self._axes
        cosines = concepts * self._concept_cosines()
        cosines += (1 - concepts) * axes[:split].dot(axes.take(seconds, 0).T)
        cosines *= self._rooms[:split, None] * self._rooms.take(seconds)
        return cosines

    def _concept_cosines(self) -> Floats:
        if self._cosines is not None:
            return self._cosines[: self._split].take(self._seconds, 1)
        rows = [unpack([term.concepts], [term.scale]) for term in self._terms]
        return dots(rows[: self._split], [rows[place] for place in self._seconds.tolist()])


def numbered_stems(stems: Iterable[str]) -> dict[str, int]:
    return {stem: place for place, stem in enumerate(stems)}
