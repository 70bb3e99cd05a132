"""A straight line from scores to grades."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ssa_core.errors import UsageError

FEWEST_MARKS = 3


class Scale(NamedTuple):
    """A straight line from scores to grades, kept between the lowest and the highest grade."""

    slope: float
    intercept: float
    lowest: float
    highest: float

    def grade(self, score: float) -> float:
        """The grade that a score suggests."""
        return float(np.clip(self.slope * score + self.intercept, self.lowest, self.highest))

    @classmethod
    def fit(cls, scores: Sequence[float], grades: Sequence[float]) -> "Scale":
        """By least squares, on answers that a person has marked. NaN is no mark."""
        both = np.array([scores, grades], float)
        scores, grades = both[:, ~np.isnan(both).any(axis=0)].tolist()
        if len(grades) < FEWEST_MARKS:
            raise UsageError(
                f"a scale needs at least {FEWEST_MARKS} marked answers, good and bad ones, and "
                f"there are {len(grades)}: mark more"
            )
        if not (np.ptp(grades) and np.ptp(scores)):
            kind = "score" if np.ptp(grades) else "mark"
            raise UsageError(f"the marked answers all have one {kind}: mark good and bad ones")
        slope, intercept = np.polyfit(scores, grades, 1).tolist()
        if slope <= 0:
            raise UsageError(
                f"the {len(grades)} marks do not rise with the scores, so no scale fits: mark more"
            )
        return cls(slope, intercept, min(grades), max(grades))
