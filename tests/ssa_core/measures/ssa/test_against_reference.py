"""The jobs and the fast code must agree with the plain implementation of the default measure."""

import itertools
import random

import numpy as np
import pytest

from jobs.generate import dense
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.settings import PhraseSettings
from ssa_core.text.phrases import phrase_hash
from tests.support import dumps
from tests.support.reference import stem as stem_of
from tests.support.reference_phrases import PhraseScorer
from tests.support.reference_ssa import Corpus, Scorer, Vectors, dot, hubness, unit
from tests.support.running import built
from tests.support.wikis import COMMON, STOP, TOPICS

WORDS = " ".join([*TOPICS.values(), COMMON]).split()
UNSEEN = ["nonmusical", "guitartruck", "tigerlike"]
UNKNOWN = ["zzyzx", "zzyzxa", "quux", "40", "41", "not"]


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


@pytest.fixture(scope="module")
def scorer(model, corpus, stored):
    found = {stem_of(key): phrase_hash([key]) for key in model.store.context_stems}
    entries = {stem: model.store.names["en"].get(h) for stem, h in found.items()}
    capitals = {stem_of(w.stem) for w in model.store.vocabulary() if w.spelling[0].isupper()}
    return Scorer(corpus, stored, entries, capitals)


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


def check(model, scorer, pairs, measure="ssa"):
    expected = pytest.approx([scorer.score(*pair) for pair in pairs], abs=1e-4)  # Topics are bytes.
    assert model.score_many(pairs, measure) == expected
    assert [model.score(*pair, measure) for pair in pairs] == expected


def test_words(model, scorer):
    check(model, scorer, [*itertools.product(WORDS + UNSEEN, WORDS[::5] + UNSEEN)])


class WithoutNames(Ssa):
    def read_many(self, texts, reader):
        return reader.read_many(texts)


def test_texts(model, scorer):
    rng, pieces = random.Random(0), [*WORDS, *STOP * 3, *UNSEEN, *UNKNOWN * 2]

    def text():
        size = rng.choice([0, 1, 3, 8, 8, 20, 70])
        return " ".join([*rng.choices(pieces, k=size), rng.choice(WORDS)])

    pairs = [(text(), text()) for _ in range(150)]
    pairs += [("it is here", "it is there"), ("not tiger", "tiger"), ("a big cat", "tiger fur")]
    pairs += [(f"{word} {a}", f"{word} {b}") for word in WORDS for a, b in [rng.sample(WORDS, 2)]]
    check(model, scorer, pairs, WithoutNames(model.store, phrases=PhraseSettings(shares=(0, 0, 0))))


def test_phrases(model, stored, corpus):
    reference, rng = PhraseScorer(model, stored, corpus), random.Random(0)
    titles = [t for t in model.store.titles() if {*t.lower().split()} <= {*WORDS}]
    names = [title.lower() for title in titles if " " in title]
    sides = [*names[::3], *(f"[[{title}]]" for title in titles[::9]), *WORDS]
    pairs = [(rng.choice(names), rng.choice(sides)) for _ in range(150)]
    check(model, reference, [(a, b) for a, b in pairs if a != b])
