"""Work on many rows at once must agree with the same work on each profile."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobs.generate.rows import added, positive, strongest, unit
from ssa_core.measures import vectors
from ssa_core.store.values import Profile, SparseRows

row = st.lists(st.sampled_from([-1, 0, 0.5, 2, 3]), min_size=6, max_size=6)
matrix = st.lists(row, min_size=4, max_size=4).map(np.array)


def rows_of(dense):
    words, columns = np.indices(dense.shape).reshape(2, -1)
    return positive(words + 7, columns, dense.ravel(), range(7, 11))


def each(rows):
    return [Profile.from_bytes(value) for value in rows.to_bytes()]


def plain(profiles):
    return [dict(zip(*(column.tolist() for column in one), strict=True)) for one in profiles]


@given(matrix, st.lists(st.integers(0, 7), min_size=4, max_size=4))
def test_strongest(dense, sizes):
    expected = map(Profile.strongest, each(rows_of(dense)), sizes)
    assert plain(each(strongest(rows_of(dense), np.array(sizes)))) == plain(expected)


def test_a_tie_goes_to_the_lower_column_in_any_order():
    rows = SparseRows(np.array([0, 4]), np.array([9, 2, 7, 4]), np.array([1, 1, 2, 1], np.float32))
    assert strongest(rows, 2).columns.tolist() == [2, 7]


@given(matrix, matrix)
def test_added_and_unit(a, b):
    expected = plain(map(vectors.unit, each(rows_of(a.clip(min=0) + b.clip(min=0)))))
    found = plain(each(unit(added(rows_of(a), rows_of(b)))))
    assert found == [pytest.approx(one) for one in expected]
