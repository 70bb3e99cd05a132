import pytest

from ssa_core.apps.grading import Scale
from ssa_core.errors import UsageError


@pytest.mark.parametrize(
    ("scores", "marks", "cause"),
    [
        ([0.1, 0.9], [0, 5], "at least 3"),
        ([0.1, 0.5, 0.9], [4, 4, 4], "one mark"),
        ([0, 0, 0], [0, 3, 5], "one score"),
        ([0.1, 0.5, 0.9], [5, 3, 0], "do not rise"),
    ],
)
def test_marks_that_give_no_scale_are_refused_with_the_cause(scores, marks, cause):
    with pytest.raises(UsageError, match=cause):
        Scale.fit(scores, marks)
