import random
from itertools import product

import pytest

from ssa_core.measures.ssa import scorer

ODD = ["not", "7", "1,000", "zzyzx", "zzyzxa", "the", "of", "The"]


def texts_of(model, count, seed):
    rng, words = random.Random(seed), [word.spelling for word in model.store.vocabulary()]
    names = [model.store.title(n) for n in range(model.manifest.counts.concepts)]
    pieces = rng.sample(words, 40) + rng.sample(names, 15) + ODD
    sizes = rng.choices([1, 2, 3, 5, 8, 14, 60], k=count)
    return [" ".join(rng.choices(pieces, k=size)) + rng.choice(["", "."]) for size in sizes]


@pytest.mark.parametrize("which", ["model", "named"])
@pytest.mark.parametrize("characters", [300, 60_000])
def test_products_give_the_scores_of_pairs(request, monkeypatch, which, characters):
    monkeypatch.setattr(scorer, "_CROSSED_CHARACTERS", characters)
    model = request.getfixturevalue(which)
    rows = [*texts_of(model, 25, 0), "", "the of", "zzyzx qqq"]
    columns = texts_of(model, 15, 0) + texts_of(model, 10, 1) + ["of the", "zzyzx car"]
    exact = model.score_many(product(rows, columns), unknown="nan").reshape(len(rows), -1)
    assert model.matrix(rows, columns, unknown="nan") == pytest.approx(exact, abs=1e-5, nan_ok=True)
