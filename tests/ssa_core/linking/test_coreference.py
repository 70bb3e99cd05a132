import pytest

from tests.support import dumps
from tests.support.running import built
from tests.support.wikis import wiki_of_names


def titles(model, text, words):
    """Of each mention of some words: by default, with no context, and as a given span."""
    spans = [
        (start, start + len(words)) for start in range(len(text)) if text.startswith(words, start)
    ]
    spotted = model.link(text, threshold=0), model.find_names([text], threshold=0)[0]
    found = [[{m[:2]: m.title for m in own}.get(span) for span in spans] for own in spotted]
    assert found[0][-1] == found[1][-1] == model.link(text, spans[-1:])[0].title
    return found[0]


@pytest.mark.parametrize("person", ["Ada Stone", "Ben Stone"])
@pytest.mark.parametrize(
    "later", ["Later, Stone left.", "Stone left.", "Ms Stone left.", "So did Dr. Stone."]
)
def test_a_surname_is_the_person_named_before(named, person, later):
    assert titles(named, f"We met {person}. {later}", "Stone")[-1] == person


def test_of_two_persons_it_is_the_last_one_named(named):
    text = "We met Ada Stone, and Stone left. We met Ben Stone, and Stone sang."
    assert titles(named, text, "Stone") == [None, "Ada Stone", None, "Ben Stone"]


def test_a_headline_has_the_surname_first(named):
    text = "Stone quits\n\nWe met Ben Stone, and Stone sang."
    assert titles(named, text, "Stone") == ["Ben Stone", None, "Ben Stone"]


@pytest.mark.parametrize("surname", ["Venus", "Sausage", "Quill"])
@pytest.mark.parametrize("title", ["", "Ms "])
def test_a_person_whom_the_model_lacks_gets_no_namesake(named, surname, title):
    assert titles(named, f"A probe was seen by {title}{surname} today.", surname) != [None]
    text = f"Zora {surname} spoke. A probe was seen by {title}{surname} today."
    assert titles(named, text, surname) == [None, None]


def test_a_name_with_an_article_is_no_person(named):
    assert titles(named, "We saw the Zora Venus. Then Venus rose.", "Venus")[-1] == "Venus"


@pytest.mark.parametrize("before", ["Solar", "On Monday", "A toxic Solar"])
def test_another_word_with_a_capital_makes_no_new_person(named, before):
    text = f"We met Ben Stone. {before} Stone left. Then Stone sang."
    assert titles(named, text, "Stone") == [None, "Ben Stone", "Ben Stone"]


def test_a_headline_makes_no_person_of_a_well_known_name(named):
    text = "Comet Eclipse Venus\n\nA probe saw Venus in orbit."
    assert titles(named, text, "Venus")[-1] == "Venus"


def test_a_longer_name_that_starts_with_the_surname_stays(named):
    text = "Zora Ada spoke, and [[Ben Stone|Ben Milky]] saw the Milky Way with Ada Quill."
    mentions = named.link(text, threshold=0)
    assert [own.title for own in mentions] == ["Ben Stone", "Milky Way", "Ada Quill"]


def test_a_given_span_may_be_a_possessive(named):
    text = "We met Ben Stone. Stone's dog left."
    assert named.link(text, [(18, 25)])[0].title == "Ben Stone"


def test_a_surname_of_two_words(named):
    text = "We met [[Ben Stone|Ben Van Quill]]. Then Van Quill left."
    assert titles(named, text, "Van Quill")[-1] == "Ben Stone"


def test_a_title_before_a_surname_makes_no_other_name(tmp_path):
    pages = wiki_of_names() | {"Album": "The riff of [[Ms. Stone]] on tour. " * 20}
    model = built(dumps.write(tmp_path / "wiki.xml", dumps.xml(pages)))
    assert model.link("We like Ms Stone.")[0].title == "Ms. Stone"
    text = "We met Ada Stone. Ms Stone left."
    assert [own.title for own in model.link(text)] == ["Ada Stone"] * 2
    assert model.link(text, [(18, 26)])[0].title == "Ada Stone"


def test_one_text_says_nothing_of_another(named):
    _, (second,) = named.find_names(["We met Zora Venus.", "A probe saw Venus."])
    assert second.title == "Venus"


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("The Space Flight Agency spoke. Then the SFA left.", "Space Flight Agency"),
        ("[[Space Flight Agency]] spoke to the SFA.", "Space Flight Agency"),
        ("The Space Flight Agency (SFA) spoke. SFA left.", "Space Flight Agency"),
        ("The Space Flight Agency (SfA) spoke to the SFA.", "Space Flight Agency"),
        ("A solar fuel array (SFA) of the Space Flight Agency: the SFA works.", None),
    ],
)
def test_an_abbreviation_is_its_long_form(named, text, title):
    assert {*titles(named, text, "SFA")} == {title}


@pytest.mark.parametrize(
    ("long_form", "title"),
    [("hot dog", "Zinc"), ("zero interest nominal credit", None)],
)
def test_a_definition_wins_over_the_wikis_sense(named, long_form, title):
    text = f"We like {long_form} (ZINC) a lot. Molten ZINC is toxic."
    assert titles(named, text, "ZINC")[-1] == title


def test_a_long_form_need_have_no_capitals(named):
    assert (
        titles(named, "They smelt heavy metal (HM) here. HM is toxic.", "HM") == ["Heavy metal"] * 2
    )
