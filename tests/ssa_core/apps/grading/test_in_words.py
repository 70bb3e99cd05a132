from pathlib import Path

import pandas as pd
import pytest

import ssa_core
from ssa_core.apps.grading import Flag, assess, grade
from ssa_core.apps.grading.keys import Point, points_of

KEY = "The tiger hunts its prey in the jungle"


def test_more_of_the_key_scores_more(model):
    answers = [KEY.upper(), "Tigers hunt prey", "A tiger", "A lion", "A guitar", ""]
    scores = grade(model, answers, [KEY]).tolist()
    assert (scores[0], scores[-1]) == (1, 0)
    assert scores[1] > scores[2] > scores[3] > scores[4]


def test_it_is_not_symmetric(model):
    assert grade(model, [KEY], "tigers hunt")[0] > grade(model, ["tigers hunt"], KEY)[0]


def test_the_questions_words_count_for_little(model):
    question, answers = "What does the tiger hunt?", ["tigers hunt a lot", "prey in jungles"]
    echo, telling = grade(model, answers, KEY, question)
    assert echo < 0.7 * grade(model, answers, KEY)[0]
    assert telling > 2 * echo
    assert assess(model, [question], KEY, question)[0].flags == [Flag.NO_ANSWER]


def test_the_best_answers_widen_the_key(model):
    good = ["The tiger hunts prey with a truck", "Tigers hunt in the jungle by truck"]
    widened, other = grade(model, ["by truck", "by piano", *good], KEY)[:2]
    assert widened > max(other, grade(model, ["by truck"], KEY)[0]) + 0.05


def test_a_class_that_misses_half_the_key_is_not_its_own_key(model):
    halves = ["tigers hunt", "Tigers hunt.", "the tiger hunts", "a tiger is hunting"]
    assert grade(model, halves, KEY).max() < grade(model, halves[:1], KEY)[0] + 0.2


def test_neither_order_nor_copies_change_a_score(model):
    answers = ["a tiger hunts", "prey of the lion", "the jungle", "a tiger by truck", "a truck"]
    scores = grade(model, answers, KEY)
    assert grade(model, answers[::-1] + answers[:1] * 9, KEY)[4::-1] == pytest.approx(scores)


@pytest.mark.parametrize("between", [" ", ", ", " and the "])
def test_padding_does_not_pay(model, between):
    related = [word for word, _ in model.neighbors("tiger", 14) if word not in KEY]
    plain, padded = grade(model, ["tigers hunt", f"tigers hunt. {between.join(related)}"], KEY)
    assert padded < plain


@pytest.mark.parametrize("answer", ["", " ", "NO ANSWER", "-", "???", "I don't know", "n/a", None])
def test_no_answer_scores_nothing(model, answer):
    (found,) = assess(model, pd.Series([answer]), "I know the answer of the tiger")
    assert (found.score, found.flags) == (0, [Flag.NO_ANSWER])


@pytest.mark.parametrize(
    ("key", "answer", "denies"),
    [
        (KEY, "The tiger does not hunt its prey in the jungle", True),
        (KEY, "It is not true that tigers hunt prey in the jungle", True),
        (KEY, "The tiger hunts prey in the jungle, not in the river", False),
        (KEY, "The tiger not only hunts prey in the jungle", False),
        ("A tiger has no engine", "A tiger has an engine", True),
        ("A tiger has no engine", "An engine is not in a tiger", False),
        ("The fuel increases", "The fuel decreases", True),
        ("The fuel increases", "The fuel does not decrease", False),
        ("The fuel increases", "The fuel rises", False),
        ("The engine is stable", "The engine is unstable", True),
        ("Tigers hunt before music", "Tigers hunt after music", True),
        ("It is", "It is not", True),
        ("hypotonic", "hypertonic", True),
        ("Fuel goes from high to low", "Fuel goes from low to high", True),
        ("No, a tiger has fur", "Yes, a tiger has fur", True),
    ],
)
def test_a_denial_is_no_good_answer(model, key, answer, denies):
    (found,) = assess(model, [answer], key)
    assert (Flag.DENIES in found.flags, found.score < 0.15) == (denies, denies)


def test_a_misspelling_is_the_word(model):
    (found,) = assess(model, ["the jungel"], "jungle")
    assert (found.score, found.covers, found.flags) == (1, ["jungle ~ jungel"], [Flag.CLOSE])


def test_the_keys_words_in_another_order_are_flagged(model):
    assert assess(model, ["prey tigers hunt"], "tigers hunt prey")[0].flags == [Flag.OTHER_ORDER]


def test_swapped_roles_deny_the_key(model):
    (found,) = assess(model, ["prey hunts tigers"], "tigers hunt prey")
    assert (found.score < 0.15, found.flags) == (True, [Flag.DENIES])
    assert assess(model, ["fuel times road"], "road times fuel")[0].score > 0.7


def test_denying_one_key_is_not_mended_by_another(model):
    keys = ["tigers hunt prey in the jungle at night", "tigers hunt"]
    assert assess(model, ["tigers never hunt"], keys)[0].flags == [Flag.DENIES]


def test_one_word_stands_in_for_one(model):
    (found,) = assess(model, ["lion"], "tiger, claws and prey")
    assert (len(found.covers), len(found.misses), found.evidence) == (1, 2, ["lion"])


def test_a_choice_of_answers_earns_less(model):
    one, several = assess(model, ["it is a tiger", "tiger or piano"], "tiger")
    assert (one.score, several.flags) == (1, [Flag.SEVERAL])
    assert several.score < 0.5


def test_each_of_the_keys_is_right(model):
    assert grade(model, ["tiger", "5", "piano"], ["tiger", "5"]).round().tolist() == [1, 1, 0]


def test_points_count_by_their_marks(model):
    key = "tigers hunt [3]; trucks need fuel [1]"
    both, first, second = assess(
        model, ["Trucks need fuel and tigers hunt", "Tigers hunt", "Trucks need fuel"], key
    )
    assert [both.score, first.score, second.score] == pytest.approx([1, 0.75, 0.25])
    assert (first.covers, first.misses) == (["tigers hunt"], ["trucks need fuel"])


@pytest.mark.parametrize("key", ["O(1)", "(1) tigers (2) lions", "the tiger (2)", "a[1] and b[2]"])
def test_other_brackets_are_no_marks(key):
    assert points_of(key) == [Point(key)]


@pytest.mark.parametrize("keys", [[], "", ["tiger", " "]])
def test_a_blank_key_is_refused(model, keys):
    with pytest.raises(ssa_core.UsageError, match="key"):
        grade(model, ["tiger"], keys)


def test_models_of_format_1_grade():
    stored = Path(__file__).parents[2] / "store"
    good, poor = grade(ssa_core.load(stored / "format-1"), ["tigers hunt prey", "a car"], KEY)
    assert good > 0.5 > poor
    good, poor = grade(ssa_core.load(stored / "format-1-bridge"), ["yvba", "gehpx"], "lion")
    assert good > poor
