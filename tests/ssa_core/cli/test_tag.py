import csv
import json
from pathlib import Path

import pytest
from openpyxl import Workbook

DOCUMENTS = """id,title,text,desk,tags
a,Venus,A probe saw Venus in the Milky Way.,sky,Venus; Ada Quill
b,Lunch,Grill a hot dog and a frankfurter.,food,Frank
c,Comet,The telescope saw Venus.,sky,
"""
TERMS = "id,term,synonyms,concept\nv,Venus,,\ns,=banger,snag,Sausage\n"


@pytest.fixture
def run(ssa, named, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("docs.csv").write_text(DOCUMENTS)
    Path("terms.csv").write_text(TERMS)
    return lambda *args: ssa(*args, "--model", named.path)


def lines(output):
    return [*map(json.loads, output.splitlines())]


def rows(name):
    return [*csv.DictReader(Path(name).read_text("utf-8-sig").splitlines())]


def test_a_line_keeps_the_fields_and_places_each_mention(run):
    first, *_ = lines(run("tag", "docs.csv", "--top", "1")[1])
    (venus,) = first.pop("tags")
    assert [*first.values()] == [
        "a",
        "Venus",
        "A probe saw Venus in the Milky Way.",
        "sky",
        "Venus; Ada Quill",
    ]
    assert [first[m["field"]][m["start"] : m["end"]] for m in venus["mentions"]] == ["Venus"] * 2
    assert venus["passages"] == [first["title"], first["text"]]
    assert venus["url"] == "https://wiki.example/wiki/Venus"


@pytest.mark.parametrize("flags", [(), ("--by", "desk")])
@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.txt", "out.xlsx"])
def test_an_output_can_be_written_again(run, name, flags):
    assert [run("tag", "docs.csv", "-o", name, *flags) for _ in "12"] == [(0, "", "")] * 2


def test_a_table_has_the_terms_and_their_ids_as_text(run):
    run("tag", "docs.csv", "--vocabulary", "terms.csv", "-o", "out.csv")
    found = [(r["id"], r["ssa tags"], r["tag ids"], r["desk"]) for r in rows("out.csv")]
    assert found == [
        ("a", "Venus", "v", "sky"),
        ("b", "'=banger", "s", "food"),
        ("c", "Venus", "v", "sky"),
    ]


def test_groups_and_a_list_to_leave_out(run):
    def best(*flags):
        found = lines(run("tag", "docs.csv", "--by", "Desk", "--top", "1", "--json", *flags)[1])
        return {row["group"]: (row["tag"], row["share"], row["elsewhere"]) for row in found}

    assert best()["sky"] == ("Venus", 1, 0)
    Path("not.txt").write_text("\ufeffvenus\r\n\r\n")
    assert best("--exclude", "not.txt")["sky"][0] != "Venus"
    assert "has no column or field 'dsk'" in run("tag", "docs.csv", "--by", "dsk")[2]


def test_the_matches_are_a_vocabulary_again(run):
    run("tag", "--vocabulary", "terms.csv", "--matches", "-o", "again.csv")
    assert [row["concept"] for row in rows("again.csv")] == ["Venus", "Sausage"]
    first, second = (
        run("tag", "docs.csv", "--vocabulary", name) for name in ("terms.csv", "again.csv")
    )
    assert first == second
    again = run("tag", "--vocabulary", "terms.csv", "--matches", "-o", "again.csv")
    assert "may hold corrections" in again[2]
    assert (
        "replace an input"
        in run("tag", "--vocabulary", "terms.csv", "--matches", "-o", "terms.csv")[2]
    )


def test_a_vocabulary_in_a_workbooks_second_sheet(run):
    book = Workbook()
    book.active.append(["Ask before editing"])
    book.create_sheet("Terms").append(["comet"])
    book.save("terms.xlsx")
    (line,) = lines(run("tag", "Two comets", "--vocabulary", "terms.xlsx", "--sheet", "Terms")[1])
    assert [tag["id"] for tag in line["tags"]] == ["comet"]


def test_a_table_shows_the_start_of_a_book(run):
    Path("books").mkdir()
    Path("books/a.txt").write_text("A probe saw Venus. " * 3000)
    assert (
        run("tag", "books", "-o", "out.xlsx") == run("tag", "books", "-o", "out.csv") == (0, "", "")
    )
    assert len(rows("out.csv")[0]["text"]) == 201


def test_link_with_a_vocabulary(run):
    flags = "Venus is in the Milky Way", "--vocabulary", "terms.csv"
    (line,) = lines(run("link", *flags, "--wikipedia", "--html", "page.html")[1])
    assert [(m.get("id"), bool(m["url"])) for m in line["mentions"]] == [("v", False), (None, True)]
    assert "wiki/Venus" not in Path("page.html").read_text()
    assert len(lines(run("link", *flags)[1])[0]["mentions"]) == 1


@pytest.mark.parametrize("right", ["v;x", "<v> <x>", "venus, x", ["v", "x"]])
def test_evaluate(run, right):
    documents = [("Venus", right), ("Venus and a snag", "s"), ("A snag", None)]
    Path("a.jsonl").write_text(
        "".join(json.dumps({"text": t, "is": r}) + "\n" for t, r in documents)
    )
    _, out, warning = run(
        "evaluate", "a.jsonl", "--tags", "is", "--vocabulary", "terms.csv", "--json"
    )
    figures = json.loads(out)
    assert figures.pop("micro") == pytest.approx({"precision": 1 / 2, "recall": 2 / 3, "f1": 4 / 7})
    assert figures == pytest.approx(
        {"documents": 3, "precision": 0.75, "recall": 0.75, "f1": 2 / 3}
    )
    assert "lacks 1 of the right tags, such as 'x'" in warning


def test_evaluate_follows_redirects(run):
    _, out, warning = run(
        "evaluate", "docs.csv", "--tags", "tags", "--threshold", "0", "--top", "20"
    )
    assert (out.splitlines()[1].split()[-2], warning) == ("1.000", "")
