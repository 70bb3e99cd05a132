import numpy as np
import pytest

from jobs.bridging.search import HUB_NEIGHBORS, PRINCIPAL_AXES, Search, dots
from jobs.corpus.arrays import unit_rows


def words(count, width, seed):
    """As real words do, they vary most in a few directions, which are not the first axes."""
    turn, _ = np.linalg.qr(np.random.default_rng(0).standard_normal((width, width)))
    spread = np.random.default_rng(seed).standard_normal((count, width)) / np.arange(5, width + 5)
    return unit_rows(spread @ turn).astype(np.float32)


@pytest.mark.parametrize(
    ("width", "sampled", "least"), [(20, 4, 1), (20, 600, 1), (3 * PRINCIPAL_AXES, 600, 0.95)]
)
def test_finds_what_a_full_search_finds(width, sampled, least):
    targets, sample, queries = words(700, width, 1), words(sampled, width, 2), words(300, width, 3)
    hubness = np.sort(targets @ sample.T)[:, -HUB_NEIGHBORS:].mean(axis=1)
    closeness = queries @ targets.T - hubness / 2
    search = Search(targets, sample)
    nearest = search.nearest(queries, 5)
    best = np.argsort(-closeness)[:, :5]
    assert (best[:, :, None] == nearest[:, None]).any(axis=2).mean() >= least

    rows, columns = np.arange(300).repeat(5), nearest.ravel()
    found = search.closeness(dots(queries, rows, targets, columns), columns)
    assert found == pytest.approx(closeness[rows, columns], abs=1e-4)


def test_a_rarer_word_has_the_usual_hubness():
    search = Search(words(101, 20, 1), words(50, 20, 2))
    *searched, rarer, rarest = search.closeness(np.zeros(103), np.arange(103))
    assert rarer == rarest == np.median(searched) < 0
