"""Evaluates a scorer on rated pairs. Every pair counts: one with an unknown word scores 0."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from ssa_core.errors import FileError
from ssa_core.evaluation import metrics
from ssa_core.evaluation.metrics import Classification, Values
from ssa_core.evaluation.ratings import Ratings

# Gives NaN for a pair that it cannot score.
Scorer = Callable[[Sequence[tuple[str, str]]], Values]


@dataclass(frozen=True)
class Evaluation:
    """One measure on one file. Intervals hold 95% of the bootstrap samples."""

    file: str
    measure: str
    pairs: int
    coverage: float
    pearson: float
    pearson_interval: tuple[float, float]
    spearman: float
    spearman_interval: tuple[float, float]
    kendall: float
    harmonic_mean: float
    classification: Classification | None
    scores: Values = field(repr=False)
    ratings: Values = field(repr=False)


def fit_threshold(scorer: Scorer, training: Ratings) -> float:
    """The score from which up "yes" is most accurate on the training pairs."""
    if not training.yes_or_no:
        raise FileError(f"{training.name} cannot train a threshold: its ratings are not 0 and 1")
    return metrics.best_threshold(np.nan_to_num(scorer(training.pairs)), training.values)


def evaluate(
    measure: str, scorer: Scorer, rated: Ratings, threshold: float | None = None
) -> Evaluation:
    """With a threshold, ratings of yes and no are also judged as a classification."""
    raw = scorer(rated.pairs)
    both = np.nan_to_num(raw), rated.values
    classified = threshold is not None and rated.yes_or_no
    return Evaluation(
        file=rated.name,
        measure=measure,
        pairs=len(raw),
        coverage=float(np.mean(~np.isnan(raw))),
        pearson=metrics.pearson(*both),
        pearson_interval=metrics.interval(metrics.pearson, *both),
        spearman=metrics.spearman(*both),
        spearman_interval=metrics.interval(metrics.spearman, *both),
        kendall=metrics.kendall(*both),
        harmonic_mean=metrics.harmonic_mean(*both),
        classification=metrics.classify(*both, threshold or 0.0) if classified else None,
        scores=both[0],
        ratings=both[1],
    )
