"""The default measure behind the interface of all measures."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.base import Measure
from ssa_core.measures.reading import Reader, Text, checked_text
from ssa_core.measures.ssa.columns import ConceptColumns
from ssa_core.measures.ssa.comparison import Comparison, Gatherer
from ssa_core.measures.ssa.name_views import views_of
from ssa_core.measures.ssa.names import NameFinder, warn_of_titles
from ssa_core.measures.ssa.products import Crossed, Paired, Products
from ssa_core.measures.ssa.scale import Scale
from ssa_core.measures.ssa.settings import Settings
from ssa_core.measures.ssa.sums import bags_with_weights
from ssa_core.measures.ssa.term_vectors import MOST_CONCEPTS, TermVectors, scaled, summed, weighted
from ssa_core.measures.ssa.terms import Terms
from ssa_core.measures.ssa.word_pairs import LoneWord, raw_score
from ssa_core.store.caching import cached
from ssa_core.store.reader import Store
from ssa_core.store.rows import batched, taken
from ssa_core.store.tables import SSA
from ssa_core.store.values import Profile, Word
from ssa_core.text.tokens import MAX_WORD_LENGTH
from ssa_core.text.words import is_number

PRECISION = 1e10  # Rounded so, a pair has the very same score alone and in any batch of pairs.
CACHED_WORDS = 8192
_TEXTS_AT_ONCE = 64


class Ssa(Measure):
    """The default measure."""

    table = SSA.name

    def __init__(self, store: Store, settings: Settings | None = None) -> None:
        super().__init__(store)
        self.settings = settings or Settings()
        self.scale = Scale(store.manifest.random_scores)
        self.readers = {code: Reader(store, code) for code in store.languages}
        self.finders = {
            code: NameFinder(store, reader.analyzer, self.settings)
            for code, reader in self.readers.items()
        }
        self.titles = self.readers[store.manifest.language.code]
        self.gatherer = Gatherer(store, self.titles.analyzer, self.settings)
        self.concept_columns = ConceptColumns(store)
        self.lone_word = cached(self._lone_word, CACHED_WORDS)
        self._word_at = cached(self._stored_word, CACHED_WORDS)

    def compare(
        self, sides: Sequence[Terms], products: Products, is_one_language: bool = True
    ) -> Comparison:
        """Of two batches."""
        return Comparison(self.gatherer, sides, products, self.settings, is_one_language)

    def scaled(self, found: Comparison) -> NDArray[np.float64]:
        """A comparison's scores."""
        scores = found.raw_scores ** self.scale.powers(found.lengths)
        return np.asarray(np.rint(scores * PRECISION) / PRECISION)

    def terms_of(self, texts: Sequence[str], code: str) -> Terms:
        """Of a batch in one language. It warns of wiki links that name no concept."""
        reading = self.finders[code].read(texts)
        warn_of_titles(reading.unknown_titles)
        return Terms.of(reading)

    def read_many(self, texts: Sequence[str], reader: Reader) -> list[Text]:
        """A name is one term."""
        reading = self.finders[reader.code].read([*map(checked_text, texts)])
        views = views_of(reading, reader, self.titles, self.store)
        return [view._replace(typed=text) for view, text in zip(views, texts, strict=True)]

    def knows(self, word: Word) -> bool:
        """An unseen word counts if it is made of known ones, and any number can match itself."""
        return bool(
            word.frequency or is_number(word.stem) or self.gatherer.guesser.guess(word).parts
        )

    def term_vectors(self, words: Sequence[Word]) -> TermVectors:
        """A row for each word or name."""
        _, vectors, (bags,) = self.gatherer.gather([self._alone(words)], MOST_CONCEPTS)
        return taken(vectors, bags.columns)

    def profile(self, word: Word) -> Profile:
        """The term's concepts, with length 1."""
        is_stored = self.store.word_keys.find(word.stem) is not None
        return self.store.vectors(word).profile() if is_stored else self.text_profile([word])

    def text_profile(self, words: Sequence[Word]) -> Profile:
        """The weighted sum of the terms' concepts, with length 1."""
        return self.text_profiles([words])[0]

    def text_profiles(self, texts: Sequence[Sequence[Word]]) -> list[Profile]:
        """Of many at once."""
        profiles: list[Profile] = []
        for some in batched(texts, _TEXTS_AT_ONCE):
            _, vectors, (bags,) = self.gatherer.gather(
                [Terms.of_words(some, self.store)], MOST_CONCEPTS
            )
            rows = summed(
                weighted(bags_with_weights(bags, vectors, self.settings), vectors.scales[:, 2]),
                vectors.concepts,
            )
            rows = scaled(rows.where(rows.weights > 0), rows.inverse_lengths())
            cells = (
                np.split(own, rows.ends[1:-1])
                for own in (rows.columns.astype(np.uint32), rows.weights)
            )
            profiles += map(Profile, *cells)
        return profiles

    def vector(self, word: Word) -> NDArray[np.floating]:
        """Topic and usage, so weighted that a dot product is their evidence before hubness."""
        topic, usage = self.store.vectors(word).unit_axes()
        return np.append(
            topic * math.sqrt(self.settings.topic), usage * math.sqrt(self.settings.usage)
        )

    def word_score(self, x: LoneWord, y: LoneWord) -> float:
        """Of two different known words."""
        score = math.pow(raw_score(x, y, self.settings), self.scale.word_power)
        return round(score * PRECISION) / PRECISION

    def score_words(self, a: Word, b: Word) -> float:
        """Of any two terms."""
        return float(self.word_matrix([a], [b]).item())

    def word_matrix(self, rows: Sequence[Word], columns: Sequence[Word]) -> NDArray[np.float64]:
        """Each term against each."""
        return self.scaled(self.compare([self._alone(rows), self._alone(columns)], Crossed()))

    def score_texts(self, a: Text, b: Text) -> float:
        """Of texts that `read` gave."""
        return self.score_text_pairs([(a, b)])[0]

    def score_text_pairs(self, pairs: Sequence[tuple[Text, Text]]) -> list[float]:
        """Each side's language is that of its text."""
        scores = np.zeros(len(pairs))
        for first, second in {(a.language, b.language) for a, b in pairs}:
            places = [
                n for n, (a, b) in enumerate(pairs) if (a.language, b.language) == (first, second)
            ]
            for some in batched(places, _TEXTS_AT_ONCE):
                sides = [
                    self.terms_of([str(pairs[n][side]) for n in some], code)
                    for side, code in enumerate((first, second))
                ]
                comparison = self.compare(sides, Paired(), first == second)
                scores[[*some]] = self.scaled(comparison) * comparison.is_scored
        return [*scores.tolist()]

    def raw_scores(self, rows: Sequence[str], columns: Sequence[str]) -> NDArray[np.floating]:
        """Each against each, before the scale. Pairs that cannot be scored are left out."""
        finder = self.finders[self.titles.code]
        found = self.compare([Terms.of(finder.read(texts)) for texts in (rows, columns)], Crossed())
        return np.extract(found.is_scored, found.raw_scores)

    def _alone(self, words: Sequence[Word]) -> Terms:
        return Terms.of_words([[word] for word in words], self.store)

    def _lone_word(self, text: str, code: str) -> LoneWord | None:
        """That of a text that is one known word."""
        found = len(text) <= MAX_WORD_LENGTH and self.readers[code].analyzer.lone_word(text)
        return (
            self._word_at(found[1])
            if found and isinstance(found[1], int) and found[1] >= 0
            else None
        )

    def _stored_word(self, id: int) -> LoneWord:
        return LoneWord.of(self.store, id, self.settings)
