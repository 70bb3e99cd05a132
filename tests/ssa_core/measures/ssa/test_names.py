"""Names, wiki links and senses in scores and explanations."""

import re

import numpy as np
import pytest

import ssa_core
from ssa_core.apps.page import explanation_page
from ssa_core.apps.sklearn import ConceptVectorizer
from ssa_core.results.explanation import Explanation
from ssa_core.results.parts import Part
from ssa_core.text.splits import Prefixes
from tests.support import dumps
from tests.support.running import built
from tests.support.wikis import TOPICS, wiki_of_names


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


@pytest.mark.filterwarnings("ignore:the model has no concept")
def test_one_by_one_and_together_agree(named):
    sides = ["hot dog", "[[Venus]]", "venus", "Ada Quill", "a puppy", "It was a hot dog.", "[[No]]"]
    expected = [named.score(a, b, unknown="nan") for a in sides for b in sides]
    assert named.matrix(sides, unknown="nan").ravel() == pytest.approx(
        expected, nan_ok=True, abs=1e-6
    )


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


def test_brackets_that_name_nothing_are_text_and_get_a_warning(named):
    for words in "orbit comet", "orbit":
        with pytest.warns(ssa_core.UnknownWordWarning, match=f"no concept '{words}'"):
            explanation = named.explain(f"[[{words}]]", "Venus")
        with pytest.warns(ssa_core.UnknownWordWarning, match=f"no concept '{words}'"):
            assert named.score(f"[[{words}]]", "Venus") == named.score(words, "Venus")
        assert f"[[{words}]] names no concept" in str(explanation)


def test_a_negation_inside_a_name_is_none(named):
    assert named.score("No Doubt", "The Who") == named.score("[[No Doubt]]", "The Who") > 0.5


def test_a_short_form_and_a_synonym_match(named):
    for a, b in ("Ada Quill", "Quill"), ("sausage", "frankfurter"):
        pair = f"The {a} is known.", f"The {b} is known."
        assert named.score(*pair) > 0.8 > 0.7 > named.score(pair[0], "The comet is known.")
        assert (a, b) in [pairing[:2] for pairing in named.explain(*pair).pairings]


@pytest.mark.parametrize(
    ("text", "words", "title"),
    [
        ("hot dogs", "hot dogs", "Hot dog"),
        ("Mercury (planet)", "Mercury (planet)", "Mercury (planet)"),
        ("the Milky Way.", "Milky Way", "Milky Way"),
        ("They saw Ada Quill near the telescope.", "Ada Quill", "Ada Quill"),
    ],
)
@pytest.mark.parametrize("other", ["comet", "heavy metal", "A rocket probe in solar orbit."])
def test_a_sense_that_is_named_gives_the_very_score(named, text, words, title, other):
    explanation = named.explain(text, other)
    assert explanation.senses[0] == (0, words, title)
    assert f'"{words}" is taken as {title}' in str(explanation)
    assert "is taken as <a href=" in explanation_page(named, text, other)
    assert named.score(text.replace(words, f"[[{title}]]"), other) == explanation.score


def test_a_single_word_is_scored_in_all_its_senses_and_none_is_named(named):
    assert not named.explain("mercury", "comet").senses
    assert min(named.score("mercury", other) for other in ("comet", "furnace")) > 0.3


def test_a_proper_name_needs_its_capitals_in_a_text_that_has_some(named):
    assert named.explain("They saw the Milky Way there.", "comet").senses
    assert named.explain("they saw the milky way there", "comet").senses
    assert not named.explain("They took the milky way home.", "comet").senses


def test_an_explanation_leads_with_a_sentence_and_its_standing(named):
    related, unrelated = named.explain("orbit", "comet"), named.explain("orbit", "kennel")
    assert str(related).splitlines()[1:3] == [related.summary, related.standing]
    assert "related: both " in related.summary
    assert related.percentile > 75 > unrelated.percentile
    assert unrelated.summary == "The model finds no clear link between them."
    assert not any(part.evidence for part in unrelated.parts)
    texts = named.explain("The rocket left its orbit.", "A rocket passed the comet.")
    assert 'both mention "rocket", and "orbit" goes with "comet"' in texts.summary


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
        assert sum(share for _, share in part.evidence) <= part.score + 1e-9


def test_tiny_parts_are_gathered():
    parts = [Part("concepts", 0.5, []), Part("usage", 0.001, []), Part("senses", 0.004, [])]
    assert str(Explanation(0.505, parts)).splitlines()[2:] == [
        "  0.500  concepts",
        "  0.005  other     senses; usage",
    ]


def test_evidence_leaves_out_one_off_concepts_and_those_of_other_topics(model):
    titles = [*model.store.titles()]
    shown = [title for title, _ in model.explain("tiger", "lion", None).parts[0].evidence]
    assert model.store.concepts.mentions(np.array([*map(titles.index, shown)])).min() >= 5
    words = {word for title in shown for word in title.lower().split()}
    assert words & {*TOPICS["Animals"].split()}
    assert not words & {*TOPICS["Music"].split()}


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


def test_the_linker_chooses_a_names_sense_by_its_own_text(tmp_path):
    pages = wiki_of_names()
    for title, text in pages.items():
        pages[title] = re.sub(r"\|[Mm]ercury\]", "|Quick Silver]", text)
    model = built(dumps.write(tmp_path / "wiki.xml", dumps.xml(pages)))
    for words, title in ("solar orbit", "Mercury (planet)"), ("toxic alloy", "Mercury (element)"):
        text = f"{words} of Quick Silver"
        (sense,) = model.explain(text, "comet").senses
        assert sense.title == model.link(text)[-1].title == title
        assert model.score(text, "comet") == model.score(f"{words} of [[{title}]]", "comet")
