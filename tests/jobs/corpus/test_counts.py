from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from jobs.corpus.counts import Batch, Counts, KeyCounter
from jobs.runtime.records import pack, unpack

TYPES = {0: np.uint32, 1 << 32: np.uint32, 1 << 40: np.uint64}
offsets = st.lists(st.integers(-1, 5) | st.integers(0, 2**32 - 2)) | st.just([3] * 300)
batches = st.lists(st.tuples(st.sampled_from(list(TYPES)), offsets))


@given(batches, st.lists(st.integers(0, 2**41)))
def test_counts_survive_splitting_packing_and_merging(batches, edges):
    edges = np.array([0, *sorted(edges), 2**41], np.uint64)
    counter = KeyCounter(lambda _: edges, share=1e-7)
    typed = (Batch(base, np.array(some, int).astype(TYPES[base])) for base, some in batches)
    parts = [*counter.add(typed), *counter.flush()]
    assert all(edges[n] <= key < edges[n + 1] for n, part in parts for key in part.keys)
    total = Counts.total(unpack(pack(part)) for _, part in parts)
    expected = Counter(base + n for base, some in batches for n in some if n >= 0)
    assert list(zip(total.keys, total.counts, strict=True)) == sorted(expected.items())
