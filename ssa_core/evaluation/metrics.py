"""How well scores agree with ratings (thesis 5.3 and Eq. 21 to 24)."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Values = NDArray[np.float64]
Metric = Callable[[Values, Values], float]

RESAMPLES = 1000


def pearson(scores: Values, ratings: Values) -> float:
    """NaN if either side is constant, as are the other correlations."""
    if not (np.ptp(scores) and np.ptp(ratings)):
        return math.nan
    return float(np.corrcoef(scores, ratings)[0, 1])


def spearman(scores: Values, ratings: Values) -> float:
    """Pearson's r of the ranks."""
    return pearson(stats.rankdata(scores), stats.rankdata(ratings))


def kendall(scores: Values, ratings: Values) -> float:
    """Tau-b, which allows for ties."""
    return float(stats.kendalltau(scores, ratings).statistic) if len(scores) > 1 else math.nan


def harmonic_mean(scores: Values, ratings: Values) -> float:
    """Eq. 20. It has no meaning unless both correlations are positive."""
    r, rho = pearson(scores, ratings), spearman(scores, ratings)
    return 2 * r * rho / (r + rho) if r > 0 and rho > 0 else math.nan


def interval(metric: Metric, scores: Values, ratings: Values) -> tuple[float, float]:
    """The middle 95% of the metric over resampled pairs. The seed is fixed."""
    random = np.random.default_rng(0)
    samples = (random.integers(len(scores), size=len(scores)) for _ in range(RESAMPLES))
    values = [
        v for chosen in samples if not math.isnan(v := metric(scores[chosen], ratings[chosen]))
    ]
    low, high = np.percentile(values or [math.nan], [2.5, 97.5])
    return float(low), float(high)


def best_threshold(scores: Values, answers: Values) -> float:
    """The score from which up "yes" is most accurate, midway between the two nearest scores."""
    levels, places = np.unique(scores, return_inverse=True)
    # Raising the threshold past a level gains its noes and loses its yeses.
    gains = np.cumsum(np.append(0, np.bincount(places, 1 - 2 * answers)))
    thresholds = [levels[0], *(levels[:-1] + levels[1:]) / 2, np.nextafter(levels[-1], np.inf)]
    return float(thresholds[gains.argmax()])


def accuracy(guesses: Values, answers: Values) -> float:
    """Eq. 24, with the true negatives that the thesis leaves out of its numerator."""
    return float(np.mean(guesses == answers))


class Classification(NamedTuple):
    """How well a threshold tells yes from no."""

    threshold: float
    accuracy: float
    accuracy_interval: tuple[float, float]
    precision: float
    recall: float
    f: float


def classify(scores: Values, answers: Values, threshold: float) -> Classification:
    """Takes each score from the threshold up for a yes."""
    guesses = (scores >= threshold).astype(np.float64)
    hits, guessed, wanted = float(guesses @ answers), float(guesses.sum()), float(answers.sum())
    return Classification(
        threshold,
        accuracy(guesses, answers),
        interval(accuracy, guesses, answers),
        precision=hits and hits / guessed,
        recall=hits and hits / wanted,
        f=hits and 2 * hits / (guessed + wanted),
    )
