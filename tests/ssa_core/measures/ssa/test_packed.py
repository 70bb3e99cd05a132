import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssa_core.measures.ssa.packed import cross_dots, pack, row_dots, row_keys, unpack
from ssa_core.store.values import Profile

concepts = st.sampled_from([0, 1, 2, 7, 2**24 - 1, 2**24, 2**32 - 1])
vectors = st.lists(st.dictionaries(concepts, st.integers(1, 255)), min_size=1, max_size=5)


def products(rows):
    return np.array([[sum(a[c] * b[c] for c in a.keys() & b) for b in rows] for a in rows])


@given(vectors)
def test_row_dots(rows):
    width = max(map(len, rows))
    cells = [[*sorted(row.items()), *[(0, 0)] * (width - len(row))] for row in rows]
    padded = np.array(cells, np.uint32).reshape(len(rows), width, 2)
    firsts, seconds = np.indices((len(rows), len(rows))).reshape(2, -1)
    keys = row_keys(Profile(padded[..., 0], padded[..., 1].astype(np.uint8)))
    found = row_dots(keys[firsts], keys[seconds])
    assert found.tolist() == products(rows).ravel().tolist()


@given(vectors)
def test_packed_profiles_give_their_products_and_come_back(rows):
    profiles = [Profile(np.uint32(sorted(r)), np.float64([r[c] for c in sorted(r)])) for r in rows]
    packed, others = [*map(pack, profiles)], ~np.eye(len(rows), dtype=bool)
    assert cross_dots(packed)[others] == pytest.approx(products(rows)[others])
    concepts, weights = unpack(packed, [0.5] * len(rows))
    assert [*zip(concepts, 2 * weights, strict=True)] == [
        c for r in rows for c in sorted(r.items())
    ]
