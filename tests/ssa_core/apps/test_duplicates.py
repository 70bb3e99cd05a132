import random

from ssa_core.apps.duplicates import duplicates, groups
from tests.support.wikis import texts_by_topic

PRODUCTS = [
    "Acme KX-TG6700 cordless phone, black",
    "Acme KX-TG9300 cordless phone, black",
    "acme kxtg6700 black cordless telephone",
    "A grand piano",
    "Acme KX-TG4500 cordless phone, black",
]


def test_a_model_number_counts_more_than_wording(model):
    assert duplicates(model, PRODUCTS, top=1)[0][:2] == (0, 2)


def test_misspelt_copies_are_found_among_many(model):
    rng, texts = random.Random(0), [text for _, text in texts_by_topic([100] * 4, 8)]
    texts = [f"{text} {rng.randrange(10**6)}" for text in texts]
    copies = [text.replace("e", "", 1) for text in texts[:20]]
    pairs = duplicates(model, texts + copies, top=20)
    assert {pair[:2] for pair in pairs} == {(n, 400 + n) for n in range(20)}
    assert [pair.score for pair in pairs] == sorted((pair.score for pair in pairs), reverse=True)
    between = duplicates(model, texts, top=20, others=copies)
    assert {pair[:2] for pair in between} == {(n, n) for n in range(20)}


def test_copies_score_1_and_blanks_are_none(model):
    pairs = duplicates(model, ["A tiger.", "", "a  TIGER", " ", "piano", "a tiger"])
    assert pairs == [(0, 2, 1), (0, 5, 1), (2, 5, 1)]
    assert groups(pairs) == [[0, 2, 5]]


def test_too_few_for_a_pair(model):
    assert duplicates(model, []) == duplicates(model, ["car"]) == groups([]) == []


def test_a_point_between_digits_counts(model):
    assert duplicates(model, ["cable 1.5 m", "cable 15 m"], top=1)[0].score < 1


def test_very_many_copies_make_one_group_of_few_pairs(model):
    pairs = duplicates(model, ["n/a"] * 5000)
    assert (len(pairs), groups(pairs)) == (4999, [[*range(5000)]])
