"""The jobs and the fast code must agree with the plain implementation of the default measure."""

import itertools
import random

import numpy as np
import pytest

from jobs.generate import dense
from tests.support import dumps
from tests.support.reference import stem as stem_of
from tests.support.reference_scorer import Scorer
from tests.support.reference_ssa import Corpus, Vectors, dot, hubness, unit
from tests.support.running import built
from tests.support.wikis import COMMON, FIELDS, STOP, TOPICS

WORDS = " ".join([*TOPICS.values(), COMMON]).split()
UNSEEN = ["nonmusical", "guitartruck", "tigerlike"]
UNKNOWN = ["zzyzx", "zzyzxa", "zzyzazx", "quux", "40", "41", "not"]


@pytest.fixture(scope="module")
def corpus(pages):
    return Corpus(pages)


@pytest.fixture(scope="module")
def stored(model):
    return vectors_in(model)


@pytest.fixture(scope="module")
def plain(dump, tmp_path_factory):
    """The vectors as the SVD leaves them, without the singular values and the senses' topics."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dense, "BREADTH", 0)
        patch.setattr(dense, "SENSES_WEIGHT", 0)
        return vectors_in(built(dumps.write(tmp_path_factory.mktemp("d") / "d", dump.read_bytes())))


def vectors_in(model):
    store = model.store
    contexts = [*map(stem_of, store.context_stems)]

    def named(name, numbers, weights):
        return {name(int(n)): weight / 255 for n, weight in zip(numbers, weights, strict=True)}

    return {
        stem_of(key): Vectors(
            unit(named(store.title, *found.concepts)),
            named(store.title, *found.senses),
            *(unit(dict(enumerate(axes.tolist()))) for axes in (found.topic, found.usage)),
            named(contexts.__getitem__, *found.collocates),
            found.hubness,
        )
        for key, found in ((word.stem, store.vectors(word)) for word in store.vocabulary())
    }


def test_sparse_vectors(corpus, stored):
    assert stored.keys() == corpus.vocabulary
    for stem, found in stored.items():
        expected = corpus.vectors(stem)
        for name in ("concepts", "senses", "collocates"):
            assert getattr(found, name) == pytest.approx(getattr(expected, name), abs=0.01), stem


@pytest.mark.parametrize("space", ["topic", "usage"])
def test_dense_vectors_have_the_cosines_of_a_whole_svd(corpus, plain, space):
    """The steps of subspace iteration come close to the weakest axes, but do not reach them."""
    pairs, exact = [*itertools.combinations(plain, 2)], getattr(corpus, space)
    found = [dot(getattr(plain[a], space), getattr(plain[b], space)) for a, b in pairs]
    errors = np.subtract(found, [dot(exact[a], exact[b]) for a, b in pairs])
    assert np.abs(errors).mean() < 0.03


def test_hubness(plain):
    """It is taken before smoothing, which here moves only "clawss", a trail after a link."""
    topics = {stem: found.topic for stem, found in plain.items()}
    for stem, found in plain.items():
        if stem not in ("claw", "clawss"):
            assert found.hubness == pytest.approx(hubness(stem, topics), abs=0.01)


def check(model, pairs):
    """Each way to a score gives the reference's."""
    expected = pytest.approx([*itertools.starmap(Scorer(model).score, pairs)], abs=0.012)
    assert model.score_many(pairs) == expected
    assert [model.score(*pair) for pair in pairs] == expected
    assert model.matrix(*zip(*pairs, strict=True), unknown="nan").diagonal() == expected
    assert [model.explain(*pair).score for pair in pairs[:40]] == model.score_many(
        pairs[:40]
    ).tolist()


def test_words(model):
    check(model, [*itertools.product(WORDS[::2] + UNSEEN, WORDS[::9] + UNSEEN)])


def test_texts(model):
    rng, pieces = random.Random(0), [*WORDS, *STOP * 3, *UNSEEN, *UNKNOWN * 2]

    def text():
        size = rng.choice([0, 1, 2, 3, 8, 8, 20, 45, 70])
        return " ".join([*rng.choices(pieces, k=size), rng.choice(WORDS)])

    pairs = [(text(), text()) for _ in range(150)]
    check(model, [*pairs, ("it is so", "it is as"), ("not tiger", "tiger")])


def test_names_alone_and_in_texts(named):
    rng, words = random.Random(0), " ".join(FIELDS).split()
    names = [name for field in FIELDS.values() for name in field.items()]
    sides = [f"[[{title}]]" for _, title in names]
    sides += [anchor.lower() for anchor, _ in names if anchor not in ("The Who", "No Doubt")]

    def text():
        return " ".join(rng.sample([*sides, *words], rng.choice([1, 1, 2, 6])))

    check(
        named,
        [(rng.choice(sides), text()) for _ in range(100)] + [(text(), text()) for _ in range(80)],
    )
