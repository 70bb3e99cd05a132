"""Names, wiki links and senses in scores and explanations."""

import pytest

import ssa_core
from ssa_core.apps.page import explanation_page
from ssa_core.apps.sklearn import ConceptVectorizer
from ssa_core.measures.ssa.measure import Ssa
from ssa_core.measures.ssa.settings import TextSettings
from ssa_core.results.explanation import Explanation
from ssa_core.results.parts import Part
from ssa_core.text.splits import Prefixes


@pytest.mark.parametrize(
    ("text", "closer", "further"),
    [
        ("hot dog", "sausage", "puppy"),
        ("Ada Quill", "Venus", "Ada Stone"),
        ("[[Mercury (planet)]]", "Venus", "zinc"),
        ("[[Mercury (element)]]", "zinc", "Venus"),
        ("[[Quicksilver|orbit]]", "zinc", "Venus"),
        ("Lonely Probe", "Milky Way", "heavy metal"),
        ("mustard snack", "hot dog", "guide dog"),  # The dump never links it.
        ("The Who", "drum", "comet"),
        ("[[!!!]]", "drum", "comet"),
        ("We had a hot dog there.", "We had a sausage there.", "We had a dog there."),
        ("They saw [[Mercury (element)]].", "They saw zinc.", "They saw Venus."),
    ],
)
def test_a_name_is_scored_as_what_it_names(named, text, closer, further):
    assert named.score(text, closer) == named.score(closer, text) > named.score(text, further) + 0.1


def test_one_by_one_and_together_agree(named):
    sides = ["hot dog", "[[Venus]]", "venus", "Ada Quill", "a puppy", "It was a hot dog.", "[[No]]"]
    expected = [named.score(a, b, unknown="nan") for a in sides for b in sides]
    assert named.matrix(sides, unknown="nan").ravel() == pytest.approx(expected, nan_ok=True, abs=0)


def test_case_inflection_and_labels_do_not_matter(named):
    assert named.score("ada quill", "Milky Way") == named.score("ADA QUILL", "milky way")
    assert named.score("the Milky Way", "Milky Way") == 1
    assert named.score("the Milky Way", "zinc") == pytest.approx(
        named.score("Milky Way", "zinc"), abs=0.01
    )
    assert named.score("hot dogs", "a Hot Dog") == 1
    assert named.score("[[Quicksilver|it]]", "[[Mercury (element)]]") == 1
    assert named.score("[[Mercury (planet)]]", "[[Mercury (element)]]") < 0.9


def test_a_wiki_link_takes_nothing_from_its_words_other_senses(named):
    assert named.score("[[Mercury (element)]]", "comet") < 0.2 * named.score("mercury", "comet")


def test_brackets_that_name_nothing_are_text(named):
    assert named.score("[[orbit comet]]", "Venus") == named.score("orbit comet", "Venus")
    assert named.score("[[orbit]]", "comet") == named.score("orbit", "comet")


def test_a_negation_inside_a_name_is_none(named):
    assert named.score("No Doubt", "The Who") > 0.7


def test_a_short_form_and_a_synonym_match_fully(named):
    for a, b in ("Ada Quill", "Quill"), ("sausage", "frankfurter"):
        pair = f"The {a} is known.", f"The {b} is known."
        assert named.score(*pair) == pytest.approx(
            named.score(pair[0], f"{pair[0]} It is."), abs=0.08
        )
        assert (a, b) in [pairing[:2] for pairing in named.explain(*pair).pairings]


def test_a_shared_word_in_two_senses_counts_for_less(named):
    blind = Ssa(named.store, texts=TextSettings(other_sense=0))
    apart, alike = (
        ("the orbit of mercury", "the toxic mercury"),
        ("the orbit of mercury", "a solar mercury"),
    )
    assert named.score(*apart) < 0.7 * named.score(*apart, blind)
    assert named.score(*alike) == named.score(*alike, blind)


@pytest.mark.parametrize(
    ("other", "sense"),
    [
        ("Milky Way", "Mercury (planet)"),
        ("heavy metal", "Mercury (element)"),
        ("telescope", "Mercury (planet)"),
        ("furnace", "Mercury (element)"),
    ],
)
def test_each_side_is_taken_in_the_sense_that_suits_the_other(named, other, sense):
    explanation = named.explain("Mercury", other)
    assert explanation.senses[0] == (0, "Mercury", sense)
    assert f'"Mercury" is taken as {sense}' in str(explanation)
    assert "is taken as <a href=" in explanation_page(named, "Mercury", other)


@pytest.mark.parametrize(
    "pair",
    [
        ("hot dog", "sausage"),
        ("fried hot dog", "pork snack"),
        ("[[Venus]]", "Ada Quill"),
        ("zinc", "mercury"),
    ],
)
def test_the_parts_and_their_concepts_add_up(named, pair):
    explanation = named.explain(*pair, top=None)
    parts = {part.name: part for part in explanation.parts}
    assert sum(part.score for part in explanation.parts) == pytest.approx(named.score(*pair))
    assert sum(part.score for part in explanation.shown_parts()) == pytest.approx(explanation.score)
    for part in parts["concepts"], parts["senses"]:
        assert sum(share for _, share in part.evidence) == pytest.approx(part.score)


def test_tiny_parts_are_gathered():
    parts = [Part("concepts", 0.5, []), Part("usage", 0.001, []), Part("company", 0.004, [])]
    assert str(Explanation(0.505, parts)).splitlines()[1:] == [
        "  0.500  concepts",
        "  0.005  other     company; usage",
    ]


def test_a_cut_list_leaves_out_one_off_concepts(model):
    def mentions(top):
        shared = model.explain("tiger", "lion", top).parts[0].evidence
        return [model.store.concepts.row(titles.index(title)).mentions for title, _ in shared]

    titles = [*model.store.titles()]
    assert min(mentions(None)) < 5 <= min(mentions(1000))
    assert sum(mentions(5)) >= sum(mentions(None)[:5])


def test_company_names_other_words(named):
    company = named.explain("orbit", "comet").parts[-1]
    assert company.evidence
    assert not {"orbit", "comet"} & {word for word, _ in company.evidence}


def test_a_guess_is_said_and_is_less_bold_with_a_made_up_prefix(named):
    explanation = named.explain("pyrocket", "orbit")
    assert explanation.guesses == [(0, "pyrocket", ["rocket"])]
    assert '"pyrocket" is unknown, and guessed from "rocket"' in str(explanation)
    assert explanation.score < 0.7 * named.score("rocketful", "orbit")


def test_a_prefix_is_trusted_as_far_as_common_words_have_it():
    prefixes = Prefixes(["happy", "unhappy", "kind", "unkind", "under", "pylon", "torch"])
    assert [*map(prefixes.trust, ["", "un", "py"])] == [1, 0.5, 0]


def test_the_profile_and_neighbors_of_a_name(named):
    food = {"Hot dog", "Sausage", "Café Noël"}
    assert {title for title, _ in named.profile("hot dog", 2)} <= food
    near = named.neighbors("hot dog", 2, kind="concepts")
    assert {title for title, _ in near} <= food - {"Hot dog"} | {
        f"Report {n}" for n in range(2, 100, 5)
    }
    assert [score for _, score in near] == [named.score("hot dog", f"[[{t}]]") for t, _ in near]
    assert not {"hot", "dog", "puppy"} & {word for word, _ in named.neighbors("hot dog")}
    vectorizer = ConceptVectorizer(named, top=3).fit(["[[Mercury (element)]]"])
    assert "Zinc" in vectorizer.get_feature_names_out()


def test_wrong_kinds_of_neighbors(named):
    with pytest.raises(ssa_core.UsageError, match="kind must be"):
        named.neighbors("zinc", kind="titles")
    with pytest.raises(ssa_core.UsageError, match="only the measure ssa"):
        named.neighbors("zinc", measure="esa", kind="concepts")
