import csv
import json

import pytest

NEWS = """id,title,text,desk
a1,Big cats,The tiger hunts its prey in the jungle,nature
a2,Traffic,A truck left the highway,roads
a3,Piano,=A concert of songs,arts
a4,Big cats,The tiger hunts the prey in the jungle,travel
"""


@pytest.fixture(autouse=True)
def news(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "news.csv").write_text(NEWS)


def test_a_hit_shows_its_id_its_marked_words_and_why(ssa):
    lines = ssa("search", "trucks", "news.csv", "--top", 1, "--why")[1].splitlines()
    assert lines[0].endswith("  Traffic (a2)  A *truck* left the highway")
    assert [line.split(":")[0].strip() for line in lines[1:]] == ["score", "words"]


def test_a_filter(ssa):
    (hit,) = json.loads(ssa("search", "tiger", "news.csv", "--where", "desk=travel", "--json")[1])
    assert (hit["id"], hit["fields"], hit["number"]) == ("a4", {"desk": "travel"}, 3)
    for where, hint in ("dsk=travel", "the fields include desk"), ("desk=Travel", "'travel'"):
        assert hint in ssa("search", "tiger", "news.csv", "--where", where)[2]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("q.tsv", "q1\tpiano\nq2\ttruck\n"),
        ("q.csv", "query,id\npiano,q1\ntruck,q2\n"),
        ("q.jsonl", '{"_id": "q1", "text": "piano"}\n{"_id": "q2", "text": "truck"}\n'),
    ],
)
def test_queries_from_a_file(ssa, tmp_path, name, content):
    (tmp_path / name).write_text(content)
    command = "search", "--queries", name, "news.csv", "--top", 1
    run = [line.split()[:4] for line in ssa(*command, "--trec")[1].splitlines()]
    assert run == [["q1", "Q0", "a3", "1"], ["q2", "Q0", "a2", "1"]]
    assert [json.loads(line)["id"] for line in ssa(*command, "--json")[1].splitlines()] == [
        "q1",
        "q2",
    ]


def test_an_index_is_changed(ssa, tmp_path):
    (tmp_path / "new.csv").write_text("id,text\na2,A monk\na5,A car\na5,A violin\n")
    assert "has 4 documents" in ssa("index", "i", "news.csv")[2]
    errors = ssa("index", "i", "new.csv", "--replace", "--remove", "a1", "--remove", "a3")[2]
    assert "another 'a5' is 'a5 (2)'" in errors
    assert "2 added, 1 replaced, 2 removed; it has 4 documents" in errors
    assert json.loads(ssa("search", "monk", "--index", "i", "--json")[1])[0]["number"] == 1


def test_labels_from_names_and_examples(ssa, tmp_path):
    (tmp_path / "labels.csv").write_text("label,example\nqqq,a guitar\nqqq,the singer\n")
    ssa("classify", "news.csv", "--labels", "lion,car", "--examples", "labels.csv", "-o", "out.csv")
    rows = [*csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())]
    assert [row["label"] for row in rows] == ["lion", "car", "qqq", "lion"]
    assert (rows[2]["text"], rows[2]["desk"]) == ("'=A concert of songs", "arts")


def test_duplicates_as_pairs_and_groups(ssa):
    (pair,) = map(json.loads, ssa("duplicates", "news.csv", "--json")[1].splitlines())
    assert (pair["id"], pair["other id"]) == ("a1", "a4")
    rows = ssa("duplicates", "news.csv", "--groups")[1].splitlines()
    assert [row.split("\t")[:2] for row in rows] == [["id", "group"], ["a1", "1"], ["a4", "1"]]


def test_groups(ssa):
    rows = [*map(json.loads, ssa("cluster", "news.csv", "--count", 3, "--json")[1].splitlines())]
    assert [row["id"] for row in rows if row["group"] == 1] == ["a1", "a4"]


@pytest.mark.parametrize("command", [["classify", "--labels", "car"], ["duplicates"], ["cluster"]])
def test_no_input_is_written_over(ssa, tmp_path, command):
    assert ssa(*command, "news.csv", "-o", "news.csv")[0] == 2
    assert (tmp_path / "news.csv").read_text() == NEWS


def test_a_file_that_is_indexed_again_leaves_nothing_stale(ssa, tmp_path):
    for folder, text in ("a", "tiger"), ("b", "piano"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "d.jsonl").write_text(f'{{"text": "{text}"}}\n' * 2)
    assert "has 4 documents" in ssa("index", "i", "a", "b")[2]
    (tmp_path / "a/d.jsonl").write_text('{"text": "tiger"}\n')
    assert "has 3 documents" in ssa("index", "i", tmp_path / "a")[2]
    assert "has 1 documents" in ssa("index", "i", "--remove", "b")[2]


def test_an_output_keeps_long_texts_and_is_read_back_with_its_titles(ssa, tmp_path):
    long = "the car " * 500
    (tmp_path / "t.csv").write_text(f"subject,body,year\nTiger,{long}x,1\nPiano,a monk,2\n")
    ssa("cluster", "t.csv", "--count", 1, "-o", "out.csv")
    hit = json.loads(ssa("search", "tiger", "out.csv", "--json")[1])[0]
    assert (hit["title"], hit["text"]) == ("Tiger", f"{long}x")
