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
from ssa_core.store.arrays import ends_of
from ssa_core.store.columns import places_in
from ssa_core.store.word_vectors import Floats, unit_rows

CUT, TEMPERATURE, RUNNER_UP = 0.12, 0.06, 0.8  # see `Scoring`
ROUNDS, SHARPNESS = 6, 0.03  # of self-training; the temperature of its guesses
SURENESS = 4  # A guess counts by its probability to this power.
MOST_LEARNT = 0.75  # the centroids' share of a score
HALF_LEARNT = 10  # the texts that give half of it
DOMINANT = 0.3, 0.5  # A label dominates as its share, less half an even one, grows between these.
MOST_TEXTS = 20_000  # that are learnt from, and words that are kept


class Centroids(msgspec.Struct, tag="names"):
    """What was learnt. Each list has an item for each label, but for `centre` and `stems`."""

    names: list[list[float]]  # the vectors of the labels' own words
    scales: list[float]  # A score is the cosine with those times this,
    offsets: list[float]  # less this,
    shares: list[float]  # and the cosines with the centroids times this.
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
        self._scales, self._centre = np.array(learnt.scales), np.array(learnt.centre)
        self._words = np.pad(np.array(learnt.words).T, ((0, 1), (0, 0)))  # The last is for no stem.
        self._known: dict[str, Floats] = {}

    @classmethod
    def fit(
        cls, model: Model, descriptions: Mapping[Label, Sequence[str]], texts: Iterable[str]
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
        """Texts × labels, twice. A text is close to a label by its name, or by what was learnt."""
        if texts and all(map(self._known.__contains__, texts)):
            known = np.array([*map(self._known.get, texts)])
            return known[:, 0], known[:, 1]
        return self._of(TextVectors.of(self._model, texts, self._model.languages[1]))

    def _of(self, vectors: TextVectors) -> tuple[Floats, Floats]:
        by_names = vectors.topics @ self._names
        learnt = unit_rows(vectors.topics - self._centre) @ self._topics
        learnt += vectors.words @ self._words[places_in(self._stems, vectors.stems)]
        scores = self._scales * by_names + self._shares * learnt - self._offsets
        return scores, np.maximum(scores, by_names) * vectors.topics.any(axis=1, keepdims=True)


def _centroids(names: Floats, topics: Floats, words: csr_array, stems: Hashes) -> Centroids:
    """With no texts, the labels' own words are all that counts.

    Each round guesses the texts' labels, and scores each by the centroids of the others. A label's
    centroid counts more as it has more texts, so a rare label keeps to its own words.
    """
    known = np.flatnonzero(topics.any(axis=1))
    topics, words = topics[known], words[known]
    cosines = topics @ names.T
    scales, offsets, dominance = _standards(cosines)
    scores = by_names = cosines * scales - offsets
    guesses = _guesses(scores)
    for _ in range(ROUNDS):
        guesses = _guesses(scores, dominance * np.log1p(guesses.sum(axis=0)))
        weights = guesses * guesses.max(axis=1, keepdims=True) ** SURENESS
        sizes = weights.sum(axis=0)
        centre = (topics.T @ weights / (sizes + HALF_LEARNT)).mean(axis=1)
        centred = unit_rows(topics - centre)
        shares = MOST_LEARNT * (sizes - weights) / (sizes - weights + HALF_LEARNT)
        learnt = _with_the_others(centred, weights) + _with_the_others(words, weights)
        scores = (1 - shares) * by_names + shares * learnt
    shares = MOST_LEARNT * sizes / (sizes + HALF_LEARNT)
    uses = np.bincount(words.indices, minlength=len(stems))
    kept = np.sort(np.argsort(-uses, kind="stable")[: min(MOST_TEXTS, np.count_nonzero(uses > 1))])
    return Centroids(
        names=_listed(names),
        scales=_listed((1 - shares) * scales),
        offsets=_listed((1 - shares) * offsets),
        shares=_listed(shares),
        centre=_listed(centre),
        topics=_listed(unit_rows(weights.T @ centred)),
        stems=stems[kept].tolist(),
        words=_listed(unit_rows((words.T @ weights).T)[:, kept]),
    )


def _standards(cosines: Floats) -> tuple[Floats, Floats, float]:
    """Each label's scale and offset, and from 0 to 1 how far one label has most of the texts.

    A vague name is a little near to every text. So each label's cosines get the same spread, and
    start from their mean with other labels' texts. That would be wrong where one label dominates.
    """
    (count, labels), others = cosines.shape, 1 - _guesses(cosines)
    largest = 1 - others.sum(axis=0).min() / max(1, count)
    dominance = float(np.interp(largest - 0.5 / labels, DOMINANT, (0, 1)))
    means = (others * cosines).sum(axis=0) / (others.sum(axis=0) + HALF_LEARNT)
    squares = ((cosines - cosines.sum(axis=0) / max(1, count)) ** 2).sum(axis=0)
    spreads = np.sqrt(squares + 3 * HALF_LEARNT * squares.mean() / max(1, count) + 1e-9)
    scales = (spreads.mean() / spreads) ** (1 - dominance)
    return scales, (1 - dominance) * means * scales, dominance


def _guesses(scores: Floats, priors: Floats | float = 0) -> Floats:
    guesses: Floats = softmax(scores / SHARPNESS + priors, axis=1) if len(scores) else scores
    return guesses


def _name_vectors(model: Model, descriptions: Mapping[Label, Sequence[str]]) -> Floats:
    """A name counts as much as one description, and n of those count as much as √n."""
    texts = [text for label, some in descriptions.items() for text in (name_of(label), *some)]
    shares = [
        own for some in descriptions.values() for own in (1, *(len(some) ** -0.5 for _ in some))
    ]
    starts = ends_of(np.array([1 + len(some) for some in descriptions.values()]))[:-1]
    topics = TextVectors.of(model, texts, model.languages[0]).topics
    vectors = unit_rows(np.add.reduceat(topics * np.array(shares)[:, None], starts))
    for label in compress(descriptions, [not vector.any() for vector in vectors]):
        raise UsageError(
            f"the model knows no word of the label {label!r}: describe it. "
            "For texts that suit no label, give a threshold"
        )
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
