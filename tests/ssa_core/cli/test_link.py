import json

import pytest

from tests.support.running import ROOT

TEXT = "The telescope saw Mercury in orbit."


@pytest.fixture
def link(ssa, named, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *args: ssa("link", *args, "--model", named.path)


def titles(lines):
    return [[m["title"] for m in json.loads(line)["mentions"]] for line in lines.splitlines()]


def test_a_text(link, named):
    code, out, _ = link(TEXT)
    (mention,) = json.loads(out)["mentions"]
    assert (code, mention.pop("score")) == (0, round(named.link(TEXT)[0].score, 4))
    url = "https://wiki.example/wiki/Mercury_(planet)"
    assert mention == {
        "start": 18,
        "end": 25,
        "text": "Mercury",
        "title": "Mercury (planet)",
        "url": url,
        "wikidata": None,
    }


def test_collections_go_to_a_file(link, tmp_path):
    (tmp_path / "a.txt").write_text(f"\ufeff{TEXT}\r\n\r\nA hot dog\r\n")
    (tmp_path / "b.csv").write_text("title,text\nx,Ada Quill\n")
    assert link("a.txt", "b.csv", "-o", "out.jsonl") == (0, "", "")
    expected = [["Mercury (planet)"], ["Hot dog"], ["Ada Quill"]]
    assert titles((tmp_path / "out.jsonl").read_text()) == expected


def test_given_spans(link, tmp_path):
    assert titles(link(TEXT, "--spans", "18:25, 0:3")[1]) == [["Mercury (planet)", None]]
    line = {"text": TEXT, "found": [[0, 3], {"start": 18, "end": 25, "title": "Other"}]}
    (tmp_path / "a.jsonl").write_text(json.dumps(line))
    assert titles(link("a.jsonl", "--spans-field", "found")[1]) == [[None, "Mercury (planet)"]]
    code, _, error = link("a.jsonl", "--spans-field", "spans")
    assert code == 1
    assert "line 1: 'spans' must be a list" in error


def test_the_page_marks_mentions_and_keeps_text_as_text(link, tmp_path):
    link('<script>"x"</script> Milky Way', "--spans", "21:30,21:26,0:8", "--html", "p.html")
    page = (tmp_path / "p.html").read_text()
    assert "<script" not in page
    assert page.count("<mark ") == 1
    assert (
        '<a href="https://wiki.example/wiki/Milky_Way" rel="noreferrer">Milky Way</a></mark>'
        in page
    )


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["missing.txt"], "No such file"),
        (["Ada", "Quill"], "in quotes"),
        (["empty.txt"], "no document"),
        (["a.txt", "--spans", "0:1"], "--spans-field"),
        (["a.txt", "-o", "a.txt"], "would replace an input"),
        ([TEXT, "--spans", "0:99", "-o", "out"], "not inside"),
        ([TEXT, "--threshold", "5"], "from 0 to 1"),
    ],
)
def test_errors_write_nothing(link, tmp_path, args, message):
    (tmp_path / "a.txt").write_text(TEXT)
    (tmp_path / "empty.txt").touch()
    code, out, error = link(*args)
    assert (bool(code), out, error.count("\n")) == (True, "", 1)
    assert message in error
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["", TEXT]


def test_senses_and_concepts_as_json(ssa, named):
    senses = json.loads(ssa("senses", "mercury", "--json", "--model", named.path)[1])
    assert [(sense["title"], sense["share"]) for sense in senses] == named.senses("mercury")
    near = ssa("neighbors", "zinc", "--kind", "concepts", "--json", "--model", named.path)[1]
    assert json.loads(near)[0]["concept"] == named.neighbors("zinc", kind="concepts")[0][0]
    assert "no link or title" in ssa("senses", "zzyzx", "--model", named.path)[2]


@pytest.mark.parametrize("command", ["link", "senses"])
def test_format_1_gets_one_line(ssa, command):
    code, out, error = ssa(command, "tiger", "--model", ROOT / "tests/ssa_core/store/format-1")
    assert (code, out, error.count("\n")) == (1, "", 1)
    assert "build it again" in error
