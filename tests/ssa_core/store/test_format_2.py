"""What a release of format 2 stored must open in every later one. Never rebuild these files.

All are of `made_up_wiki(articles=16)`, built with --lsa --pmi --shards 1. The bridge joins it to a
wiki in rot13. Each of the two has a search index, and the model a whole pack and a shrunk one.
"""

import json
from pathlib import Path

import pytest

import ssa_core
from ssa_core.apps.search import Index
from ssa_core.cli import main
from tests.ssa_core.store.test_format_1 import check
from tests.support.running import tables

FOLDER = Path(__file__).parent
EXPECTED = json.loads((FOLDER / "format-2.json").read_text("utf-8"))


@pytest.mark.parametrize(
    ("name", "scores"),
    [
        ("format-2", "scores"),
        ("format-2.ssa", "scores"),
        ("format-2-shrunk.ssa", "shrunk"),
        ("format-2-bridge", "bridge"),
    ],
)
def test_each_gives_the_scores_and_names_that_it_gave(name, scores):
    check(FOLDER / name, EXPECTED[scores])
    model, title = ssa_core.load(FOLDER / name), EXPECTED["name"]
    assert model.link(title, [(0, len(title))])[0].title == title
    assert model.neighbors("tiger")


def test_a_bridge_knows_the_names_of_its_second_language():
    bridge = ssa_core.load(FOLDER / "format-2-bridge")
    assert [sense.title for sense in bridge.senses("Pynjf", language="xx")] == ["Claws"]


@pytest.mark.parametrize("name", ["format-2.flat.xz", "format-2.ssa"])
def test_one_file_becomes_the_same_folder(name, tmp_path):
    assert main(["import", str(FOLDER / name), "--model", str(tmp_path / "m")]) == 0
    assert tables(tmp_path / "m") == tables(FOLDER / "format-2")


@pytest.mark.parametrize("name", ["format-2", "format-2-bridge"])
def test_a_search_index(name):
    index = Index.load(ssa_core.load(FOLDER / name), FOLDER / f"{name}.index")
    assert [(own.id, own.fields["year"]) for own in index.documents] == [
        ("a", "2024"),
        ("b", "2025"),
        ("c", "2025"),
    ]
    assert index.search("lion")[0].id == "a"
    assert index.search("lion truck", where={"year": 2025})[0].id == "b"


def test_a_vector_in_a_users_store_still_matches():
    (vector,) = ssa_core.load(FOLDER / "format-2").embed(["The lion hunted 2 xqzy"])
    assert vector @ EXPECTED["vector"] >= 0.98
