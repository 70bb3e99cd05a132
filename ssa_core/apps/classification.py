"""Sorts texts under labels that are known only by their names, descriptions or a few examples."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import softmax

from ssa_core.apps.bags import Bags, Floats
from ssa_core.errors import UsageError
from ssa_core.measures.vectors import products
from ssa_core.model import Model
from ssa_core.store.values import Profile
from ssa_core.store.word_vectors import unit_rows
from ssa_core.text.containers import texts_in

Labels = Iterable[str] | Mapping[str, str | Iterable[str]]

FEWEST_TO_LEARN = 8  # texts for each label
ROUNDS, TEMPERATURE = 3, 0.1
CONCEPTS_WEIGHT, WORDS_WEIGHT = 0.3, 0.2  # beside 1 for topics
LABELS_WEIGHT, LABELS_DECAY = 0.55, 0.6  # of a label's own words beside its texts, and by round
LEAST_CLOSENESS = 0.1  # of a learnt label, against that of the closest
NEIGHBORS, NEIGHBORS_AMONG = 10, 2000
BASELINE = 0.3  # So low a quantile of a label's scores is of other texts, even if half are its own.
PRIOR_WEIGHTS = -0.2, 0.2  # of a label's size: where none dominates, and where one does
DOMINANT = (
    0.35,
    0.5,
)  # One label dominates as its share, less half an even one, grows between these.
FIT_AT_HALF = 0.12  # the closeness to a label's own words that gives a fit of one half
SURE_TEMPERATURE = 0.6


@dataclass(frozen=True)
class Choice:
    """A text's label, or None for none of these.

    `score` is how sure it is among the labels, and `fit` how close the text is to the label itself.
    Both are from 0 to 1.
    """

    label: str | None
    score: float
    fit: float
    _concepts: Callable[[], list[str]] = field(repr=False, compare=False, default=list)

    @cached_property
    def concepts(self) -> list[str]:
        """The titles of the concepts that the text shares with its label, strongest first."""
        return self._concepts()

    def __reduce__(self) -> tuple[object, ...]:
        return Choice, (self.label, self.score, self.fit, partial(list, self.concepts))


def classify(
    model: Model, texts: Iterable[str] | str, labels: Labels, *, threshold: float = 0
) -> list[Choice]:
    """A choice for each text. Given many, it learns from them, so each depends on the rest.

    `labels` are names, or a dict from names to a description or to examples. A text whose `fit` is
    under `threshold`, or that has no known word, gets None. In a bridge, labels are in its first
    language, and texts in its second.
    """
    if not 0 <= threshold <= 1:
        raise UsageError(f"threshold must be from 0 to 1, not {threshold}")
    names, topics, profiles = _label_vectors(model, labels)
    given = [texts] if isinstance(texts, str) else texts_in(texts, "texts")
    bags = Bags(model, given, model.languages[1])
    own = bags.topics()
    by_topic = own @ topics.T
    by_concepts = bags.weights @ np.sqrt((bags.concepts @ profiles.T).toarray())
    known = np.flatnonzero(own.any(axis=1) | by_concepts.any(axis=1))
    # A text's weights have length 1, so their sum grows with its length. Closeness must not.
    by_concepts /= bags.weights.sum(axis=1).clip(min=1)[:, None] ** 0.5
    closeness = (by_topic + by_concepts) / 2
    closeness = closeness.clip(min=0)
    fits, odds = closeness / (closeness + FIT_AT_HALF), closeness / 0.05
    if len(names) > 1 and len(known) >= FEWEST_TO_LEARN * len(names):
        start = _scaled(_scaled(by_topic[known]) + CONCEPTS_WEIGHT * _scaled(by_concepts[known]))
        odds[known] = _learnt(start, own[known], bags.tf_idf()[known])
        odds[closeness < LEAST_CLOSENESS * closeness.max(axis=1, keepdims=True)] = -np.inf
    best, sure = odds.argmax(axis=1), softmax(odds / SURE_TEMPERATURE, axis=1).max(axis=1)

    choices = [Choice(None, 0, 0)] * len(own)
    for n, label in zip(known.tolist(), best[known].tolist(), strict=True):
        fit, shared = fits.item(n, label), partial(_shared, bags, profiles, n, label)
        is_kept = fit >= threshold and fit > 1e-3
        choices[n] = (
            Choice(names[label], sure.item(n), fit, shared) if is_kept else Choice(None, 0, fit)
        )
    return choices


def _label_vectors(model: Model, labels: Labels) -> tuple[list[str], Floats, csr_array]:
    """The names; labels × axes; and labels × concepts. A name counts as much as a description."""
    if not isinstance(labels, Mapping):
        labels = dict.fromkeys(texts_in(labels, "labels"), ())
    if not labels:
        raise UsageError("give at least one label")
    texts: list[str] = []
    owners, shares = list[int](), list[float]()
    for number, (name, about) in enumerate(labels.items()):
        examples = [about] if isinstance(about, str) else [*texts_in(about, "a label's examples")]
        texts += name.replace("_", " "), *examples
        owners += [number] * (1 + len(examples))
        shares += 1, *(len(examples) ** -0.5 for _ in examples)
    bags = Bags(model, texts, model.languages[0])
    mixing = csr_array((np.array(shares, np.float32), (owners, range(len(texts)))))
    topics = unit_rows(mixing @ bags.topics())
    for name in compress(labels, [not topic.any() for topic in topics]):
        raise UsageError(f"the model knows no word of the label {name!r}: describe it")
    profiles = _unit_sparse(mixing @ _unit_sparse(bags.weights @ bags.concepts))
    return [*labels], topics, profiles


def _unit_sparse(rows: csr_array) -> csr_array:
    return csr_array(rows / np.sqrt(rows.power(2).sum(axis=1)).clip(min=1e-9)[:, None])


def _learnt(start: Floats, topics: Floats, words: csr_array) -> Floats:
    """Texts × labels. Each round takes the texts' present labels as examples for the others.

    A broad label is close to every text, so scores count from a baseline, and a label must not
    grow by its size. Where one label dominates, neither holds, and only neighbours are heeded.
    """
    centred = unit_rows(topics - topics.mean(axis=0))
    variances, axes = np.linalg.eigh(centred.T @ centred)
    whitened = unit_rows(centred @ (axes * (variances + variances.mean() + 1e-9) ** -0.25))
    among = np.arange(0, len(start), -(-len(start) // NEIGHBORS_AMONG))
    near = _neighbors(centred, words, among)
    largest = _shares(start + 1.5 * start[near].mean(axis=1)).mean(axis=0).max()
    dominance = float(np.interp(largest - 0.5 / start.shape[1], DOMINANT, (0, 1)))

    def from_baseline(scores: Floats) -> Floats:
        return _scaled(scores - (1 - dominance) * np.quantile(scores, BASELINE, axis=0))

    start, smoothing = from_baseline(start), 0.5 + 1.5 * dominance
    start = (start + smoothing * start[near].mean(axis=1)) / (1 + smoothing)
    scores: Floats = start
    for done in range(ROUNDS):
        shares = _shares(scores)
        by_words = _by_centroids(_telling(words, shares), shares)
        found = from_baseline(_by_centroids(whitened, shares) + WORDS_WEIGHT * by_words)
        own = LABELS_WEIGHT * LABELS_DECAY ** (done * (1 - dominance)) * start
        prior = np.interp(dominance, (0, 1), PRIOR_WEIGHTS) * np.log1p(shares.sum(axis=0))
        scores = ((1 - dominance) * found + own + prior).astype(np.float32)
    return scores


def _telling(words: csr_array, shares: Floats) -> csr_array:
    """Rows of length 1, with each word weighed by how much it keeps to one label."""
    rates = words.sqrt().T @ shares
    rates /= rates.sum(axis=0) + 1e-6
    purity = (rates**2).sum(axis=1) / (rates.sum(axis=1) ** 2 + 1e-18)
    weighed = csr_array(words * (purity * (np.bincount(words.indices, minlength=len(purity)) > 1)))
    return _unit_sparse(weighed)


def _neighbors(topics: Floats, words: csr_array, among: NDArray[np.integer]) -> NDArray[np.integer]:
    """Texts × their nearest others."""
    found, theirs, count = [], words[among].T.tocsr(), min(NEIGHBORS, len(among) // 4)
    for own in np.split(np.arange(len(topics)), range(1000, len(topics), 1000)):
        likeness = (words[own] @ theirs).toarray() + topics[own] @ topics[among].T / 2
        likeness[own[:, None] == among] = -1
        found.append(among[np.argpartition(-likeness, count, axis=1)[:, :count]])
    return np.vstack(found)


def _shares(scores: Floats) -> Floats:
    shares: Floats = softmax(scores / TEMPERATURE, axis=1).astype(np.float32)
    return shares


def _by_centroids(rows: Floats | csr_array, shares: Floats) -> Floats:
    """Each row's cosine with each label's sum of the other rows, whatever the label's size."""
    sums = rows.T @ shares
    products = rows @ sums
    squares = (sums**2).sum(axis=0) - 2 * shares * products + shares**2
    return _scaled((products - shares) / np.sqrt(squares.clip(min=1e-4)))


def _scaled(scores: Floats) -> Floats:
    """In units of how much a text's scores usually differ."""
    found: Floats = scores / max(1e-4, (scores - scores.mean(axis=1, keepdims=True)).std())
    return found


def _shared(bags: Bags, profiles: csr_array, text: int, label: int) -> list[str]:
    row = profiles[[label]].sorted_indices()
    shared = products(bags.profile(text), Profile(row.indices, row.data))
    return bags.model.concept_columns.best_titles(shared, 3)
