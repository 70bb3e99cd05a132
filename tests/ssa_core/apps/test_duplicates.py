import random

import pytest

from ssa_core.apps.duplicates import duplicates, groups
from tests.support.wikis import texts_by_topic

PRODUCTS = [
    "Acme KX-TG6700 cordless phone, black",
    "Acme KX-TG9300 cordless phone, black",
    "acme kxtg6700 black cordless telephone",
    "A grand piano",
    "Acme KX-TG4500 cordless phone, black",
]


def test_a_model_number_counts_more_than_wording():
    assert duplicates(None, PRODUCTS, top=1)[0][:2] == (0, 2)


def test_misspelt_copies_are_found_among_many():
    rng, texts = random.Random(0), [text for _, text in texts_by_topic([100] * 4, 8)]
    texts = [f"{text} {rng.randrange(10**6)}" for text in texts]
    copies = [text.replace("e", "", 1) for text in texts[:20]]
    pairs = duplicates(None, texts + copies, top=20)
    assert {pair[:2] for pair in pairs} == {(n, 400 + n) for n in range(20)}
    assert [pair.score for pair in pairs] == sorted((pair.score for pair in pairs), reverse=True)
    between = duplicates(None, texts, top=20, others=copies)
    assert {pair[:2] for pair in between} == {(n, n) for n in range(20)}


def test_copies_score_1_and_blanks_are_none():
    pairs = duplicates(None, ["A tiger.", "", "a  TIGER", " ", "piano", "a tiger"])
    assert pairs == [(0, 2, 1), (0, 5, 1), (2, 5, 1)]
    assert groups(pairs) == [[0, 2, 5]]


def test_too_few_for_a_pair():
    assert duplicates(None, []) == duplicates(None, ["car"]) == groups([]) == []


def test_a_point_between_digits_counts():
    assert duplicates(None, ["cable 1.5 m", "cable 15 m"], top=1)[0].score < 1


def test_very_many_copies_make_one_group_of_few_pairs():
    pairs = duplicates(None, ["n/a"] * 5000)
    assert (len(pairs), groups(pairs)) == (4999, [[*range(5000)]])


def test_accents_make_no_difference():
    assert duplicates(None, ["Café Noël, Łódź", "cafe noel lodz", "か", "が"]) == [(0, 1, 1)]


@pytest.mark.parametrize(("letters", "others"), [(8, 0), (8, 100), (400, 100)])
def test_form_letters_are_one_group_however_many(letters, others, monkeypatch):
    monkeypatch.setattr("ssa_core.apps.duplicates._WORK", 0)  # as in a very large collection
    monkeypatch.setattr("ssa_core.apps.duplicates._LEAST_WORK", 50)
    rng, names = random.Random(0), ["Ada", "Ben", "Chloe", "Dmitri", "Eve", "Farid"]
    texts = [
        f"Dear {rng.choice(names)}, your order {rng.randrange(10**6)} has left our warehouse, and "
        "should reach you within three working days. Thank you for shopping with us."
        for _ in range(letters)
    ]
    texts += [text for _, text in texts_by_topic([others // 4] * 4, 8)]
    assert [*range(letters)] in groups(duplicates(None, texts))


def test_a_series_of_short_records_is_no_group():
    assert (
        duplicates(None, [f"Acme KX-TG{n}00 cordless phone, black" for n in range(11, 99, 11)])
        == []
    )


def test_only_the_same_words_in_the_same_order_score_1():
    same = ["O’Brien,John", "O'Brien John"]
    others = ["take .5 mg", "take 5 mg", "from Rome to Oslo", "from Oslo to Rome"]
    assert [pair[:2] for pair in duplicates(None, same + others) if pair.score == 1] == [(0, 1)]


def test_a_short_form_letter():
    names = "Ada", "Ben", "Chloe", "Dmitri", "Eve", "Farid", "Gus", "Hana"
    texts = [
        f"Dear {name}, your order {n * 1237} has been shipped and will arrive soon."
        for n, name in enumerate(names, 1)
    ]
    assert groups(duplicates(None, texts)) == [[*range(8)]]
