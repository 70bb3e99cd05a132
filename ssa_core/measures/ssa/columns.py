"""What a model knows of its words and concepts, as arrays. Apps ask these, and not the store."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ssa_core.linking.senses import entry_of
from ssa_core.store.names import Entry
from ssa_core.store.reader import Store
from ssa_core.store.tables import SSA
from ssa_core.store.values import Word
from ssa_core.store.word_vectors import idf_of
from ssa_core.text.words import is_number

Floats = NDArray[np.float32]
Ints = NDArray[np.integer]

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

    def commonest(self, language: str) -> Ints:
        """The ids of a language's commoner words, by their numbers of articles."""
        ids, articles, _ = self._store.signatures[language]
        return ids[articles.argsort()[::-1]]

    def idf(self, words: Sequence[Word]) -> Floats:
        """By the articles of the corpus."""
        articles = self._store.manifest.all_articles
        return np.array(idf_of(np.array([word.articles for word in words]), articles), np.float32)

    def weighted_topic(self, word: Word) -> Floats:
        """One word's topic, with its weight for its length."""
        vectors = self._store.zero_vectors if is_number(word.stem) else self._store.vectors(word)
        idf = idf_of(word.articles, self._store.manifest.all_articles)
        topic: Floats = vectors.topic * np.float32(vectors.scales[1] * vectors.focus * idf)
        return topic

    def axes(self, words: Sequence[Word], usage: float = 0) -> Floats:
        """Words × axes: topics of length 1, and then usages of the length `usage`, if any."""
        usage_axes = len(self._store.zero_vectors.usage) if usage else 0
        axes = np.zeros((len(words), self.topic_axes + usage_axes), np.float32)
        ids = self._store.word_keys.find_many([word.stem for word in words])
        places = np.flatnonzero((ids >= 0) & ~np.array([is_number(w.stem) for w in words], bool))
        for start in range(0, len(places), _WORDS_AT_ONCE):
            run = places[start : start + _WORDS_AT_ONCE]
            rows = self._store.columns(SSA).take(ids[run], concepts=0, collocates=0)
            topics, usages = rows.unit_axes()
            axes[run] = np.hstack([topics, usage * usages]) if usage else topics
        return axes


class ConceptColumns:
    """A concept is known by its id."""

    def __init__(self, store: Store) -> None:
        self._store, self.title = store, store.title

    def __len__(self) -> int:
        return self._store.manifest.counts.concepts

    def senses(self, spellings: list[str], language: str) -> Entry | None:
        """The concepts that some folded words may name."""
        return entry_of(self._store, language, spellings)
