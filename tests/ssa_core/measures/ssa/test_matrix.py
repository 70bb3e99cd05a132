import random
from itertools import product

import numpy as np
import pytest

from ssa_core.measures.ssa import matrix
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.settings import TextSettings

ODD = ["not", "7", "1,000", "zzyzx", "zzyzxa", "the", "of", "The"]


def texts_of(model, count, seed):
    rng, words = random.Random(seed), [word.spelling for word in model.store.vocabulary()]
    names = [model.store.title(n) for n in range(model.manifest.counts.concepts)]
    pieces = rng.sample(words, 40) + rng.sample(names, 15) + ODD
    sizes = rng.choices([1, 2, 3, 5, 8, 14, 60], k=count)
    return [" ".join(rng.choices(pieces, k=size)) + rng.choice(["", "."]) for size in sizes]


@pytest.mark.parametrize("which", ["model", "named"])
@pytest.mark.parametrize("terms", [30, 7000])
def test_products_give_the_scores_of_pairs(request, monkeypatch, which, terms):
    monkeypatch.setattr(matrix, "_TERMS_AT_ONCE", terms)
    model = request.getfixturevalue(which)
    rows = [*texts_of(model, 25, 0), "", "the of", "zzyzx qqq"]
    columns = texts_of(model, 15, 0) + texts_of(model, 10, 1) + ["of the", "zzyzx car"]
    exact = model.score_many(product(rows, columns), unknown="nan").reshape(len(rows), -1)
    assert model.matrix(rows, columns, unknown="nan") == pytest.approx(exact, abs=1e-5, nan_ok=True)
    read = [
        [model.default_measure.read(t, model._side(None)) for t in own] for own in (rows, columns)
    ]
    assert np.isnan(model.default_measure.text_matrix(*read)).mean() < 0.4


def test_words_in_other_senses(model):
    rows, columns = texts_of(model, 30, 2), texts_of(model, 20, 2)
    loose = TextSettings(sense_links=0, sense_gap=(0, 0.2), cue_match=0.6)
    measures = Ssa(model.store, texts=loose), Ssa(model.store, texts=TextSettings(other_sense=0))
    doubting, sure = (model.matrix(rows, columns, own, unknown="nan") for own in measures)
    exact = model.score_many(product(rows, columns), measures[0], unknown="nan")
    assert doubting.ravel() == pytest.approx(exact, abs=1e-5, nan_ok=True)
    assert (doubting < sure - 1e-3).sum() > 10
