import pickle

import pytest
from scipy.stats import chi2_contingency

import ssa_core
from ssa_core.apps.tagging import Tag, distinctive_tags, tag
from ssa_core.apps.tagging.concepts import Title
from ssa_core.linking import linker
from tests.support import dumps
from tests.support.running import built
from tests.support.wikis import wiki_of_names

SKY = (
    "Venus is in orbit. A probe saw Venus, and a comet near Venus in the Milky Way. Ben Stone ate."
)
FOOD = "Grill a hot dog with mustard and a fried sausage, and a hot dog with onion."


def titles(tags):
    return [own.title for own in tags]


def test_the_main_concept_comes_first_with_its_mentions(named):
    (first, *others), food = tag(named, [SKY, FOOD])
    assert (first.title, first.id, first.named, food[0].title) == (
        "Venus",
        "Venus",
        True,
        "Hot dog",
    )
    assert [SKY[m.start : m.end] for m in first.mentions] == ["Venus"] * 3
    scores = [own.score for own in (first, *others)]
    assert scores == sorted(scores, reverse=True)
    assert 0 < scores[-1] < scores[0] < 1
    assert pickle.loads(pickle.dumps(first)) == first


def test_a_subject_that_is_never_named_has_the_mentions_that_point_to_it(named):
    text = "The probe passed Venus and the Milky Way."
    (tags,) = tag(named, text, top=None, threshold=0)
    unnamed = {own.title: own for own in tags if not own.named}
    assert [text[m.start : m.end] for m in unnamed["Ada Quill"].mentions] == ["Venus", "Milky Way"]
    assert "Hot dog" not in titles(tags)


def test_tags_do_not_depend_on_the_other_texts(named):
    texts = ["", SKY, "of the", FOOD, "£5 in 2005", SKY]
    assert tag(named, texts) == [tag(named, text)[0] for text in texts]
    assert tag(named, []) == []
    assert tag(named, ["", " "]) == [[], []]


def test_a_book_is_tagged_across_its_parts(named, monkeypatch):
    monkeypatch.setattr(linker, "PART_LENGTH", 1000)
    book = f"{FOOD}\n\n" + f"{SKY}\n\n" * 100
    ((first,),) = tag(named, book, top=1)
    assert [book[m.start : m.end] for m in first.mentions] == ["Venus"] * 300


def test_titles_are_left_out_through_redirects(named):
    assert "Sausage" in titles(tag(named, FOOD)[0])
    with pytest.warns(UserWarning, match="'Nowhere' is to be left out"):
        (tags,) = tag(named, FOOD, exclude=["frank", "Nowhere"])
    assert "Hot dog" in titles(tags)
    assert "Sausage" not in titles(tags)


def test_two_concepts_of_one_thing_give_one_tag(tmp_path):
    pages = wiki_of_names()
    more = " [[Comets]] orbit [[Comet]] probe [[Dipper]] [[Ursa Major|Dipper]] [[Ursa Major]]"
    pages = {title: text + more * ("orbit" in text) for title, text in pages.items()}
    model = built(dumps.write(tmp_path / "wiki.xml", dumps.xml(pages)))
    text = "In orbit: [[Comets]], [[Comet]], [[Dipper]], [[Ursa Major]] and [[Venus]]."
    found = {*titles(tag(model, text, top=None, threshold=0)[0])}
    assert [len(found & same) for same in ({"Comet", "Comets"}, {"Dipper", "Ursa Major"})] == [1, 1]
    assert "Venus" in found


@pytest.mark.parametrize(
    ("worse", "better", "is_repeated"),
    [
        ("lib dem", "liber democrat", True),
        ("european union", "eu", True),
        ("mayor", "london mayor", True),
        ("ada mari quill", "ada quill", True),
        ("london mayor", "london", False),
        ("labour parti", "conserv parti", False),
    ],
)
def test_a_title_that_adds_nothing(worse, better, is_repeated):
    assert Title(1, worse.split(), set()).repeats(Title(2, better.split(), set())) == is_repeated


@pytest.mark.parametrize("wrong", [{"top": -1}, {"threshold": 2}, {"vocabulary": "terms.csv"}])
def test_bad_arguments_are_refused(named, wrong):
    with pytest.raises(ssa_core.UsageError):
        tag(named, [SKY], **wrong)


def test_a_groups_tags_are_those_that_the_rest_lacks():
    rows = ["all a", "all a", "all a b", "all", "all b", "all b", "all b"]
    tags = [[Tag(name, name, 0.5, [], True) for name in row.split()] for row in rows]
    found = distinctive_tags(tags, "xxxxyyy")
    assert {group: titles(own) for group, own in found.items()} == {"x": ["a"], "y": ["b"]}
    expected = chi2_contingency([[3, 0], [1, 3]], False, "log-likelihood").statistic
    assert found["y"][0][2:] == pytest.approx((expected, 1, 0.25))
