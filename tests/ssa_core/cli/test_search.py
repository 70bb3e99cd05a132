import json
import math
import shutil
from pathlib import Path

import pytest
import requests

from tests.support.running import ROOT
from tests.support.serving import served


@pytest.fixture(autouse=True)
def index(ssa, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.csv").write_text(
        "id,title,text,year\na,Lions,lion prey,2002\nb,Cubs,lion cub,2003\nc,Cars,fuel,2004\n"
    )
    assert ssa("index", "i", "a.csv")[0] == 0


def test_it_says_what_it_corrected_and_marks_the_title(ssa):
    _, out, notes = ssa("search", "lionn qqqq", "--index", "i", "--where", "year<2003")
    assert "*Lions* (a)" in out.splitlines()[0]
    assert "'lionn' is read as 'lion'" in notes
    assert "no document has 'qqqq'" in notes


def test_counts_similar_and_a_bad_filter(ssa):
    counts = json.loads(ssa("search", "lion", "--index", "i", "--count-by", "year", "--json")[1])
    assert (counts["total"], counts["counts"]) == (2, {"year": [["2002", 1], ["2003", 1]]})
    assert ssa("search", "--similar", "a", "--index", "i", "--trec")[1].split()[2] == "b"
    assert ssa("search", "lion", "--index", "i", "--where", "year>soon")[0] == 2


@pytest.mark.parametrize(
    "qrels",
    [
        "query-id\tcorpus-id\tscore\nq\ta\t1\nq\tz\t2\n",
        "q 0 a 1\nq 0 z 2\nq 0 c 0\n",
        '"qid"\t"doc"\t"relevance"\n"q"\t"a"\t"1"\n"q"\t"z"\t2\n',
    ],
)
def test_evaluate(ssa, qrels):
    Path("qrels").write_text(qrels)
    Path("q.jsonl").write_text('{"_id": "q", "text": "prey"}\n{"_id": "unjudged", "text": "cub"}\n')
    _, out, warning = ssa("evaluate", "i", "--queries", "q.jsonl", "--qrels", "qrels", "--json")
    expected = {
        "queries": 1,
        "nDCG@10": 1 / (2 + 1 / math.log2(3)),
        "recall@10": 0.5,
        "recall@100": 0.5,
    }
    assert (json.loads(out), "1 documents" in warning) == (pytest.approx(expected), True)


@pytest.mark.parametrize(
    ("qrels", "line"),
    [
        ("query-id\tcorpus-id\tscore\nq\ta\tn/a\nq\tb\t1\n", 2),
        ("q 0 a NaN\nq 0 b 1\n", 1),
        ("query-id\tcorpus-id\tscore\tyear\nq\ta\t1\t2003\n", 1),
    ],
)
def test_no_judgement_is_dropped_as_a_header(ssa, qrels, line):
    Path("qrels").write_text(qrels)
    Path("q.jsonl").write_text('{"_id": "q", "text": "prey"}\n')
    status, _, error = ssa("evaluate", "i", "--queries", "q.jsonl", "--qrels", "qrels")
    assert (status, f"line {line}: expected" in error) == (1, True)


def test_an_old_index_becomes_a_folder_with_all_that_it_had(ssa):
    stored = ROOT / "tests/ssa_core/store/format-2"
    shutil.copy(stored.with_suffix(".index"), "old")
    flags = "search", "lion truck piano", "--index", "old", "--json", "--model", stored
    _, before, advice = ssa(*flags)
    assert ("ssa index old" in advice, ssa("index", "old", "--model", stored)[0]) == (True, 0)
    assert (ssa(*flags)[1], Path("old").is_dir(), len(json.loads(before))) == (before, True, 3)


def test_the_server_sees_an_update_and_outlives_a_copy_over_its_index(ssa, model):
    def found():
        answer = requests.post(f"{url}/search", json={"query": "+piano"}, timeout=60).json()
        return [hit["id"] for hit in answer["hits"]]

    Path("b.csv").write_text("id,text\nd,piano song\n")
    with served(model.path, "--index", "i") as (url, _):
        assert found() == []
        ssa("index", "i", "b.csv")
        assert found() == ["d"]
        for path in Path("i").iterdir():
            path.write_bytes(b"")
        assert found() == ["d"]
        shutil.rmtree("i")
        ssa("index", "i", "a.csv")
        assert found() == []
