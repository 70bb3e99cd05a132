import pytest

from ssa_core.apps.classification import classify
from ssa_core.errors import UsageError
from tests.support.wikis import TOPICS, texts_by_topic

LABELS = dict(zip(TOPICS, ["tiger", "car", "music", "faith"], strict=True))


@pytest.mark.parametrize("sizes", [(1, 0, 0, 0), (30, 30, 30, 30), (160, 40, 10, 3), (60, 0, 0, 0)])
def test_labels_of_any_sizes(model, sizes):
    topics, texts = zip(*texts_by_topic(sizes), strict=True)
    choices = classify(model, texts, LABELS.values())
    assert [choice.label for choice in choices] == [*map(LABELS.get, topics)]
    assert all(0 < choice.score <= 1 and 0 < choice.fit < 1 for choice in choices)


def test_a_description_or_examples_stand_for_an_unknown_name(model):
    labels = {"qqq": "lions and their prey", "zzz": ["a truck", "the highway"]}
    assert [c.label for c in classify(model, ["engine", "cub"], labels)] == ["zzz", "qqq"]
    with pytest.raises(UsageError, match="'qqq': describe it"):
        classify(model, ["car"], ["qqq", "car"])


def test_none_of_these(model):
    choices = classify(
        model, ["lion prey", "piano song", "zzyzx", ""], ["tiger", "car"], threshold=0.6
    )
    assert [choice.label for choice in choices] == ["tiger", None, None, None]


def test_the_concepts_are_the_labels(model):
    (choice,) = classify(model, "lion prey", ["tiger", "car"])
    assert {*choice.concepts} <= dict(model.profile("tiger", None)).keys()
    assert len(choice.concepts) == 3
