"""Two names or phrases: each is taken in the senses that suit the other, and compared as a whole.

A phrase's vectors are its words', to which each of its terms adds those of one concept.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ssa_core.measures.reading import Text
from ssa_core.measures.ssa.names import Name, Sentence
from ssa_core.measures.ssa.senses import Senses
from ssa_core.measures.ssa.settings import PhraseSettings
from ssa_core.measures.vectors import dot, total, unit, unit_vector
from ssa_core.store.caching import cached
from ssa_core.store.concept_rows import Concepts
from ssa_core.store.values import Profile, Word
from ssa_core.store.word_vectors import WordVectors

Vector = NDArray[np.floating]


class TermSenses(NamedTuple):
    """A term of a phrase that has senses."""

    term: Word
    senses: Senses
    share: float  # of the phrase's weight
    is_word: bool  # Its own vectors then say most of what its sense would.
    is_link: bool  # Its title's words may stand for other senses, and are not to be trusted.


class Phrase(NamedTuple):
    """Before its senses are chosen. The vectors are its words', with length 1."""

    concepts: Profile
    topic: Vector
    terms: Sequence[TermSenses]
    expected_topic: (
        Vector  # the topic with all senses in their shares, by which the other side chooses
    )


class PhraseVectors(NamedTuple):
    """After its senses are chosen. The concepts and the topic have length 1."""

    concepts: Profile
    topic: Vector
    senses: Profile  # the chosen ones, each with its term's share


class Composer:
    """Makes the vectors of one model's phrases."""

    def __init__(self, rows: Callable[[], Concepts], settings: PhraseSettings) -> None:
        self._rows, self._settings = rows, settings
        self._topic = cached(self._smoothed_topic, 1 << 13)

    def phrase(
        self, words: Sequence[tuple[WordVectors, float]], terms: Sequence[TermSenses]
    ) -> Phrase:
        """From one or more words' vectors with their weights, and from the terms."""
        concepts = total([_scaled(own.concepts, own.scales[0] * weight) for own, weight in words])
        topic = unit_vector(np.sum([own.topic * (own.scales[1] * w) for own, w in words], axis=0))
        senses = (term.share * term.senses.shares.dot(term.senses.topics) for term in terms)
        expected_topic = unit_vector(topic + self._settings.name_topic * sum(senses, 0 * topic))
        return Phrase(unit(concepts), topic, terms, expected_topic)

    def chosen(self, phrase: Phrase, topic: Vector) -> list[int]:
        """For each term, the place of the sense that suits a topic."""
        return [int(term.senses.odds(topic, self._settings.fit).argmax()) for term in phrase.terms]

    def vectors(self, phrase: Phrase, chosen: Sequence[int], smooth: bool = True) -> PhraseVectors:
        """A concept counts for more if it is often mentioned, and if its name has capitals.

        In a text, smoothing its topic is not worth the time.
        """
        settings, literal = self._settings, self._literal(phrase, chosen)
        topic, profiles = literal * phrase.topic, [_scaled(phrase.concepts, literal)]
        senses: dict[int, float] = {}
        for (_, own, share, is_word, _), place in zip(phrase.terms, chosen, strict=True):
            concept = own.concepts[place]
            row = self._rows().vectors(concept)
            if not is_word:
                share *= own.keyphraseness / (own.keyphraseness + settings.half_keyphraseness)
            senses[concept] = senses.get(concept, 0) + share
            weight = share * row.mentions / (row.mentions + settings.half_mentions)
            weight *= (1 + settings.capitals * own.capitals.item(place)) * (
                settings.one_word if is_word else 1
            )
            topic = topic + weight * settings.name_topic * (
                self._topic(concept) if smooth else row.topic
            )
            neighbors = Profile(row.neighbors, row.neighbor_weights)
            profiles.append(_scaled(neighbors, weight * settings.name_concepts))
        listed = sorted(senses)
        return PhraseVectors(
            unit(total(profiles)),
            unit_vector(topic),
            Profile(np.array(listed, np.uint32), np.array([senses[c] for c in listed])),
        )

    def pair(self, a: Phrase, b: Phrase) -> tuple[PhraseVectors, PhraseVectors]:
        """Each in the senses that suit the other."""
        return self.vectors(a, self.chosen(a, b.expected_topic)), self.vectors(
            b, self.chosen(b, a.expected_topic)
        )

    def _literal(self, phrase: Phrase, chosen: Sequence[int]) -> float:
        """How much a phrase's words count. Those of "hot dog" say little of what it is."""
        if len(phrase.terms) != 1 or phrase.terms[0].is_word or phrase.terms[0].share < 1:
            return 1
        row = self._rows().vectors(phrase.terms[0].senses.concepts[chosen[0]])
        fit = min(1, max(0, float(row.topic.dot(phrase.topic))) / self._settings.literal)
        fit *= not phrase.terms[0].is_link
        return 1 - (1 - fit) * row.mentions / (row.mentions + self._settings.literal_mentions)

    def _smoothed_topic(self, concept: int) -> Vector:
        """A concept with few mentions borrows from the topics of its strongest neighbours."""
        rows, settings = self._rows(), self._settings
        row = rows.vectors(concept)
        best = np.argsort(-row.neighbor_weights, kind="stable")[: settings.neighbors]
        if not len(best):
            return row.topic
        theirs = np.array([rows.vectors(other).topic for other in row.neighbors[best].tolist()])
        weight = settings.neighbors_topic / (1 + row.mentions / settings.neighbors_mentions)
        return unit_vector(row.topic + weight * unit_vector(row.neighbor_weights[best] @ theirs))


def phrase_evidence(x: PhraseVectors, y: PhraseVectors, weights: PhraseSettings) -> list[float]:
    """What concepts, topic and senses each find."""
    named = math.sqrt(dot(x.senses, y.concepts)) + math.sqrt(dot(y.senses, x.concepts))
    return [
        weights.concepts * dot(x.concepts, y.concepts) ** weights.concepts_power,
        weights.topic * max(0.0, float(x.topic.dot(y.topic))),
        weights.senses * (math.sqrt(dot(x.senses, y.senses)) + weights.named * named / 2),
    ]


def share_by_form(a: Text, b: Text, settings: PhraseSettings) -> float:
    """How far two texts are phrases: the less, the longer they are. A sentence is none.

    Beside a name, a term with an article will do: "the moon".
    """
    if len(a.words) + len(b.words) >= settings.words[-1]:
        return 0
    terms = a.words + b.words
    beside_name = len(a.words) == len(b.words) == 1 and any(isinstance(t, Name) for t in terms)
    if not (beside_name or (is_bare(a) and is_bare(b))):
        return 0
    return float(np.interp(_size(a) + _size(b), settings.words, settings.shares))


def _size(text: Text) -> int:
    """Its words, with a name as one."""
    return len(text.stems) - sum(len(_stems(term)) - 1 for term in text.words)


def is_bare(text: Text) -> bool:
    """Whether no stop word stands first or last, outside a name; and no full stop ends it."""
    if not text.words or isinstance(text, Sentence):
        return False
    return all(text.stems[end] or not _stems(text.words[end])[end] for end in (0, -1))


def _stems(term: Word) -> Sequence[str]:
    return term.text.stems if isinstance(term, Name) else [term.stem]


def _scaled(profile: Profile, factor: float) -> Profile:
    return Profile(profile.concepts, profile.weights * factor)
