"""The jobs and the fast code must agree with the plain implementation of the default measure."""

import itertools
import random

import numpy as np
import pytest

from ssa_core.store.tables import SSA
from tests.support.reference import stem as stem_of
from tests.support.reference_ssa import Corpus, Scorer, Vectors, dot, hubness, unit
from tests.support.wikis import COMMON, STOP, TOPICS

WORDS = " ".join([*TOPICS.values(), COMMON]).split()
UNSEEN = ["nonmusical", "guitartruck", "tigerlike"]
UNKNOWN = ["zzyzx", "zzyzxa", "quux", "40", "41", "not"]


@pytest.fixture(scope="module")
def corpus(pages):
    return Corpus(pages)


@pytest.fixture(scope="module")
def stored(model):
    store = model.store
    contexts = [*map(stem_of, store.context_stems)]

    def named(name, numbers, weights):
        return {name(int(n)): weight / 255 for n, weight in zip(numbers, weights, strict=True)}

    return {
        stem_of(key): Vectors(
            unit(named(store.title, *found.concepts)),
            named(store.title, found.senses, found.sense_weights),
            *(unit(dict(enumerate(axes.tolist()))) for axes in (found.topic, found.usage)),
            named(contexts.__getitem__, found.collocates, found.collocate_weights),
            found.hubness,
        )
        for key, found in store.items(SSA)
    }


def test_sparse_vectors(corpus, stored):
    assert stored.keys() == corpus.vocabulary
    for stem, found in stored.items():
        expected = corpus.vectors(stem)
        for name in ("concepts", "senses", "collocates"):
            assert getattr(found, name) == pytest.approx(getattr(expected, name), abs=0.01), stem


@pytest.mark.parametrize("space", ["topic", "usage"])
def test_dense_vectors_have_the_cosines_of_a_whole_svd(corpus, stored, space):
    """The steps of subspace iteration come close to the weakest axes, but do not reach them."""
    pairs, exact = [*itertools.combinations(stored, 2)], getattr(corpus, space)
    found = [dot(getattr(stored[a], space), getattr(stored[b], space)) for a, b in pairs]
    errors = np.subtract(found, [dot(exact[a], exact[b]) for a, b in pairs])
    assert np.abs(errors).mean() < 0.03


def test_hubness(stored):
    """It is taken before smoothing, which here moves only "clawss", a trail after a link."""
    topics = {stem: found.topic for stem, found in stored.items()}
    for stem, found in stored.items():
        if stem not in ("claw", "clawss"):
            assert found.hubness == pytest.approx(hubness(stem, topics), abs=0.01)


def check(model, scorer, pairs):
    expected = pytest.approx([scorer.score(*pair) for pair in pairs], abs=1e-5)
    assert model.score_many(pairs) == expected
    assert [model.score(*pair) for pair in pairs] == expected


def test_words(model, corpus, stored):
    check(model, Scorer(corpus, stored), [*itertools.product(WORDS + UNSEEN, WORDS[::5] + UNSEEN)])


def test_texts(model, corpus, stored):
    scorer, rng = Scorer(corpus, stored), random.Random(0)
    phrases = sorted(map(" ".join, scorer.phrases))
    pieces = [*WORDS, *STOP * 3, *UNSEEN, *UNKNOWN * 2, *phrases[::3]]

    def text():
        size = rng.choice([0, 1, 3, 8, 8, 20, 70])
        return " ".join([*rng.choices(pieces, k=size), rng.choice(WORDS)])

    pairs = [(text(), text()) for _ in range(150)]
    pairs += [("it is here", "it is there"), ("not tiger", "tiger"), ("a big cat", "tiger fur")]
    check(model, scorer, pairs)
