import numpy as np
import pytest

from ssa_core import UsageError
from ssa_core.measures.thesis import profile_size, strongest_pairings

TABLE_5_4 = {10: 60.38, 100: 241.53, 1000: 543.44, 10**4: 966.12, 10**5: 1509.56, 10**6: 2173.76}


@pytest.mark.parametrize(("frequency", "size"), TABLE_5_4.items())
def test_table_5_4(frequency, size):
    assert profile_size(frequency, 283_830, delta=0.3) == pytest.approx(size, abs=0.01)


def test_pairings_are_greedy_and_use_each_word_once():
    assert strongest_pairings(np.array([[0.9, 0.8, 0.0], [0.7, 0.1, 0.2]])) == [0.9, 0.2]


@pytest.mark.parametrize("measure", ["ssa-n", "ssa-p"])
def test_eq_19_is_the_right_way_up(model, measure):
    assert model.score("tiger car song", "song car tiger", measure) == 1
    assert model.score("tiger car song monk", "car tiger", measure) == 2 * (4 + 2) / (2 * 4 * 2)


def test_many_pairings_are_those_of_taking_the_best_each_time():
    scores = np.random.default_rng(0).integers(0, 50, (90, 120)) / 50
    left, expected = scores.copy(), []
    for _ in scores:
        row, column = np.unravel_index(left.argmax(), left.shape)
        expected.append(left[row, column])
        left[row], left[:, column] = -1, -1
    assert strongest_pairings(scores) == expected


def test_only_known_words_that_one_text_lacks_count_toward_the_limit(model, monkeypatch):
    monkeypatch.setattr("ssa_core.measures.thesis.MAX_PAIRED_CELLS", 4)
    assert model.score("tiger car song zzz", "lion road song qqq", "ssa-n") > 0
    with pytest.raises(UsageError, match="limit of 4 pairs"):
        model.score("tiger car song", "lion road", "ssa-n")
