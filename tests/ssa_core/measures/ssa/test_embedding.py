import numpy as np
import pytest
from scipy.stats import pearsonr

from tests.support.wikis import texts_by_topic


def test_dot_products_follow_the_scores(model):
    texts = [text for _, text in texts_by_topic([5] * 4)]
    vectors, above = model.embed(texts), np.triu_indices(len(texts), 1)
    assert (vectors.shape, vectors.dtype) == ((20, 1024), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert pearsonr((vectors @ vectors.T)[above], model.matrix(texts)[above])[0] > 0.85
    assert np.array_equal(model.embed(texts[3:4]), vectors[3:4])


def test_an_unknown_word_matches_only_itself(model):
    own, longer, other, empty = model.embed(["xqzy", "xqzy tiger", "wvvk", "the"])
    assert own @ longer > 0.4 > 0.3 > abs(own @ other)
    assert not empty.any()
    assert model.embed([]).shape == (0, 1024)
    with pytest.raises(TypeError):
        model.embed("one text")
