import numpy as np
import pytest

from jobs.learn import training
from jobs.learn.following import Learnt
from jobs.learn.pairs import Pairs, with_words
from ssa_core.store.rows import taken
from ssa_core.store.values import SparseRows
from ssa_core.store.word_vectors import SparseVectors, VectorRows, unit_rows

WORDS, TOPICS, AXES = 400, 20, 24


def pairs_of(count, related, seed=0):
    """Word n is of the topic n % TOPICS. The last twenty are of none, and stand in every text."""
    rng = np.random.default_rng(seed)
    topics = rng.integers(TOPICS, size=count)

    def side(own):
        words = own[:, None] + TOPICS * rng.integers(WORDS // TOPICS - 1, size=(count, 5))
        words[:, 0] = rng.integers(WORDS - TOPICS, WORDS, count)
        return SparseRows(np.arange(count + 1) * 5, words.ravel().astype("u2"), np.ones(5 * count))

    others = topics if related else rng.permutation(topics)
    keys = rng.integers(1 << 63, size=count).astype(np.uint64)
    return Pairs(keys, np.arange(count) < count // 20, side(topics), side(others))


def start():
    return unit_rows(np.random.default_rng(1).standard_normal((WORDS, AXES), np.float32))


def test_the_gradient_is_that_of_the_loss():
    def loss(sums):
        firsts, seconds = np.split(sums / np.linalg.norm(sums, axis=1, keepdims=True), 2)
        odds = np.exp(training.SCALE * firsts @ seconds.T)
        return np.mean([np.log(odds.sum(axis) / odds.diagonal()) for axis in (0, 1)])

    rng = np.random.default_rng(0)
    sums, change = rng.standard_normal((2, 12, 5))
    expected = (loss(sums + 1e-6 * change) - loss(sums - 1e-6 * change)) / 2e-6
    assert np.sum(training.gradient(sums) * change) == pytest.approx(expected, rel=1e-4)


def test_training_finds_the_topics_and_the_words_that_say_nothing():
    pairs = pairs_of(60_000, related=True)
    vectors, _, report = training.train(start(), pairs, 50)
    assert report.steps == 50
    units, lengths = unit_rows(vectors), np.linalg.norm(vectors, axis=1)
    assert np.mean(np.vecdot(units[:300], units[TOPICS:][:300])) > 0.5
    assert lengths[-TOPICS:].mean() < 0.85 * lengths[:-TOPICS].mean()
    shuffled = np.random.default_rng(2).permutation(60_000)
    assert np.array_equal(
        training.train(start(), training.taken(pairs, shuffled), 50).vectors, vectors
    )


def test_the_counted_vectors_stay_where_training_does_harm():
    """Only the held-out pairs belong together, and the counted vectors know their topics."""
    counted = np.eye(TOPICS, dtype=np.float32)[np.arange(WORDS) % TOPICS]
    good, noise = pairs_of(40_000, related=True), pairs_of(40_000, related=False)
    pairs = good._replace(seconds=_spliced(good, noise))
    trained = training.train(counted, pairs, 30)
    assert (trained.report.steps, trained.vectors is counted) == (0, True)


def _spliced(good, noise):
    is_held_out = good.seconds.spread(good.held_out)
    return good.seconds._replace(
        columns=np.where(is_held_out, good.seconds.columns, noise.seconds.columns)
    )


def test_too_few_pairs_train_nothing():
    assert training.train(start(), pairs_of(3000, related=True), 50).report.steps == 0


def test_other_words_move_as_the_trained_ones_did():
    counted, turn = start(), np.linalg.qr(start()[:AXES])[0]
    trained = training.Trained(counted[:300] @ turn, np.ones(300, np.float32), None)
    none = SparseRows(np.zeros(WORDS + 1, int), np.empty(0, "u4"), np.empty(0, "u1"))
    ones = np.ones(WORDS)
    rows = VectorRows.of(SparseVectors(none, none, none), -ones, ones, ones, counted, counted)
    numbers = np.where(np.arange(WORDS) < 300, np.arange(WORDS), -1)
    moved = Learnt.of(counted[:300], trained).applied(rows, ones, numbers)
    assert np.vecdot(moved.unit_axes()[0], counted @ turn).min() > 0.95


def test_the_order_of_articles_does_not_matter():
    pairs = pairs_of(12_000, related=True)
    alike = with_words(np.zeros(12_000, np.uint64), pairs.firsts)  # as if all had one title
    pairs = pairs._replace(keys=with_words(alike, pairs.seconds))
    turned = taken(pairs, np.roll(np.arange(12_000), 5000))
    first, second = (training.train(start(), own, 3) for own in (pairs, turned))
    assert first.report.steps
    assert (first.vectors == second.vectors).all()
