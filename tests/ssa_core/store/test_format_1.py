"""A model stored by a release must open in every later one. Never rebuild these files.

All are of `made_up_wiki(articles=12)`. The folder was built with --lsa --shards 1. The flat file
has --pmi, two shards, an accented word and tuned parameters. The bridge has cl-msr.
The model and the bridge each have a search index.
"""

import json
from pathlib import Path

import pytest

import ssa_core
from ssa_core.apps.search import Index
from ssa_core.cli import main
from ssa_core.text.language import Language

FORMAT_1 = Path(__file__).with_name("format-1")
EXPECTED = json.loads(FORMAT_1.with_suffix(".json").read_text("utf-8"))


def check(folder, scores):
    model = ssa_core.load(folder)
    for measure, a, b, score in scores:
        if measure != "ssa":  # The default measure may get better.
            assert model.score(a, b, measure) == pytest.approx(score, abs=1e-5)
    default = [(model.score(a, b), score) for measure, a, b, score in scores if measure == "ssa"]
    assert all((new > 0) == (old > 0) for new, old in default)
    assert main(["verify", "--model", str(folder)]) == 0


def test_format_1_gives_the_scores_that_it_gave():
    check(FORMAT_1, EXPECTED["scores"])
    assert [title for title, _ in ssa_core.load(FORMAT_1).profile("tiger", 3)] == EXPECTED["tiger"]


def test_a_bridge_of_format_1():
    check(FORMAT_1.with_name("format-1-bridge"), EXPECTED["bridge"])


def test_a_flat_file_of_format_1(tmp_path):
    assert main(["import", str(FORMAT_1.with_suffix(".flat.xz")), "--model", str(tmp_path)]) == 0
    check(tmp_path, EXPECTED["flat"])


@pytest.mark.parametrize("name", EXPECTED["indexes"])
def test_a_search_index_of_format_1(name):
    expected, folder = EXPECTED["indexes"][name], FORMAT_1.with_name(name)
    index = Index.load(model := ssa_core.load(folder), folder.with_suffix(".index"))
    assert [[*document] for document in index.documents] == expected["documents"]
    hits = index.search(expected["query"], measure="ssa")
    assert {hit.number for hit in hits} >= {n for n, score, *_ in expected["hits"] if score > 0.01}
    for hit in hits:  # The default measure's scores may change, and their order with them.
        assert [hit.title, hit.text] == expected["documents"][hit.number]
        assert hit.score == model.score(expected["query"], hit.text)


@pytest.mark.parametrize(("code", "words", "stems"), EXPECTED["stems"])
def test_the_stemmer_gives_the_keys_of_format_1(code, words, stems):
    assert Language.named(code).terms(words) == stems.split()
