import json
import pickle
import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from ssa_core.apps.classification import Classifier, classify, examples
from ssa_core.errors import FileError, ModelError, UsageError
from tests.support.wikis import TOPICS, texts_by_topic

LABELS = dict(zip(TOPICS, ["tiger", "car", "music", "faith"], strict=True))
EXAMPLES = {
    True: ["the zqxa is slow", "my zqxa stops", "one zqxa more"],
    2.5: ["the wvutka is slow", "my wvutka stops", "no wvutka here"],
    "other": ["tiger prey", "piano song", "a tiger song"],
}


@pytest.mark.parametrize("sizes", [(1, 0, 0, 0), (30, 30, 30, 30), (160, 40, 10, 3), (60, 0, 0, 0)])
def test_labels_of_any_sizes(model, sizes):
    topics, texts = zip(*texts_by_topic(sizes), strict=True)
    choices = classify(model, texts, LABELS.values())
    assert [choice.label for choice in choices] == [*map(LABELS.get, topics)]
    assert all(0 < choice.score <= 1 and 0 < choice.fit < 1 for choice in choices)


def test_a_description_or_examples_stand_for_an_unknown_name(model):
    for about in "a truck on the highway", ["a truck", "the highway"]:
        labels = {"qqq": "lions and their prey", "zzz": about}
        assert [c.label for c in classify(model, ["engine", "cub"], labels)] == ["zzz", "qqq"]
    with pytest.raises(UsageError, match="'qqq': describe it"):
        classify(model, ["car"], ["qqq", "car"])


def test_none_of_these(model):
    choices = classify(
        model, ["lion prey", "piano song", "zzyzx", ""], ["tiger", "car"], threshold=0.6
    )
    assert [choice.label for choice in choices] == ["tiger", None, None, None]


def test_the_reason_is_the_texts_own(named):
    text = "In the early years the telescope saw Venus, and a sausage."
    (choice,) = classify(named, text, ["orbit", "kennel"])
    assert ({*choice.words}, choice.concepts) == ({"telescope", "Venus"}, ["Venus"])
    copy = pickle.loads(pickle.dumps(choice))
    assert (copy, copy.words) == (choice, choice.words)


def test_self_training_has_no_order_and_a_switch(model):
    texts = [text for _, text in texts_by_topic([30, 20, 10, 5], 2)]
    together = classify(model, texts, LABELS.values())
    assert together == classify(model, texts[::-1], LABELS.values())[::-1]
    alone = classify(model, texts, LABELS.values(), learn=False)
    assert alone[:3] == [
        classify(model, text, LABELS.values(), learn=False)[0] for text in texts[:3]
    ]
    assert alone != together


def test_self_training_grows_smoothly(model):
    texts = [text for _, text in texts_by_topic([20] * 4, 2)]
    random.Random(0).shuffle(texts)
    classifiers = (Classifier.fit(model, LABELS.values(), texts[:size]) for size in range(0, 60))
    scores = [own.classify("lion engine prey")[0].scores["tiger"] for own in classifiers]
    assert 0 < np.abs(np.diff(scores)).max() < 0.1


def test_with_examples_a_text_is_labelled_by_itself(model):
    texts = ["zqxa broke", *["lion prey jungle"] * 50]
    assert classify(model, texts, EXAMPLES)[0] == classify(model, texts[0], EXAMPLES)[0]


def test_unknown_words_and_stop_words_tell_labels_apart(model):
    labels = {"up": ["turn it on", "put the zqxa on"], "down": ["turn it off", "put the zqxa off"]}
    assert [c.label for c in classify(model, ["car off", "car on"], labels)] == ["down", "up"]
    (choice,) = classify(model, "Two Wvutkas", EXAMPLES)
    assert (choice.label, choice.words) == (2.5, ["Wvutkas"])


def test_multi_gives_none_one_or_several(model):
    texts = ["the zqxa and the wvutka", "a zqxa failed", "bjkl", ""]
    choices = classify(model, texts, EXAMPLES, multi=True)
    assert [{*choice.labels} for choice in choices] == [{True, 2.5}, {True}, set(), set()]
    assert all({n for n, s in c.scores.items() if s >= 0.5} == {*c.labels} for c in choices)
    by_names = classify(model, ["tiger car", "lion", "zzyzx"], LABELS.values(), multi=True)
    assert [{*choice.labels} for choice in by_names] == [{"tiger", "car"}, {"tiger"}, set()]


def test_each_label_has_a_score(model):
    (choice,) = classify(model, "a zqxa", EXAMPLES)
    assert ([*choice.scores], choice.scores[True]) == ([*EXAMPLES], choice.score)
    assert sum(choice.scores.values()) == pytest.approx(1, abs=1e-5)


def test_the_held_out_figures_are_those_of_leaving_each_out(model):
    labels = {
        "a": ["lion prey", "lion cub", "truck road"],
        "b": ["truck fuel", "truck road wheel", "fuel wheel"],
    }
    wrong = [
        (label, chosen)
        for label, texts in labels.items()
        for text in texts
        for rest in [labels | {label: [own for own in texts if own != text]}]
        if (chosen := classify(model, text, rest)[0].label) != label
    ]
    held_out = Classifier.fit(model, labels).held_out
    assert ("a", "b") in wrong
    assert held_out.accuracy == pytest.approx(1 - len(wrong) / 6)
    assert {(a, b): count for a, b, count in held_out.confusions} == Counter(wrong)


def test_many_examples_are_dealt_out_and_a_rare_label_stays(model, monkeypatch):
    monkeypatch.setattr(examples, "MOST_AT_ONCE", 40)
    labels = defaultdict(list)
    for topic, text in texts_by_topic([200, 60, 10, 2]):
        labels[topic].append(text)
    topics, texts = zip(*texts_by_topic([3] * 4, 4), strict=True)
    assert [choice.label for choice in classify(model, texts, labels)] == [*topics]


@pytest.mark.parametrize("labels", [EXAMPLES, [*LABELS.values()]])
def test_a_saved_classifier_gives_the_same_for_one_text(model, named, labels, tmp_path):
    texts = [*(text for _, text in texts_by_topic([10] * 4, 2)), "a zqxa"]
    classifier = Classifier.fit(model, labels, texts)
    classifier.save(path := tmp_path / "saved.json")
    classifier.save(path)
    assert (json.loads(path.read_text())["labels"], path.stat().st_mode & 0o777) == (
        [*labels],
        0o600,
    )
    for again in Classifier.load(model, path), pickle.loads(pickle.dumps(classifier)):
        assert [again.classify(text)[0] for text in texts] == classifier.classify(texts)
    with pytest.raises(ModelError, match="another model"):
        Classifier.load(named, path)
    path.write_text(path.read_text().replace('"labels":[', '"labels":["more",'))
    with pytest.raises(FileError, match="damaged"):
        Classifier.load(model, path)


def test_examples_for_one_label_do_not_ruin_the_others(model):
    topics, texts = zip(*texts_by_topic([6] * 4), strict=True)
    labels = dict.fromkeys(LABELS.values(), "") | {"tiger": [*texts[:5]]}
    assert [choice.label for choice in classify(model, texts, labels)] == [*map(LABELS.get, topics)]
