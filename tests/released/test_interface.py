"""A program written against a release keeps working. Each VERSION.json says what one offered."""

import json
import re
from pathlib import Path

import pytest

from ssa_core.apps.classification import classify
from ssa_core.apps.clustering import cluster
from ssa_core.apps.duplicates import duplicates
from ssa_core.apps.expansion import expand
from ssa_core.apps.grading import assess
from ssa_core.apps.search import Index
from ssa_core.evaluation.evaluation import evaluate
from ssa_core.evaluation.ratings import read_ratings
from ssa_core.languages.together import Together
from ssa_core.languages.translators import Lexicon
from ssa_core.measures import Measure
from ssa_core.measures.reading import Text
from ssa_core.store.values import Profile, Word
from tests.released.interface import interface
from tests.support.wikis import foreign

RELEASES = {
    path.stem: json.loads(path.read_text()) for path in Path(__file__).parent.glob("*.json")
}


def offered(part):
    cases = [(v, *item) for v, release in RELEASES.items() for item in release[part].items()]
    ids = [f"{version} {name}" for version, name, _ in cases]
    return pytest.mark.parametrize(("name", "then"), [case[1:] for case in cases], ids=ids)


@pytest.fixture(scope="module")
def now(model, foreign_model, tmp_path_factory):
    return interface(model, foreign_model, tmp_path_factory.mktemp("interface"))


@offered("calls")
def test_a_call_keeps_its_parameters_and_new_ones_are_optional(now, name, then):
    present = {parameter[0]: parameter for parameter in now["calls"][name]}
    positional = [p[0] for p in then if p[1] != "keyword_only"]
    assert [*present][: len(positional)] == positional
    for parameter in then:
        assert present.pop(parameter[0])[: len(parameter)] == parameter
    assert [p for p in present.values() if len(p) == 2] == []


@offered("classes")
def test_a_class_keeps_its_shape(now, name, then):
    present = now["classes"][name]
    assert {*present["abstract"]} <= {*then["abstract"]}
    assert present["tuple"] == then["tuple"]
    assert {*present["errors"]} >= {*then["errors"]}


@offered("flags")
def test_a_command_keeps_its_flags(now, name, then):
    for flag, takes in then.items():
        present = now["flags"][name][flag]
        assert {*present} >= {*takes} if isinstance(takes, list) else present == takes, flag


@offered("measures")
def test_measures_keep_their_names(now, name, then):
    assert {*now["measures"][name]} >= {*then}


@offered("routes")
def test_a_route_keeps_its_fields(now, name, then):
    assert {*now["routes"][name]} >= {*then}


@offered("keys")
def test_a_result_keeps_its_keys_and_their_types(now, name, then):
    for key in {*then} - {*now["keys"][name]}:
        path, _, kind = key.rpartition(": ")
        assert kind in ("list", "NoneType"), key  # What was empty may since have been filled.
        assert any(re.match(rf"{re.escape(path)}[.[:]", found) for found in now["keys"][name]), key


@offered("columns")
def test_new_columns_follow_the_old(now, name, then):
    assert now["columns"][name][: len(then)] == then


def has(result, names):
    return all(hasattr(result, name) for name in names.split())


def test_results_have_the_attributes_that_the_docs_show(named, tmp_path):
    texts = ["molten zinc", "a lunar eclipse", "molten zinc alloy", "the comet"]
    explanation = named.explain("Milky Way", "zincs orbit")
    assert has(explanation, "score parts senses guesses")
    assert has(explanation.parts[0], "name score evidence")
    assert has(explanation.senses[0], "side words title")
    assert has(named, "manifest languages store")
    assert has(named.manifest, "format language settings inputs counts skipped credit licence")
    (hit,) = Index.of(named, texts).search("comet", top=1)
    assert (hit.number, hit.score, hit.title, hit.text) == tuple(hit)
    assert has(hit, "id fields passage parts")
    assert has(classify(named, texts, ["zinc", "comet"])[0], "label score fit concepts")
    assert has(cluster(named, texts, count=2)[0], "name members")
    assert [len(pair) for pair in duplicates(named, texts, top=1)] == [3]
    assert has(assess(named, texts, "zinc")[0], "score covers misses flags")
    assert len(expand(named, "zinc")) == 2
    (tmp_path / "a.csv").write_text("zinc,acid,3\nzinc,comet,1\ncomet,lunar,2\n")
    result = evaluate("ssa", named.score_many, read_ratings(tmp_path / "a.csv"))
    assert has(result, "spearman spearman_interval coverage")


def test_a_combined_score_has_its_attributes(model, foreign_model):
    lexicon = Lexicon([(word, foreign(word)) for word in ("tiger", "lion")], model, foreign_model)
    combined = Together(model, [(foreign_model, lexicon)]).score("tiger", "lion")
    assert has(combined, "score scores pairs left_out")


class SharedConcepts(Measure):
    """A user's measure, which uses all that the API page offers to one."""

    def score_words(self, a, b):
        assert isinstance(a, Word)
        assert has(a, "stem frequency articles spelling")
        first, second = (self.store.profile("pmi", word) for word in (a, b))
        assert isinstance(first, Profile)
        assert len(first.concepts) == len(first.weights)
        shared = {*map(self.store.title, first.concepts)} & {
            *map(self.store.title, second.concepts)
        }
        return len(shared) / self.store.manifest.counts.concepts

    def score_texts(self, a, b):
        assert isinstance(a, Text)
        assert has(a, "words spellings stems language")
        return float(self.word_matrix(a.words, b.words).mean())


def test_a_users_measure_serves_every_call(model):
    measure = SharedConcepts(model.store)
    tiger, lion = (dict(model.profile(word, None, "ssa-n")) for word in ("tiger", "lion"))
    expected = len(tiger.keys() & lion) / model.manifest.counts.concepts
    assert model.score("Tigers", "lion", measure) == expected > 0
    assert model.matrix(["tiger", "lion tiger"], ["lion"], measure).ravel().tolist() == (
        pytest.approx([expected, (1 + expected) / 2])
    )
    word, score = model.neighbors("tiger", 1, measure)[0]
    assert score == model.score("tiger", word, measure)
