import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssa_core.store import compact
from ssa_core.store.values import SparseRows

concepts = st.sampled_from([0, 1, 65_535, 65_536, 9_000_000, 2**27]) | st.integers(0, 2**22)


@given(st.lists(st.dictionaries(concepts, st.floats(1e-6, 50)), min_size=1, max_size=4))
def test_profiles_come_back_with_weights_of_16_bits(rows):
    cells = [cell for row in rows for cell in sorted(row.items())]
    ends = np.cumsum([0, *map(len, rows)])
    given = SparseRows(ends, np.uint32([c for c, _ in cells]), np.float32([w for _, w in cells]))
    for row, value in zip(rows, compact.to_bytes(given), strict=True):
        found = dict(
            zip(*(array.tolist() for array in compact.from_bytes(memoryview(value))), strict=True)
        )
        assert [*found] == sorted(row)
        assert found == pytest.approx(row, abs=max(row.values(), default=0) / 65_000)
