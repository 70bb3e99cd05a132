"""`embed` for a model of format 1 or 2, which must go on giving the vectors that users have stored.

A row has the terms' topics and usages, and a count sketch of their concepts and their words. None
of the numbers here may change.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.analysis.tokens import Tokens
from ssa_core.linking.senses import lower_share, with_first
from ssa_core.measures.ssa.embedding import DIMENSIONS, TOPIC_AXES, sketched
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.name_views import Name, views_of
from ssa_core.measures.ssa.names import Named
from ssa_core.measures.ssa.settings import Settings
from ssa_core.measures.vectors import total, unit, unit_vector
from ssa_core.store.caching import cached
from ssa_core.store.dbm import fingerprint
from ssa_core.store.names import Route
from ssa_core.store.reader import Store
from ssa_core.store.values import NO_PROFILE, Profile, Word
from ssa_core.store.word_vectors import Floats, idf_of
from ssa_core.text.phrases import phrase_hash
from ssa_core.text.words import is_number

USAGE_AXES = 200
TOPIC, USAGE, CONCEPTS, WORDS = 0.45, 0.1, 0.35, 0.1  # shares of a known word's squared length
COPIES = 4


class _Vectors(NamedTuple):
    topic: Floats
    usage: Floats
    concepts: Profile

    def times(self, factor: float) -> "_Vectors":
        concepts = Profile(self.concepts.concepts, self.concepts.weights * factor)
        return _Vectors(self.topic * factor, self.usage * factor, concepts)


class Format2Embedder:
    """Of one model."""

    def __init__(self, store: Store) -> None:
        self._store, self._articles = store, store.manifest.all_articles
        self._measure = Ssa(store, Settings(keyphraseness=0.04, links=10))
        self._vectors, self._weight = cached(self._made, 1 << 13), cached(self._weighed, 1 << 13)

    def embeddings(self, texts: Sequence[str], code: str) -> NDArray[np.float32]:
        """Texts × `DIMENSIONS`."""
        measure = self._measure
        reading = measure.finders[code].found(texts, any_whole=True)
        reading = reading._replace(names=[_unqualified(reading.tokens, n) for n in reading.names])
        views = views_of(reading, measure.readers[code], measure.titles, self._store)
        rows = np.zeros((len(texts), DIMENSIONS), np.float32)
        for row, view in zip(rows, views, strict=True):
            self._fill(row, [*{word.stem: word for word in view.words}.values()])
        return rows

    def _fill(self, row: NDArray[np.float32], terms: list[Word]) -> None:
        topic, usage, sketch = np.split(row, [TOPIC_AXES, TOPIC_AXES + USAGE_AXES])
        keys, weights, profiles = list[int](), list[float](), [NO_PROFILE]
        for term in terms:
            weight, found = self._weight(term), not is_number(term.stem) and self._vectors(term)
            if found:
                topic[: len(found.topic)] += weight * math.sqrt(TOPIC) * found.topic
                usage[: len(found.usage)] += weight * math.sqrt(USAGE) * found.usage
                profiles.append(found.times(weight * math.sqrt(CONCEPTS)).concepts)
            words = (term.text.words if isinstance(term, Name) else []) or [term]
            share = (WORDS if found and found.topic.any() else 1) / COPIES / len(words)
            keys += [fingerprint(word.stem.encode(), n) for word in words for n in range(COPIES)]
            weights += [weight * math.sqrt(share)] * (len(keys) - len(weights))
        concepts, strengths = total(profiles)
        axes, signs = sketched(np.append(np.array(keys, np.uint64), concepts), len(sketch))
        sketch += np.bincount(axes, signs * np.append(weights, strengths), len(sketch))
        row /= np.linalg.norm(row) or 1

    def _weighed(self, word: Word) -> float:
        if isinstance(word, Name):
            return math.pow(
                sum(self._weight(w) ** 1.6 for w in word.text.words or [Word("")]), 1 / 1.6
            )
        store, code = self._store, self._store.language_of(word)
        key = word.stem.removeprefix(store.prefix(code))
        spellings = [key] if key.isalpha() else store.languages[code].split(word.spelling)
        entry = not is_number(word.stem) and store.names[code].get(phrase_hash(spellings))
        keyphraseness = entry.keyphraseness if entry else 0 if store.names[code] else 0.0025
        linked = (keyphraseness + 0.0001) / 0.0025
        burstiness = (word.frequency + 2) / (word.articles + 1) / 2.2
        return float(idf_of(word.articles, self._articles) * burstiness**0.15 * linked**0.12)

    def _made(self, word: Word) -> _Vectors | None:
        if isinstance(word, Name):
            return self._of_name(word)
        if word.frequency:
            stored = self._store.vectors(word)
            return _Vectors(*stored.unit_axes(), stored.profile())
        parts, length = self._measure.gatherer.guesser.guess(word)
        return (
            self._summed([*filter(None, map(self._vectors, parts))]).times(length)
            if parts
            else None
        )

    def _of_name(self, name: Name) -> _Vectors:
        """Its words' vectors, which fade if they are unlike its concept's, and that concept's."""
        known = [(found, word) for word in name.text.words if (found := self._vectors(word))]
        words = self._summed([found.times(self._in_a_name(word)) for found, word in known])
        keyphraseness, (concept, *_), (links, *_), (lower, *_), (routes, *_) = name.entry
        row = self._store.concepts.vectors(concept)
        fit = 0 if name.is_link else np.clip(row.topic.dot(words.topic) / 0.8, 0, 1)
        words = words.times(1 - (1 - fit) * row.mentions / (row.mentions + 5))
        weight = keyphraseness / (keyphraseness + 0.005) * row.mentions / (row.mentions + 1.5)
        weight *= 1.5 - 0.5 * lower_share(links, lower, routes)
        neighbors = Profile(row.neighbors, row.neighbor_weights * (1.5 * weight))
        return _Vectors(
            unit_vector(words.topic + 1.2 * weight * row.topic),
            self._summed([found for found, _ in known]).usage,
            unit(total([words.concepts, neighbors])),
        )

    def _in_a_name(self, word: Word) -> float:
        repeated = math.log1p(word.frequency / word.articles) if word.frequency else 0.7
        return float(
            idf_of(word.articles, self._articles) * repeated * (1.5 if is_number(word.stem) else 1)
        )

    def _summed(self, parts: Sequence[_Vectors]) -> _Vectors:
        """With lengths of 1."""
        zeros = self._store.zero_vectors
        topics, usages, profiles = zip((zeros.topic, zeros.usage, NO_PROFILE), *parts, strict=True)
        axes = (unit_vector(np.sum(own, axis=0)) for own in (topics, usages))
        return _Vectors(next(axes), next(axes), unit(total(profiles)))


def _unqualified(tokens: Tokens, named: Named) -> Named:
    """A whole text in lower case is the sense with that very title, and not a song of that name."""
    start, stop, entry, _ = named
    first, last = tokens.text_ends[tokens.texts[start] :][:2]
    is_whole = stop == last and tokens.content_before[first] == tokens.content_before[start]
    if is_whole and entry.routes[0] & Route.SHORTENED and not tokens.capitals[start:stop].any():
        for concept, routes in zip(entry.concepts, entry.routes, strict=True):
            if routes & (Route.TITLE | Route.REDIRECT):
                return named._replace(entry=with_first(entry, concept))
    return named
