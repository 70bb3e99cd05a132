"""A program written against a release keeps working. Each VERSION.json says what one offered."""

import json
import re
from pathlib import Path

import pytest

from ssa_core.measures import Measure
from ssa_core.measures.reading import Text
from ssa_core.store.values import Word
from tests.released.interface import interface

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


@offered("keys")
def test_a_result_keeps_its_keys_and_their_types(now, name, then):
    for key in {*then} - {*now["keys"][name]}:
        path, _, kind = key.rpartition(": ")
        assert kind in ("list", "NoneType"), key  # What was empty may since have been filled.
        assert any(re.match(rf"{re.escape(path)}[.[:]", found) for found in now["keys"][name]), key


@offered("columns")
def test_new_columns_follow_the_old(now, name, then):
    assert now["columns"][name][: len(then)] == then


class SharedConcepts(Measure):
    """A user's measure, which uses all that the API page offers to one."""

    table = "pmi"

    def profile(self, word: Word):
        return self.store.profile(self.table, word)

    def score_words(self, a: Word, b: Word):
        first, second = ({*map(self.store.title, self.profile(w).concepts)} for w in (a, b))
        return len(first & second) / self.store.manifest.counts.concepts

    def score_texts(self, a: Text, b: Text):
        return float(self.word_matrix(a.words, b.words).mean())


def test_a_users_measure_serves_every_call(model):
    measure = SharedConcepts(model.store)
    tiger, lion = (dict(model.profile(word, None, "ssa-n")) for word in ("tiger", "lion"))
    expected = len(tiger.keys() & lion) / model.manifest.counts.concepts
    assert model.score("Tigers", "lion", measure) == expected > 0
    assert model.matrix(["tiger", "lion tiger"], ["lion"], measure).ravel().tolist() == (
        pytest.approx([expected, (1 + expected) / 2])
    )
    assert dict(model.profile("tiger", None, measure)) == tiger
    word, score = model.neighbors("tiger", 1, measure)[0]
    assert score == model.score("tiger", word, measure)
