"""What a release of format 3 stored must open in every later one. Never rebuild these files.

All are of `made_up_wiki(articles=16)`, built with --lsa --pmi --shards 1 and one Wikidata id. The
bridge joins it to a wiki in rot13. Each of the two has a search index that was added to, and the
model a whole pack, a shrunk one, and a classifier of each kind.
"""

import json
import shutil
from datetime import date
from pathlib import Path

import pytest

import ssa_core
from ssa_core.apps.classification import Classifier
from ssa_core.apps.search import Index
from ssa_core.cli import main
from tests.ssa_core.store.test_format_1 import check
from tests.support.running import tables

FOLDER = Path(__file__).parent
EXPECTED = json.loads((FOLDER / "format-3.json").read_text("utf-8"))


@pytest.fixture
def stored():
    return ssa_core.load(FOLDER / "format-3")


@pytest.mark.parametrize(
    ("name", "scores"),
    [
        ("format-3", "scores"),
        ("format-3.ssa", "scores"),
        ("format-3-shrunk.ssa", "shrunk"),
        ("format-3-bridge", "bridge"),
    ],
)
def test_each_gives_the_scores_names_and_ids_that_it_gave(name, scores):
    check(FOLDER / name, EXPECTED[scores])
    model, title = ssa_core.load(FOLDER / name), EXPECTED["name"]
    assert model.link(title, [(0, len(title))])[0].title == title
    assert model.concept("Q42").title == title


@pytest.mark.parametrize("name", ["format-3.flat.xz", "format-3.ssa"])
def test_one_file_becomes_the_same_folder(name, tmp_path):
    assert main(["import", str(FOLDER / name), "--model", str(tmp_path / "m")]) == 0
    assert tables(tmp_path / "m") == tables(FOLDER / "format-3")


@pytest.mark.parametrize("name", ["format-3", "format-3-bridge"])
def test_a_search_index_opens_and_can_be_changed(name, tmp_path):
    model = ssa_core.load(FOLDER / name)
    path = shutil.copytree(FOLDER / f"{name}.index", tmp_path / "index")
    index = Index.load(model, path)
    assert [(own.id, own.fields) for own in index.documents] == [
        (id, {"year": year, "day": date(year, 5, 1)})
        for id, year in [("a", 2024), ("b", 2025), ("c", 2025)]
    ]
    assert index.search("lion")[0].id == "a"
    assert index.search("lion truck", where="day>=2025-01")[0].id == "b"
    index.remove(["b"])
    index.save(path)
    assert [own.id for own in Index.load(model, path).documents] == ["a", "c"]


@pytest.mark.parametrize("kind", ["examples", "names"])
def test_a_classifier_gives_the_choices_that_it_gave(stored, kind):
    classifier = Classifier.load(stored, FOLDER / f"format-3-{kind}.classifier.json")
    for text, label, *figures in EXPECTED["choices"][kind]:
        (choice,) = classifier.classify(text)
        assert choice.label == label
        assert [choice.score, choice.fit] == pytest.approx(figures, abs=1e-3)


def test_a_vector_in_a_users_store_still_matches(stored):
    (vector,) = stored.embed(["The lion hunted 2 xqzy"])
    assert vector == pytest.approx(EXPECTED["vector"], abs=1e-3)
