"""What a model knows of its words and concepts, as arrays. Apps ask these, and not the store."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ssa_core.linking.senses import entry_of
from ssa_core.store.concept_rows import ConceptVectors
from ssa_core.store.names import Entry
from ssa_core.store.reader import Store
from ssa_core.store.tables import SSA
from ssa_core.store.values import Profile, SparseRows, Word
from ssa_core.store.word_vectors import idf_of
from ssa_core.text.words import is_number

Floats = NDArray[np.float32]
Ints = NDArray[np.integer]

HALF_ATTESTED = 50  # mentions
ONE_OFF = 5  # A concept with fewer mentions is named only if there is no other.

_WEIGHED = 300  # A text has thousands of concepts. The weaker ones could not lead anyway.
_WORDS_AT_ONCE = 4096


class WordColumns:
    """Each method gives a row for each word. A number or an unknown word has no vectors."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.language_of, self.at = store.language_of, store.words_at

    @property
    def topic_axes(self) -> int:
        """How many axes a topic has."""
        return len(self._store.zero_vectors.topic)

    def ids(self, words: Sequence[Word]) -> Ints:
        """Each word's id, or -1."""
        return self._store.word_keys.find_many([word.stem for word in words])

    def commonest(self, language: str) -> Ints:
        """The ids of a language's commoner words, by their numbers of articles."""
        ids, articles, _ = self._store.signatures[language]
        return ids[articles.argsort()[::-1]]

    def idf(self, words: Sequence[Word]) -> Floats:
        """By the articles of the corpus."""
        articles = self._store.manifest.all_articles
        return np.array(idf_of(np.array([word.articles for word in words]), articles), np.float32)

    def axes(self, words: Sequence[Word], usage: float = 0) -> Floats:
        """Words × axes: topics of length 1, and then usages of the length `usage`, if any."""
        usage_axes = len(self._store.zero_vectors.usage) if usage else 0
        axes = np.zeros((len(words), self.topic_axes + usage_axes), np.float32)
        places, ids = self._with_vectors(words)
        for start in range(0, len(ids), _WORDS_AT_ONCE):
            run = slice(start, start + _WORDS_AT_ONCE)
            topics, usages = (
                self._store.columns(SSA).take(ids[run], concepts=0, collocates=0).unit_axes()
            )
            axes[places[run]] = np.hstack([topics, usage * usages]) if usage else topics
        return axes

    def profiles(self, words: Sequence[Word]) -> SparseRows:
        """Words × concepts, with rows of length 1."""
        places, ids = self._with_vectors(words)
        rows, sizes = self._store.columns(SSA).take(ids), np.zeros(len(words) + 1, np.int64)
        sizes[places + 1] = np.diff(rows.concepts.ends)
        weights = rows.concepts.weights * rows.concepts.spread(rows.scales[:, 0])
        return SparseRows(sizes.cumsum(), rows.concepts.columns.astype(np.int32), weights)

    def _with_vectors(self, words: Sequence[Word]) -> tuple[Ints, Ints]:
        """The places and the ids of the words that have some."""
        ids = self.ids(words)
        places = np.flatnonzero((ids >= 0) & ~np.array([is_number(w.stem) for w in words], bool))
        return places, ids[places]


class ConceptColumns:
    """A concept is known by its id."""

    def __init__(self, store: Store) -> None:
        self._store, self.title = store, store.title

    def __len__(self) -> int:
        return self._store.manifest.counts.concepts

    def vectors(self, concept: int) -> ConceptVectors:
        """Its mentions, topic, words and neighbours."""
        return self._store.concepts.vectors(concept)

    def senses(self, spellings: list[str], language: str) -> Entry | None:
        """The concepts that some folded words may name."""
        return entry_of(self._store, language, spellings)

    def best_titles(self, profile: Profile, top: int) -> list[str]:
        """Of the strongest concepts that are well attested."""
        order = np.argsort(-profile.weights, kind="stable")[: max(_WEIGHED, top)]
        order = order[profile.weights[order] > 0]
        mentions = self._store.concepts.mentions(profile.concepts[order])
        worth = profile.weights[order] * (mentions / (mentions + HALF_ATTESTED)) ** 2
        best = np.argsort(-worth, kind="stable")
        best = best[mentions[best] >= min(ONE_OFF, mentions.max(initial=0))]
        return [*map(self.title, profile.concepts[order[np.sort(best[:top])]].tolist())]
