import tracemalloc

import numpy as np
import pytest

from jobs.corpus.titles import Titles


@pytest.mark.parametrize("size", [0, 3, 300_001])
def test_a_task_finds_keys_without_an_index_of_its_own(tmp_path, size):
    keys = np.sort(np.random.default_rng(0).integers(1, 1 << 64, size, np.uint64))
    Titles.write(tmp_path, [Titles(keys, np.arange(size, dtype=np.int32))])
    wanted = np.append(keys[::1000], np.uint64(0))
    tracemalloc.start()
    found = Titles.open(Titles.path(tmp_path)).numbers(wanted)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert found.tolist() == [*range(0, size, 1000), -1]
    assert peak < 200_000  # The largest index here has 4 MB.
