"""From scores and a teacher's marks to grades.

One line is fitted to all questions. Within each, a Gaussian process then learns how the marks
depart from that line, so an answer that is like a marked one gets a like grade.
"""

import math
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ssa_core.apps.grading.findings import Assessment
from ssa_core.apps.grading.scale import Scale
from ssa_core.errors import UsageError
from ssa_core.store.word_vectors import Floats

# What each adds to the variance of a mark: the question, its slope, a like answer, and chance.
LEVEL, SLOPE, LIKENESS, NOISE = 0.5, 1.0, 0.7, 0.2
# Below it and all marked scores, grades fall to the lowest, whatever the line says.
LOW_SCORE = 0.2
FOLDS = 10
MOST_COMPARED = 500  # of one question's marked answers, and of those that might be marked next


@dataclass(frozen=True)
class Question:
    """All answers to one question. A mark is NaN where the teacher gave none."""

    answers: Sequence[Assessment]
    marks: Floats
    lowest: float = 0
    highest: float = 1

    @property
    def scores(self) -> Floats:
        """Of the answers."""
        return np.array([answer.score for answer in self.answers])

    @property
    def shares(self) -> Floats:
        """The marks, from 0 for the lowest grade to 1 for the highest."""
        return (self.marks - self.lowest) / (self.highest - self.lowest)

    @property
    def are_open(self) -> Floats:
        """Whether each answer is neither plainly right nor plainly wrong."""
        return np.array([not answer.is_settled for answer in self.answers], bool)

    def grades(self, shares: Floats) -> Floats:
        """The reverse of `shares`. Marks stay as they are."""
        suggested = self.lowest + shares.clip(0, 1) * (self.highest - self.lowest)
        return np.where(np.isnan(self.marks), suggested, self.marks)


Grader = Callable[[Sequence[Question]], list[Floats]]


class HeldOut(NamedTuple):
    """For each question's marks: the grade that the others give, and their mean. Else NaN."""

    grades: list[Floats]
    means: list[Floats]


def fitted_line(questions: Sequence[Question]) -> Scale:
    """From scores to shares. It raises `UsageError` if the marks give no line."""
    scores = [score for own in questions for score in own.scores.tolist()]
    shares = [share for own in questions for share in own.shares.tolist()]
    return Scale.fit(scores, shares)._replace(lowest=0, highest=1)


def by_line(questions: Sequence[Question]) -> list[Floats]:
    """The grades of the line alone, for the scores of a plain measure."""
    line = _line(questions)
    shares = (
        np.where(q.are_open, line.slope * q.scores + line.intercept, q.scores) for q in questions
    )
    return [*map(Question.grades, questions, shares)]


def by_likeness(questions: Sequence[Question]) -> list[Floats]:
    """The grades of the line, moved by the marks of like answers."""
    open_marks = [replace(q, marks=np.where(q.are_open, q.marks, math.nan)) for q in questions]
    marked = np.concatenate([q.scores[~np.isnan(q.marks)] for q in open_marks])
    line, grades = _line(open_marks), []
    # Beyond the scores that have marks, the line bends to the ends of the scale.
    ends = [min(LOW_SCORE, marked.min()), marked.max()] if len(marked) else []
    bends = [0, *ends, 1], [0, *map(line.grade, ends), 1]
    for own, open_own in zip(questions, open_marks, strict=True):
        shares = np.interp(own.scores, *bends)
        known = _sample(own, ~np.isnan(open_own.marks))
        near = _covariances(own.answers, [own.answers[n] for n in known])
        weights = np.linalg.solve(
            near[known] + NOISE * np.eye(len(known)), (own.shares - shares)[known]
        )
        trust = np.interp(own.scores, [0, ends[0]], [0, 1]) if ends else 0
        grades.append(
            own.grades(
                _as_copies(
                    own, np.where(own.are_open, shares + trust * (near @ weights), own.scores)
                )
            )
        )
    return grades


def held_out(questions: Sequence[Question], grader: Grader) -> HeldOut:
    """Each mark is left out of the fit once, with at most a tenth of the others."""
    marked = [
        (q, n) for q, own in enumerate(questions) for n in np.flatnonzero(~np.isnan(own.marks))
    ]
    found = HeldOut(*([np.full(len(own.marks), math.nan) for own in questions] for _ in range(2)))
    for fold in range(min(FOLDS, len(marked)) if marked[1:] else 0):
        rest = [replace(own, marks=own.marks.copy()) for own in questions]
        for q, n in marked[fold::FOLDS]:
            rest[q].marks[n] = math.nan
        grades, overall = grader(rest), np.nanmean(np.concatenate([own.shares for own in rest]))
        for q, n in marked[fold::FOLDS]:
            mean = overall if np.isnan(rest[q].marks).all() else np.nanmean(rest[q].shares)
            found.grades[q][n] = grades[q][n]
            found.means[q][n] = rest[q].grades(np.full(len(rest[q].marks), mean))[n]
    return found


def most_helpful(question: Question, count: int) -> list[int]:
    """The answers whose marks would leave least doubt about the others, in the order to mark."""
    is_marked = ~np.isnan(question.marks)
    places = [
        n for kind in (is_marked, ~is_marked) for n in _sample(question, kind * question.are_open)
    ]
    answers = [question.answers[n] for n in places]
    doubts, waiting, chosen = _covariances(answers, answers), ~is_marked[places], list[int]()
    known = [*np.flatnonzero(~waiting)]
    while len(chosen) < count and waiting.any():
        if known:
            place = known.pop()
        else:
            gains = (doubts[waiting] ** 2).sum(axis=0) / (doubts.diagonal() + NOISE)
            place = np.where(waiting, gains.round(9), -1).argmax()
            chosen.append(places[place])
        # A copy needs no mark.
        waiting &= [answer.wording != answers[place].wording for answer in answers]
        doubts -= np.outer(doubts[place], doubts[place]) / (doubts[place, place] + NOISE)
    return chosen


def _line(questions: Sequence[Question]) -> Scale:
    try:
        return fitted_line(questions)
    except UsageError:
        return Scale(slope=1, intercept=0, lowest=0, highest=1)


def _as_copies(question: Question, shares: Floats) -> Floats:
    """An answer that is the same as marked ones gets the mean of their marks."""
    marks: dict[str, list[float]] = {}
    for answer, share in zip(question.answers, question.shares.tolist(), strict=True):
        if not math.isnan(share):
            marks.setdefault(answer.wording, []).append(share)
    pairs = zip(question.answers, shares, strict=True)
    return np.array([np.mean(marks[a.wording]) if a.wording in marks else n for a, n in pairs])


def _sample(question: Question, among: Floats) -> list[int]:
    """The places of some of the answers, in an order that is not that of their rows."""

    def order(place: int) -> tuple[int, float]:
        return zlib.crc32(
            question.answers[place].wording.encode(errors="replace")
        ), question.marks.item(place)

    return sorted(np.flatnonzero(among).tolist(), key=order)[:MOST_COMPARED]


def _covariances(rows: Sequence[Assessment], columns: Sequence[Assessment]) -> Floats:
    having = defaultdict(list)
    for column, answer in enumerate(columns):
        for term in answer.terms:
            having[term].append(column)
    places = {t: np.array(own) for t, own in having.items()}
    shared = np.zeros((len(rows), len(columns)))
    for row, answer in zip(shared, rows, strict=True):
        for term in answer.terms & places.keys():
            row[places[term]] += 1
    first, second = (np.array([answer.score - 0.5 for answer in own]) for own in (rows, columns))
    mine, theirs = (np.sqrt([len(answer.terms) or 1 for answer in own]) for own in (rows, columns))
    every: Floats = (
        LEVEL + SLOPE * np.outer(first, second) + LIKENESS * shared / np.outer(mine, theirs)
    )
    return every
