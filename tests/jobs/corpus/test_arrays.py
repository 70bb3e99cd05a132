import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobs.corpus.arrays import Index, largest
from ssa_core.store.arrays import distinct

keys = st.lists(st.integers(0, 9) | st.integers(0, 2**64 - 1) | st.just(2**64 - 1))


@given(keys, keys)
def test_an_index_finds_what_a_list_finds(stored, others):
    stored = sorted(set(stored))
    found = Index(np.array(stored, np.uint64)).find(np.array(others + stored, np.uint64))
    assert found.tolist() == [stored.index(k) if k in stored else -1 for k in others + stored]


@given(keys)
def test_distinct_numbers_each_key_once(listed):
    array = np.array(listed, np.uint64)
    samples, numbers = distinct(array)
    assert len(samples) == len(set(listed))
    assert array[samples][numbers].tolist() == listed


@pytest.mark.parametrize(("width", "count"), [(3, 5), (9, 4), (100, 1), (1000, 30), (4001, 21)])
def test_the_largest_of_each_row_are_those_of_a_full_sort(width, count):
    matrix = np.random.default_rng(width).standard_normal((40, width))
    expected = np.argsort(-matrix, axis=1)[:, :count]
    assert np.array_equal(np.sort(largest(matrix, count)), np.sort(expected))
