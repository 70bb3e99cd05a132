"""What a model is good for, by the report of its build."""

import re
from typing import Literal, NamedTuple

from ssa_core.store.manifest import Report

Grade = Literal["good", "rough", "too small"]

RIVALS = 20  # articles, among which a sentence is to find its own

# The least figures for "rough", and for "good". docs/results.md holds them against rated sets.
WELL_KNOWN = 0.6, 0.85  # the share of running words that the model has seen often
FEWER_MISSES = 0.05, 0.2  # the share of the sentences that shared words miss, and the model finds
GIVEN = 0.4, 0.55  # the share of the editors' links that get their concept
LEAST_WELL_KNOWN = 0.5  # Below this, a gain on the few sentences of so small a corpus is chance.


class Grades(NamedTuple):
    """For each use of a model."""

    words: Grade
    texts: Grade
    linking: Grade | None  # None if the corpus has too few links to tell


USES = {"words": "relating words", "texts": "comparing texts", "linking": "linking"}


def grades_of(report: Report) -> Grades:
    """Where there was too little text to measure, it is too small."""
    fewer_misses = (report.by_model - report.by_overlap) / max(1e-9, 1 - report.by_overlap)
    return Grades(
        _grade(report.well_known, WELL_KNOWN),
        _grade(fewer_misses * (report.well_known >= LEAST_WELL_KNOWN), FEWER_MISSES),
        _grade(report.linker.given, GIVEN) if report.linker else None,
    )


def verdict_of(grades: Grades) -> str:
    """In a sentence for each grade."""
    sentences = []
    for grade, wording in (
        ("good", "This model is good for {}."),
        ("rough", "Its results will be rough for {}."),
        ("too small", "Its corpus is too small for {}."),
    ):
        if uses := [USES[use] for use, own in grades._asdict().items() if own == grade]:
            listed = " and ".join(filter(None, [", ".join(uses[:-1]), uses[-1]]))
            sentences.append(wording.format(listed))
    return re.sub("^Its", "This model's", " ".join(sentences))


def _grade(figure: float, limits: tuple[float, float]) -> Grade:
    return "good" if figure >= limits[1] else "rough" if figure >= limits[0] else "too small"
