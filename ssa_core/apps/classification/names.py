"""Labels that are known by their names or descriptions: nearest centroids, with self-training."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import Any

import msgspec
import numpy as np
import xxhash
from scipy.sparse import csr_array
from scipy.special import softmax

from ssa_core.analysis.tokens import Hashes
from ssa_core.apps.classification.choices import Label
from ssa_core.apps.words import TextVectors
from ssa_core.errors import UsageError
from ssa_core.model import Model
from ssa_core.store.columns import places_in
from ssa_core.store.word_vectors import Floats, unit_rows

CUT, TEMPERATURE, RUNNER_UP = 0.15, 0.06, 0.8  # see `Scoring`
ROUNDS, SHARPNESS = 3, 0.03  # of self-training; the temperature of its guesses
SURENESS = 4  # A guess counts by its probability to this power.
MOST_LEARNT, HALF_LEARNT = 0.6, 5  # the centroids' share of a score; the texts that give half of it
MOST_TEXTS, MOST_WORDS = 20_000, 20_000  # that are learnt from


class Centroids(msgspec.Struct, tag="names"):
    """What was learnt. Each list has an item for each label, but for `centre` and `stems`."""

    names: list[list[float]]  # the vectors of the labels' own words
    shares: list[float]  # of the centroids in each label's score
    offsets: list[float]
    centre: list[float]
    topics: list[list[float]]
    stems: list[int]  # their hashes, rising
    words: list[list[float]]  # a weight for each stem


class ByNames:
    """Scores texts by `Centroids`."""

    cut, temperature, runner_up = CUT, TEMPERATURE, RUNNER_UP

    def __init__(self, model: Model, learnt: Centroids) -> None:
        self._model, self.learnt = model, learnt
        self._stems = np.array(learnt.stems, np.uint64)
        self._names, self._topics = np.array(learnt.names).T, np.array(learnt.topics).T
        self._shares, self._offsets = np.array(learnt.shares), np.array(learnt.offsets)
        self._centre = np.array(learnt.centre)
        self._words = np.pad(np.array(learnt.words).T, ((0, 1), (0, 0)))  # The last is for no stem.
        self._known: dict[str, Floats] = {}

    @classmethod
    def fit(
        cls, model: Model, descriptions: Mapping[Label, str], texts: Iterable[str]
    ) -> "ByNames":
        """A hash chooses the texts and their order. Their scores are kept, to save a reading."""
        names = _name_vectors(model, descriptions)
        chosen = sorted(
            {*texts}, key=lambda t: xxhash.xxh3_64_intdigest(t.encode(errors="replace"))
        )
        vectors = TextVectors.of(model, chosen[:MOST_TEXTS], model.languages[1])
        fitted = cls(model, _centroids(names, *vectors))
        fitted._known = dict(zip(chosen, np.stack(fitted._of(vectors), axis=1), strict=False))
        return fitted

    def scores(self, texts: Sequence[str]) -> tuple[Floats, Floats]:
        """Texts × labels, twice: with what was learnt, and by the labels' own words alone."""
        if texts and all(map(self._known.__contains__, texts)):
            known = np.array([*map(self._known.get, texts)])
            return known[:, 0], known[:, 1]
        return self._of(TextVectors.of(self._model, texts, self._model.languages[1]))

    def _of(self, vectors: TextVectors) -> tuple[Floats, Floats]:
        by_names = vectors.topics @ self._names
        learnt = unit_rows(vectors.topics - self._centre) @ self._topics
        learnt += vectors.words @ self._words[places_in(self._stems, vectors.stems)]
        return (1 - self._shares) * by_names + self._shares * learnt - self._offsets, by_names


def _centroids(names: Floats, topics: Floats, words: csr_array, stems: Hashes) -> Centroids:
    """With no texts, the labels' own words are all that counts.

    Each round guesses the texts' labels, and scores each by the centroids of the others. A label's
    centroid counts more as it has more texts, so a rare label keeps to its own words.
    """
    known = np.flatnonzero(topics.any(axis=1))
    topics, words = topics[known], words[known]
    scores = by_names = topics @ names.T
    guesses = softmax(scores / SHARPNESS, axis=1) if len(known) else scores
    for _ in range(ROUNDS + 1):
        if len(known):  # A label that few texts have is unlikely for the next.
            guesses = softmax(scores / SHARPNESS + np.log1p(guesses.sum(axis=0)), axis=1)
        weights = guesses * guesses.max(axis=1, keepdims=True) ** SURENESS
        sizes = weights.sum(axis=0)
        centre = (topics.T @ weights / (sizes + HALF_LEARNT)).mean(axis=1)
        centred = unit_rows(topics - centre)
        shares = MOST_LEARNT * (sizes - weights) / (sizes - weights + HALF_LEARNT)
        learnt = _with_the_others(centred, weights) + _with_the_others(words, weights)
        scores = (1 - shares) * by_names + shares * learnt
        # A broad label is near every text, so half of its mean with the others' texts is taken off.
        others = 1 - guesses
        offsets = (others * scores).sum(axis=0) / (others.sum(axis=0) + 2 * HALF_LEARNT) / 2
        scores -= offsets
    uses = np.bincount(words.indices, minlength=len(stems))
    kept = np.sort(np.argsort(-uses, kind="stable")[: min(MOST_WORDS, np.count_nonzero(uses > 1))])
    return Centroids(
        names=_listed(names),
        shares=_listed(MOST_LEARNT * sizes / (sizes + HALF_LEARNT)),
        offsets=_listed(offsets),
        centre=_listed(centre),
        topics=_listed(unit_rows(weights.T @ centred)),
        stems=stems[kept].tolist(),
        words=_listed(unit_rows((words.T @ weights).T)[:, kept]),
    )


def _name_vectors(model: Model, descriptions: Mapping[Label, str]) -> Floats:
    """A name counts as much as its description."""
    texts = [*map(name_of, descriptions), *descriptions.values()]
    names, described = np.split(TextVectors.of(model, texts, model.languages[0]).topics, 2)
    vectors = unit_rows(names + described)
    for label in compress(descriptions, [not vector.any() for vector in vectors]):
        raise UsageError(f"the model knows no word of the label {label!r}: describe it")
    return vectors


def name_of(label: Label) -> str:
    """Its words. A number or a truth value has none."""
    is_word = isinstance(label, str) and label.lower() not in ("true", "false")
    return str(label).replace("_", " ") if is_word and any(map(str.isalpha, str(label))) else ""


def _with_the_others(rows: Floats | csr_array, weights: Floats) -> Floats:
    """Each row's cosine with each label's weighted sum of the other rows."""
    sums = rows.T @ weights
    products = rows @ sums
    squares = (sums**2).sum(axis=0) - 2 * weights * products + weights**2
    cosines: Floats = (products - weights) / np.sqrt(squares.clip(min=1e-4))
    return cosines


def _listed(numbers: Floats) -> list[Any]:
    rounded: list[Any] = numbers.astype(float).round(5).tolist()
    return rounded
