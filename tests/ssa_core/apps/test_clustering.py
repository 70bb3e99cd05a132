import pytest

from ssa_core.apps.clustering import NO_TOPIC, cluster
from ssa_core.apps.views.cluster_map import cluster_page
from ssa_core.errors import UsageError
from tests.support.serving import browser, chromium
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
    assert len(cluster(model, ["Let's see a car", "It won't be a tiger"], 2)) == 2
    assert [group.members for group in cluster(model, ["car", "car"], 2)] == [[0, 1]]
    with pytest.raises(UsageError, match="cannot make 3 groups"):
        cluster(model, ["car"], 3)


def test_the_map_has_a_dot_for_each_text_which_stays_text(model):
    texts = [f"<script>{text}" for _, text in texts_by_topic([3] * 4)]
    page = cluster_page(model, texts, cluster(model, texts, 4))
    assert (page.count("<circle"), page.count("<script")) == (12, 0)


def test_a_map_of_copies(model):
    assert cluster_page(model, ["car"] * 6, cluster(model, ["car"] * 6)).count("<circle") == 6


def test_no_two_groups_have_one_name(model):
    texts = [text for _, text in texts_by_topic([120, 0, 0, 0])]
    names = [group.name for group in cluster(model, texts, 25)]
    assert len({*names}) == len(names) == 25


def test_a_groups_concepts_are_its_texts_tags(named):
    texts = [f"{text} {n}" for text in ("A probe saw Venus", "Grill a hot dog") for n in range(3)]
    assert {group.concepts[0] for group in cluster(named, texts, 2)} == {"Venus", "Hot dog"}


@pytest.mark.skipif(not chromium(), reason="needs Chromium")
def test_on_a_phone_each_number_lies_on_its_group_and_a_dot_leads_to_its_text(model):
    texts = [text for _, text in texts_by_topic([20] * 4)]
    with browser() as opened:
        page = opened.new_page(viewport={"width": 320, "height": 600})
        page.set_content(cluster_page(model, texts, cluster(model, texts, 4)))
        assert page.evaluate("document.documentElement.scrollWidth") == 320
        for number, badge in enumerate(page.locator(".map .badge").all(), 1):
            box = badge.bounding_box()
            centre = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
            dot = page.evaluate(
                "([x, y]) => document.elementsFromPoint(x, y)"
                ".find(e => e.tagName == 'circle').getAttribute('fill')",
                centre,
            )
            assert (badge.inner_text(), dot in badge.get_attribute("style")) == (str(number), True)
        last = page.locator(".map svg a").last
        last.dispatch_event("click")
        page.locator(last.get_attribute("href")).wait_for(timeout=5000)
