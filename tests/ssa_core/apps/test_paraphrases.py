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
