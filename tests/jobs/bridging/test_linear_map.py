import random

import numpy as np
import pytest

from jobs.bridging.linear_map import LinearMap, axes_of, products_of
from jobs.corpus.arrays import unit_rows


def test_products_are_sums_over_the_pairs(model, foreign_model):
    host, guest, choices = model.store, foreign_model.store, random.Random(0).choices
    ours, theirs = (choices(store.vocabulary(), k=2500) for store in (host, guest))
    pairs, weights = [*zip(ours, theirs, strict=True)], np.random.default_rng(0).random(2500)
    x, y = axes_of(guest, theirs), axes_of(host, ours)

    def plain(weights):
        return sum(w * np.outer(a, [*a, *b]) for w, a, b in zip(weights, x, y, strict=True))

    products = products_of(host, guest, pairs, weights)
    assert products == pytest.approx(plain(weights), abs=1e-3)
    earlier = LinearMap(products)
    cosines = (earlier(x) * y).sum(axis=1).clip(min=1e-3)
    again = products_of(host, guest, pairs, weights, earlier)
    assert again == pytest.approx(plain(weights * cosines), abs=1e-3)


def test_a_rotation_into_more_axes_is_found():
    normal = np.random.default_rng(0).standard_normal
    x, turn = unit_rows(normal((2000, 8))), np.linalg.qr(normal((11, 8)))[0].T
    found = LinearMap(x.T @ np.hstack([x, x @ turn]))
    assert found(x) == pytest.approx(x @ turn, abs=0.01)
