"""Two texts, with their words' vectors in arrays."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.reading import Text
from ssa_core.measures.ssa.names import Name
from ssa_core.measures.ssa.packed import cross_dots, unpack
from ssa_core.measures.ssa.terms import Term, summed_profile
from ssa_core.measures.vectors import dot, dots
from ssa_core.store.reader import Store
from ssa_core.store.values import Profile, Word

Floats = NDArray[np.floating]
Products = tuple[float, float, float]  # of each text with itself, and then with the other
Synonyms = list[tuple[str, str]]  # a stem of the first text, and one of the second

_FEW_WORDS = 100


class TextPair:
    """The arrays have a row for each of the t distinct stems of both texts, the first's first.

    `words` has each text's distinct words by stem, and `weights` their weights in that order.
    """

    def __init__(
        self,
        store: Store,
        texts: tuple[Text, Text],
        terms: Mapping[str, Term],
        synonyms: Synonyms,
        score_words: Callable[[Word, Word], float],
    ) -> None:
        self.store, self.texts, self.synonyms = store, texts, synonyms
        self.terms, self.score_words = terms, score_words
        a, b = texts
        self.words = first, second = {w.stem: w for w in a.words}, {w.stem: w for w in b.words}
        self.names = [[w for w in own.values() if isinstance(w, Name)] for own in self.words]
        self.vectorless = {s: t.weight for s, t in terms.items() if t.vectorless}
        self._terms, self._rows = [*terms.values()], numbered_stems(terms)
        self._split = len(first)  # The first text has the rows before this,
        self._seconds = np.array([*map(self._rows.get, second)], np.intp)  # and the second these.
        self._topics = np.array([term.topic for term in self._terms])  # t × axes
        numbers = [(term.weight, term.hub_scaling, term.scale, term.square) for term in self._terms]
        weights, self._hub_scaling, scales, squares = np.array(numbers, np.float32).reshape(-1, 4).T
        self.weights = weights[: self._split], weights.take(self._seconds)
        self._bags = np.zeros((2, len(terms)), np.float32)  # each term's weight in each text
        self._bags[0, : self._split], self._bags[1][self._seconds] = self.weights
        # t × t. For sentences, the quickest way to any of the concepts' cosines is to find all.
        self._cosines: Floats | None = None
        if 0 < len(terms) <= _FEW_WORDS:
            self._cosines = cross_dots([term.concepts for term in self._terms])
            self._cosines.ravel()[:: len(terms) + 1] = squares
            self._cosines *= scales[:, None] * scales

    def topics(self) -> Floats:
        """The weighted sum of each text's topics: 2 × axes."""
        topics: Floats = self._bags.dot(self._topics)
        return topics

    def profiles(self) -> tuple[Profile, Profile]:
        """The weighted sum of each text's profiles."""
        seconds = [self._terms[row] for row in self._seconds.tolist()]
        return summed_profile(self._terms[: self._split]), summed_profile(seconds)

    def topic_products(self) -> Products:
        """The dot products of `topics`."""
        topics = self.topics()
        (first, both), (_, second) = topics.dot(topics.T).tolist()
        return first, second, both

    def profile_products(self) -> Products:
        """The dot products of `profiles`."""
        if self._cosines is None:
            p, q = self.profiles()
            return dot(p, p), dot(q, q), dot(p, q)
        (first, both), (_, second) = self._bags.dot(self._cosines).dot(self._bags.T).tolist()
        return first, second, both

    def word_cosines(self, concepts: float) -> Floats:
        """t × t, scaled down for hubs. `concepts` is their share, against that of the topic."""
        if self._cosines is None:
            rows = [unpack([term.concepts], [term.scale]) for term in self._terms]
            cosines: Floats = concepts * dots(rows, rows)
        else:
            cosines = concepts * self._cosines
        cosines += (1 - concepts) * self._topics.dot(self._topics.T)
        cosines *= self._hub_scaling[:, None] * self._hub_scaling
        return cosines

    def across(self, cosines: Floats) -> Floats:
        """Of t × t, the first text's words × the second's."""
        return cosines[: self._split].take(self._seconds, 1)

    def within(self, cosines: Floats, stems: Sequence[str]) -> tuple[Floats, Floats]:
        """Of t × t: some stems × the first text's words, and × the second's. Their own are 0."""
        rows = [self._rows[stem] for stem in stems]
        own = cosines.take(rows, 0)
        own[range(len(rows)), rows] = 0
        return own[:, : self._split], own.take(self._seconds, 1)


def numbered_stems(stems: Iterable[str]) -> dict[str, int]:
    """Each stem's place in the order given."""
    return {stem: place for place, stem in enumerate(stems)}
