import numpy as np  # noqa: F401 It loads BLAS.
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from ssa_core.measures.blas import one_thread


def threads():
    return min(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")


def test_the_limit_lasts_until_the_last_caller_leaves():
    with threadpool_limits(2):
        usual, first, second = threads(), one_thread(), one_thread()
        first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
        assert threads() == 1
        second.__exit__(None, None, None)
        assert threads() == usual


def test_a_warning_points_at_the_caller(model):
    with pytest.warns(UserWarning, match="zzyzx") as caught:
        model.matrix(["zzyzx"], ["car"])
    assert caught[0].filename == __file__
