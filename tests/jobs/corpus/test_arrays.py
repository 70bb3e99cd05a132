import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from jobs.corpus.arrays import Index, distinct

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
