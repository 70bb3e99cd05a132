import math

import pytest

from ssa_core.baselines.aggregations import idf
from ssa_core.catalog import AGGREGATIONS, MEASURES
from ssa_core.errors import UsageError

A, B = "The tiger hunts fish, fish and prey", "A lion hunts fish"
LEXICAL = [name for name, path in MEASURES.items() if "lexical" in path]


@pytest.fixture(scope="module")
def weights(model):
    words = ["tiger", "lion", "hunts", "fish", "prey"]
    return {word: idf(model.words(word)[0], model.store) for word in words}


def test_lexical_values(model, weights):
    tiger, lion, hunts, fish, prey = weights.values()
    lengths = math.hypot(tiger, hunts, 2 * fish, prey) * math.hypot(lion, hunts, fish)
    sums = math.sqrt((tiger + hunts + fish + prey) * (lion + hunts + fish))
    two, three = math.log(2), math.log(3)
    novel = math.sqrt((two**2 * (tiger + hunts + prey) + three**2 * fish) * (lion + hunts + fish))
    expected = {
        "jaccard": 2 / 5,
        "overlap": 2 / math.sqrt(4 * 3),
        "cosine": 3 / math.sqrt(7 * 3),
        "phrase-overlap": math.tanh(2**2 / 8),
        "idf-overlap": (hunts + fish) / sums,
        "tf-idf": (hunts**2 + 2 * fish**2) / lengths,
        "identity": (hunts + fish / 2) / (1 + 5 / 3) / (sums / 2),
        "novelty": (two * hunts + three * fish) / novel,
    }
    assert {name: model.score(A, B, name) for name in expected} == pytest.approx(expected)


def test_eq_13(model, weights):
    def side(own, other):
        best = (weights[w] * max(model.score(w, o) for o in other) for w in own)
        return sum(best) / sum(map(weights.get, own))

    a, b = ["tiger", "hunts", "fish", "prey"], ["lion", "hunts", "fish"]
    assert model.score(A, B, "ssa+eq13") == pytest.approx((side(a, b) + side(b, a)) / 2)


def test_eq_19_over_ssa_n_is_ssa_n(model):
    for pair in [(A, B), ("year of the car, zzyzx", "north road people")]:
        assert model.score(*pair, "ssa-n+eq19") == pytest.approx(model.score(*pair, "ssa-n"))


def test_li_tells_order_from_meaning(model):
    pair, order = ("tiger hunts fish", "fish hunts tiger"), 1 - math.sqrt(8 / 48)
    assert model.score(*pair, "overlap+li-sv") == pytest.approx(1)
    assert model.score(*pair, "overlap+li-order") == pytest.approx(order)
    assert model.score(*pair, "overlap+li") == pytest.approx(0.85 + 0.15 * order)


@pytest.mark.parametrize("name", [*LEXICAL, *(f"esa+{way}" for way in AGGREGATIONS)])
def test_scores_are_symmetric_and_bounded(model, name):
    texts = [A, B, "tiger", "zzyzx of the north", "the zzyzx", "of the", "1990 year year"]
    scores = model.matrix(texts, texts, name, unknown="nan")
    assert scores == pytest.approx(scores.T, nan_ok=True)
    assert not ((scores < 0) | (scores > 1)).any()


@pytest.mark.parametrize("name", ["ssa+eq13", "phrase-overlap"])
def test_long_texts_are_refused(model, name):
    a, b = (" ".join(f"{word}{n}" for n in range(600)) for word in ("rare", "odd"))
    with pytest.raises(UsageError, match="250,000 pairs of words"):
        model.score(a, f"car {b}", name)
