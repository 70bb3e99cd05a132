import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from jobs.extend.vectors import as_rows
from ssa_core.measures.ssa.products import Crossed, Paired
from ssa_core.measures.vectors import dot
from ssa_core.store.values import Profile

weights = st.dictionaries(st.integers(0, 9) | st.just(2**32 - 1), st.integers(1, 255))


def profile(cells):
    concepts = sorted(cells)
    return Profile(np.array(concepts, np.uint32), np.array([cells[c] for c in concepts], np.uint8))


@given(st.lists(st.tuples(weights, weights), min_size=1, max_size=5))
def test_dot_products_alone_and_in_rows(pairs):
    expected = [sum(a[concept] * b.get(concept, 0) for concept in a) for a, b in pairs]
    assert [dot(profile(a), profile(b)) for a, b in pairs] == expected
    sides = [as_rows([*map(profile, side)]) for side in zip(*pairs, strict=True)]
    sides = [rows._replace(weights=rows.weights.astype(float)) for rows in sides]
    assert (
        Paired().sparse(*sides).tolist() == Crossed().sparse(*sides).diagonal().tolist() == expected
    )
