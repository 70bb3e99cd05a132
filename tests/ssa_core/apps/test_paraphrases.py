import pytest

from ssa_core.apps.paraphrases import THRESHOLD, Paraphrase

TEXT = "The tiger hunts the lion in the jungle."


@pytest.mark.parametrize(
    ("other", "is_paraphrase"),
    [
        ("In the jungle, the tiger is hunting the lion.", True),
        ("The lion hunts the tiger in the jungle.", False),
        ("The tiger does not hunt the lion in the jungle.", False),
        ("A predator has claws and fur.", False),
    ],
)
def test_related_is_not_enough(model, other, is_paraphrase):
    measure = Paraphrase(model.store)
    score = model.score(TEXT, other, measure)
    assert (score >= THRESHOLD) == is_paraphrase
    assert (
        score
        == model.score(other, TEXT, measure)
        == model.matrix([TEXT] * 9, [other] * 9, measure)[0, 0]
    )


@pytest.mark.parametrize(
    ("a", "b"), [("rises", "falls"), ("is 18", "is 45"), ("is stable", "is unstable")]
)
def test_one_word_can_contradict(model, a, b):
    assert (
        model.score(*(f"The fuel of the truck {own}." for own in (a, b)), Paraphrase(model.store))
        < THRESHOLD
    )
