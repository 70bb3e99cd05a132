import math

import numpy as np
import pytest

from ssa_core.apps.grading import Assessment
from ssa_core.apps.grading.marks import Question, by_likeness, by_line, held_out, most_helpful


def question(*rows):
    """Of a score, some words and perhaps a mark for each answer."""
    answers = [Assessment(row[0], terms=frozenset(row[1].split()), wording=row[1]) for row in rows]
    return Question(answers, np.array([[*row, math.nan][2] for row in rows]), 0, 10)


MARKED = (0.9, "a", 9), (0.6, "b", 7), (0.3, "c", 2)


def test_a_like_answer_gets_a_like_grade():
    own = question(*MARKED, (0.4, "x y", 10), (0.4, "x y"), (0.4, "x z"), (0.4, "p q"), (0, "r"))
    *marks, copy, like, unlike, nothing = by_likeness([own])[0]
    assert (marks, copy, nothing) == ([9, 7, 2, 10], 10, 0)
    assert copy > like > unlike


def test_a_mark_that_is_left_out_does_not_know_itself():
    own = question(*MARKED, (0.5, "d", 10), (0.5, "e"))
    (grades,), (means,) = held_out([own], by_line)
    slope, intercept = np.polyfit([0.9, 0.6, 0.3], [9, 7, 2], 1)
    assert (grades[3], means[3]) == pytest.approx((0.5 * slope + intercept, 6))
    assert np.isnan(grades[4])


def test_the_answer_that_most_others_are_like_helps_most():
    own = question(*MARKED, (0.5, "lone"), (0.5, "x y"), (0.5, "x y"), (0.5, "x z"), (0.9, "a"))
    assert most_helpful(own, 1) in ([4], [5])
    assert sorted(own.answers[n].wording for n in most_helpful(own, 9)) == ["lone", "x y", "x z"]
