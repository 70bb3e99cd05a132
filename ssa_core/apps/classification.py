"""Sorts texts under labels that are known only by their names, descriptions or a few examples."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.special import softmax

from ssa_core.apps.bags import Bags, Floats, unit_rows
from ssa_core.errors import UsageError
from ssa_core.measures.blas import one_thread
from ssa_core.measures.ssa.evidence import EvidenceFinder
from ssa_core.model import Model
from ssa_core.store.values import Profile
from ssa_core.text.containers import texts_in

Labels = Iterable[str] | Mapping[str, str | Iterable[str]]

FEWEST_TO_LEARN = 8  # texts for each label
BASELINE = 0.3  # So low a quantile of a label's scores is of other texts, even if half are its own.
ROUNDS, TEMPERATURE, WORDS_WEIGHT, LABELS_WEIGHT = 3, 0.2, 0.7, 0.5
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


@one_thread()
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
    closeness = (by_topic + by_concepts / bags.weights.sum(axis=1).clip(min=1)[:, None] ** 0.5) / 2
    closeness = closeness.clip(min=0)
    fits, odds = closeness / (closeness + FIT_AT_HALF), closeness / 0.05
    if len(names) > 1 and len(known) >= FEWEST_TO_LEARN * len(names):
        start = _standard(_standard(by_topic[known]) + _standard(by_concepts[known]))
        odds[known] = _learnt(start, own[known], bags.tf_idf()[known])
    best, sure = odds.argmax(axis=1), softmax(odds / SURE_TEMPERATURE, axis=1).max(axis=1)

    choices, finder = [Choice(None, 0, 0)] * len(own), EvidenceFinder(model.store)
    for n, label in zip(known.tolist(), best[known].tolist(), strict=True):
        fit, shared = fits.item(n, label), partial(_shared, finder, bags, profiles, n, label)
        is_kept = fit >= threshold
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
    measure, topics, profiles = model.default_measure, [], []
    for name, about in labels.items():
        examples = [about] if isinstance(about, str) else [*texts_in(about, "a label's examples")]
        texts = [
            (name.replace("_", " "), 1.0),
            *((text, len(examples) ** -0.5) for text in examples),
        ]
        read = [
            ([w for w in dict.fromkeys(model.terms(text)) if measure.vectors(w)], weight)
            for text, weight in texts
        ]
        read = [(terms, weight) for terms, weight in read if terms]
        if not read:
            raise UsageError(f"the model knows no word of the label {name!r}: describe it")
        own = (sum(t.topic * t.weight for t in map(measure.term, terms)) for terms, _ in read)
        topics.append(np.dot([weight for _, weight in read], unit_rows(np.array([*own]))))
        parts = [_row(model, measure.text_profile(terms)) * weight for terms, weight in read]
        summed = sum(parts[1:], parts[0])
        profiles.append(summed / (np.linalg.norm(summed.data) or 1))
    return [*labels], unit_rows(np.array(topics)), csr_array(vstack(profiles))


def _row(model: Model, profile: Profile) -> csr_array:
    cells = (
        profile.weights.astype(np.float32),
        profile.concepts.astype(np.int32),
        [0, len(profile[0])],
    )
    return csr_array(cells, shape=(1, model.manifest.counts.concepts))


def _learnt(start: Floats, topics: Floats, words: csr_array) -> Floats:
    """Texts × labels. Each round takes the texts' present labels as examples for the others."""
    scores, centred = start, unit_rows(topics - topics.mean(axis=0))
    for _ in range(ROUNDS):
        shares = softmax(scores / TEMPERATURE, axis=1).astype(np.float32)
        found = _by_centroids(centred, shares) + WORDS_WEIGHT * _by_centroids(words, shares)
        scores = _standard(found) + LABELS_WEIGHT * start
    return scores


def _by_centroids(rows: Floats | csr_array, shares: Floats) -> Floats:
    """Each row's cosine with each label's sum of the other rows, whatever the label's size."""
    sums = rows.T @ shares
    products = rows @ sums
    squares = (sums**2).sum(axis=0) - 2 * shares * products + shares**2
    return _standard((products - shares) / np.sqrt(squares.clip(min=1e-4)))


def _standard(scores: Floats) -> Floats:
    """From each label's own baseline, in a unit that all labels share."""
    found: Floats = (scores - np.quantile(scores, BASELINE, axis=0)) / (
        scores.std(axis=0).mean() or 1
    )
    return found


def _shared(
    finder: EvidenceFinder, bags: Bags, profiles: csr_array, text: int, label: int
) -> list[str]:
    both = (bags.weights[[text]] @ bags.concepts).multiply(profiles[[label]]).tocsr()
    return [title for title, _ in finder.concepts(Profile(both.indices, both.data), 1, 3)]
