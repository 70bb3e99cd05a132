"""Each file of `files/` gets the right reading, a warning, or one line that names the cause."""

import csv
import io
import json
from pathlib import Path

import pytest

from ssa_core.cli import main
from ssa_core.io.collection import read_collection

FOLDER = Path(__file__).with_name("files")
COMMANDS = {"pairs": "score --pairs", "grade": "grade --key tiger", "search": "search tiger"}
COMMANDS |= {"volcano": "search volcano"}

pytestmark = pytest.mark.filterwarnings("always::UserWarning")


@pytest.fixture
def run(model_folder, capsys, monkeypatch):
    monkeypatch.chdir(FOLDER)
    monkeypatch.setenv("SSA_MODEL", str(model_folder))

    def ssa(line):
        name, *rest = line.split()
        code = main([*COMMANDS.get(name, name).split(), *rest])
        out, error = capsys.readouterr()
        said = [
            line
            for line in error.splitlines()
            if "score is 0" not in line and "would help" not in line
        ]
        return code, out, "\n".join(said)

    return ssa


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pairs 01-quote-pairs.csv", "line 2: ',' expected"),
        ("grade 01-quote-grade.csv", "line 2: ',' expected"),
        ("search 01-quote-search.csv", "line 2: ',' expected"),
        ("grade 02-commas-grade.csv", "line 3: 3 cells"),
        ("grade 02-fenced-grade.csv", "line 4: 1 cell "),
        ("search 02-commas-search.csv", "line 3: 3 cells"),
        ("grade n02-comma-columns.csv", "line 2: 3 cells"),
        ("grade n02-comma-columns.csv --columns answer", "line 2: 3 cells"),
        ("grade n03-marks-off-scale.csv --scale 0,5", "line 2: expected a mark within"),
        ("grade 12-paper.pdf", "is a PDF"),
        ("grade 12-essay.docx", "a file of Office"),
        ("evaluate n12-thousands.csv --encoding hex", "unknown encoding"),
    ],
)
def test_refused(run, line, message):
    code, out, error = run(line)
    assert (bool(code), out, "\n" in error) == (True, "", False)
    assert message in error


@pytest.mark.parametrize(
    ("line", "column", "cells", "warning"),
    [
        (
            "grade 03-one-column.csv",
            0,
            [
                "Well, plants make sugar from light",
                "Yes, leaves use sunlight",
                "Hmm, rocks",
                "Oh, sugar",
            ],
            "",
        ),
        (
            "grade n01-valid-multiline.csv",
            1,
            ["Plants make sugar\nfrom light", "Rocks are hard"],
            "",
        ),
        (
            "grade 06-average.csv --no-fit",
            0,
            [*"1234", "Average"],
            "line 6: this is a row of totals, and gets no grade",
        ),
        ("grade n02-comma-shift.csv", 0, [*"12"], "line 2: a space follows a comma"),
        ("grade n08-unknown-header.csv", 0, [*"12"], "line 1: this is taken for a header"),
        ("grade n06-key-column.csv", 0, ["1"], "'key' is not used, since --key"),
        (
            "pairs 06-header.csv --encoding latin-1",
            0,
            ["cat"],
            "line 1: this is taken for a header",
        ),
    ],
)
def test_read(run, line, column, cells, warning):
    code, out, error = run(line)
    header, *rows = csv.reader(io.StringIO(out), delimiter="\t" if "\t" in out else ",")
    assert (code, "score" in header, [row[column] for row in rows]) == (0, True, cells)
    assert (warning in error, bool(error)) == (True, bool(warning))


@pytest.mark.parametrize("name", ["n04-named-marks.csv", "n04-zero-one-marks.csv"])
def test_marks_are_found(run, name):
    assert "Fitted to 3 marks" in run(f"grade {name} --measure jaccard --key sugar --key plants")[2]


@pytest.mark.parametrize(
    ("line", "grades"),
    [
        ("10-no-answer.csv --key sugar", [5, 4, 3, 0, 0]),
        ("10-stop-word-key.csv", [5, 5, 0, 5, 0, 0]),
        ("10-two-keys.csv --key cat --key volcano", [5, 5]),
        ("n05-numbers.csv", [0, 0, 0, 0, 5, 0, 0]),
    ],
)
def test_grades(run, capsys, line, grades):
    assert main(["grade", *line.split(), "--scale", "0,5"]) == 0
    rows = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert [float(row["suggested grade"]) for row in rows] == grades


def test_numbers_that_may_be_marks_are_named(run, tmp_path):
    (tmp_path / "a.csv").write_text("student,answer,Note\n1,tiger,5\n2,car,1\n")
    assert "'Note' is not used: if it holds marks" in run(f"grade {tmp_path}/a.csv")[2]


def test_a_comma_before_three_digits_is_named(run, tmp_path):
    (tmp_path / "a.csv").write_text('tiger,lion,"1,000"\ncar,road,900\ncar,monk,5\n')
    assert "line 1: a rating's comma" in run(f"evaluate {tmp_path}/a.csv")[2]


@pytest.mark.filterwarnings("ignore:.*no fence closes")
@pytest.mark.parametrize(
    "name",
    [
        *(
            "04-deep-list.md",
            "04-html-block.md",
            "n09-rules.md",
            "n09-open-fence.md",
            "n09-table.md",
        ),
        *("12-essay.docx", "12-page.html", "n14-array.json"),
    ],
)
def test_no_prose_is_lost(name):
    (document,) = read_collection(FOLDER / name)
    assert "volcano" in document.text.lower().split()
    assert "<" not in document.text


def test_html_names_its_own_encoding_and_keeps_cells_apart():
    found = [
        text
        for name in ("page", "table")
        for _, text in read_collection(FOLDER / f"12-{name}.html")
    ]
    assert found == ["Café volcano", "cat\ndog"]


def test_whole_lines_of_one_column_are_searched(run):
    hits = json.loads(run("search 03-one-column-search.csv --json --measure random")[1])
    assert "Today, the rocket reached orbit" in [hit["text"] for hit in hits]


def test_control_characters_are_written_out(run):
    out = run("search 08-escape.txt --measure random")[1]
    assert "volcano \\x1b[2J\\x1b]0;title\\x07erupted" in out


def test_a_title_is_searched_beside_an_id(run):
    hit = json.loads(run("volcano n07-id-and-title.csv --json")[1])[0]
    assert (hit["title"], hit["id"]) == ("Volcano erupts", "1")


def test_a_path_tells_documents_of_one_name_apart(run):
    hits = json.loads(run("volcano n13-same-names --json --measure random")[1])
    assert len({hit["id"] for hit in hits}) == len(hits) == 2
