import pytest

from ssa_core.apps.clustering import NO_TOPIC, cluster
from ssa_core.apps.views.cluster_map import cluster_page
from ssa_core.errors import UsageError
from tests.support.wikis import TOPICS, texts_by_topic


@pytest.mark.parametrize("count", [4, None])
def test_groups_are_the_topics_and_are_named_by_their_concepts(model, count):
    topics, texts = zip(*texts_by_topic([20, 16, 12, 8]), strict=True)
    *found, rest = cluster(model, [*texts, "zzyzx"], count)
    assert [{topics[n] for n in group.members} for group in found] == [{t} for t in TOPICS]
    for group, words in zip(found, TOPICS.values(), strict=True):
        assert group.name.lower().replace(",", "").split()[0] in words.split()
    assert (rest.name, rest.members) == (NO_TOPIC, [len(texts)])


def test_very_few_texts(model):
    assert cluster(model, []) == []
    assert [group.members for group in cluster(model, ["car", "car"], 2)] == [[0, 1]]
    with pytest.raises(UsageError, match="cannot make 3 groups"):
        cluster(model, ["car"], 3)


def test_the_map_has_a_dot_for_each_text_which_stays_text(model):
    texts = [f"<script>{text}" for _, text in texts_by_topic([3] * 4)]
    page = cluster_page(model, texts, cluster(model, texts, 4))
    assert (page.count("<circle"), page.count("<script")) == (12, 0)


def test_a_map_of_copies(model):
    assert cluster_page(model, ["car"] * 6, cluster(model, ["car"] * 6)).count("<circle") == 6
