"""The linker's regressions. Each build fits their weights on its own dump."""

import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ssa_core.analysis.tokens import Ints
from ssa_core.linking.candidates import Candidates
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import Floats

DEFAULT_THRESHOLD = 0.35  # From here up, a reader accepts nine marks in ten on news.

# `default_weights.toml` says what each is.
WITHOUT_CONTEXT = (
    *("share", "title", "anchor", "surname", "singular", "wider"),
    *("bias", "keyphraseness", "links", "links_squared", "name_case", "left_out"),
    *("capital", "capital_keyphraseness", "capital_links", "well_known"),
    *("lower", "lower_keyphraseness", "lower_links", "phrase", "phrase_keyphraseness"),
    *("after_capital", "before_capital", "stop_word_edge", "stop_words", "number", "acronym"),
)
FEATURES = (
    *WITHOUT_CONTEXT,
    *("topic", "links_to", "links_from", "shared_links", "other_name"),
    *("mentions", "length", "repeats"),
)
PROBABILITY = "probability"

Table = Mapping[str, Sequence[float]]


class Choice(NamedTuple):
    """Of spans that all have senses."""

    probabilities: Floats  # of each sense among its span's
    best: Ints  # the place of each span's likeliest sense
    chances: (
        Floats  # that this is right, if the span is a mention. The model may lack the right one.
    )
    confidences: Floats  # that the span is a mention, and this is right


class Regressions(NamedTuple):
    """Each has a weight for each feature. The last two have one more, for `PROBABILITY`."""

    sense: Floats
    given: Floats
    spotted: Floats

    def choose(self, candidates: Candidates) -> Choice:
        """A sense for each span."""
        probabilities = softmax(candidates.rows, dot(candidates.features, self.sense))
        best = np.lexsort((-probabilities, candidates.rows.owners()))[candidates.ends[:-1]]
        features = chosen_features(candidates, probabilities, best)
        chances, confidences = (logistic(dot(features, own)) for own in (self.given, self.spotted))
        return Choice(probabilities, best, chances, confidences)


class Weights(NamedTuple):
    """The regressions without context, and those with it."""

    quick: Regressions
    full: Regressions

    @classmethod
    def of(cls, table: Table) -> "Weights":
        """From each feature's six weights, as a manifest has them; or else the default ones."""
        table = table or default_weights()["links"]
        quick, full = (
            np.array([table[name] for name in (*names, PROBABILITY)], float).T.copy()
            for names in (WITHOUT_CONTEXT, FEATURES)
        )
        return cls(Regressions(quick[0, :-1], *quick[1:3]), Regressions(full[3, :-1], *full[4:]))

    def table(self) -> Table:
        """What `of` takes."""
        columns = np.zeros((6, len(FEATURES) + 1))
        for rows, (sense, *others) in zip(np.split(columns, 2), self, strict=True):
            rows[0, : len(sense)] = sense
            rows[1:, [*range(len(sense)), -1]] = others
        return dict(zip((*FEATURES, PROBABILITY), (columns.T.round(2) + 0.0).tolist(), strict=True))


def softmax(rows: SparseRows, scores: Floats) -> Floats:
    """Of the scores in each row."""
    odds = np.exp(scores.clip(-50, 50))
    probabilities: Floats = odds / rows.spread(np.add.reduceat(odds, rows.ends[:-1]))
    return probabilities


def logistic(odds: Floats) -> Floats:
    """From log odds."""
    probabilities: Floats = 1 / (1 + np.exp(-odds.clip(-50, 50)))
    return probabilities


def chosen_features(candidates: Candidates, probabilities: Floats, best: Ints) -> Floats:
    """Spans × features, for the confidence."""
    return np.column_stack([candidates.features[best], np.log(probabilities[best])])


def dot(features: Floats, weights: Floats) -> Floats:
    """Unlike BLAS, this gives a row the same last bits in any batch."""
    sums: Floats = np.vecdot(np.ascontiguousarray(features), weights)
    return sums


@cache
def default_weights() -> Mapping[str, Any]:
    """The tables "links" and "tags"."""
    return tomllib.loads(Path(__file__).with_name("default_weights.toml").read_text("utf-8"))
