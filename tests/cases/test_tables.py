"""Every row and column comes out again, as it was."""

import csv
import datetime
import io
import json
import warnings
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from odf import opendocument, table, text

from ssa_core.cli.inputs import is_file
from ssa_core.io.collection import read_collection
from ssa_core.io.columns import PAIR
from ssa_core.io.output import table_writer
from ssa_core.io.sheets import Sheet

pytestmark = [
    pytest.mark.filterwarnings("always::UserWarning"),
    pytest.mark.filterwarnings("error::DeprecationWarning:ssa_core"),
]

LABELS = "--labels tiger,car"
PIECES = [*"=+-@'\",;\t\n #\x1b", "1", "0.5", "07", "a", "é", "50%", "_x000D_"]
cells = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)


def rows(out):
    return [*csv.DictReader(io.StringIO(out), delimiter="\t" if "\t" in out else ",")]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.xlsx"])
@given(written=st.lists(st.tuples(st.just("w"), cells, cells).map(list), min_size=1, max_size=4))
def test_what_we_wrote_reads_back_as_the_same_values(tmp_path_factory, name, written):
    path = tmp_path_factory.mktemp("again") / name
    with table_writer(path) as writer:
        for row in [["text1", "text2", "note"], *written]:
            writer.write(row)
    with warnings.catch_warnings(action="ignore"):
        assert [row.cells for row in Sheet(path, PAIR)] == written


def test_a_graded_formula_is_graded_the_same_again(ssa):
    ssa("grade regrade.csv --scale 0,1 -o g.csv")
    assert rows(ssa("grade g.csv --scale 0,1")[1])[0]["score"] == "1.000000"


@pytest.mark.parametrize(
    "line", ["score --pairs dates.xlsx", f"classify dates.xlsx {LABELS} --columns word1"]
)
def test_a_workbook_keeps_its_types(ssa, line):
    assert ssa(f"{line} -o out.xlsx")[0] == 0
    names, row = openpyxl.load_workbook("out.xlsx").active
    cell = {name.value: own for name, own in zip(names, row, strict=True)}
    values = [cell[name].value for name in ("when", "id", "share", "ok", "f")]
    assert values == [datetime.datetime(2024, 3, 1), 1234567890123450, 0.5, True, "=1+1"]
    assert (cell["share"].number_format, cell["f"].data_type) == ("0%", "s")


@pytest.mark.parametrize(
    ("flags", "kept"),
    [
        ("same-column-names.csv", ["first", "second", "unnamed"]),
        ("no-header.csv --columns 2 --no-header", ["A17", "urgent"]),
    ],
)
def test_columns_without_a_name_of_their_own_are_kept(ssa, flags, kept):
    assert [*rows(ssa(f"classify {flags} {LABELS}")[1])[0].values()][-len(kept) - 1 : -1] == kept


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"classify survey-wrong-column.csv {LABELS} --header", "several columns that could be"),
        (f"classify same-column-names.csv {LABELS} --columns note", "several columns 'note'"),
        (f"classify tickets.csv {LABELS}", "taken from the column 'description': for the column"),
    ],
)
def test_no_column_is_chosen_in_silence(ssa, line, message):
    Path("tickets.csv").write_text("id,description,reply\n1,a car,the tiger has eaten it\n")
    assert message in ssa(line)[2]


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_column_that_is_mostly_blank_holds_the_texts(ssa):
    texts = [record.text[:8] for record in read_collection(Path("mostly-blank-comments.csv"))]
    assert texts == ["The crew", "", "", "", "The whea"]


@pytest.mark.parametrize(
    ("line", "count"),
    [
        ("score --pairs one-blank-cell.csv", 3),
        ("paraphrase --pairs one-blank-cell.csv", 3),
        (f"classify null-text.jsonl {LABELS}", 2),
    ],
)
def test_a_missing_text_is_an_empty_one_with_a_warning(ssa, line, count):
    code, out, error = ssa(line)
    assert (code, len(rows(out)), "a text is empty" in error) == (0, count, True)


@pytest.mark.parametrize(
    "content", ["tiger\nlion,car\n", "car,road\nsum,42\n", "car,road\nTotal,\n", "# car,a\nb,c\n"]
)
def test_no_row_is_dropped_on_a_guess(ssa, content):
    Path("a.csv").write_text(content)
    firsts = [line.split(",")[0] for line in ssa("score --pairs a.csv")[1].splitlines()]
    assert firsts == [line.split(",")[0] for line in content.splitlines()]


def test_max_is_a_student(ssa):
    graded = rows(ssa("grade student-max.csv --key 1969")[1])
    assert [float(row["score"]) for row in graded] == [1, 0, 1]


def test_a_garbled_answer_is_named_and_gets_no_grade(ssa):
    _, out, error = ssa("grade error-cell-answer.xlsx --scale 0,1")
    assert "line 3: the cell in the column 'answer' holds #NAME?" in error
    assert [row["suggested grade"][:1] for row in rows(out)] == ["1", "", "0"]
    graded = rows(ssa("grade number-formats.xlsx --scale 0,1")[1])
    assert [row["suggested grade"][:1] for row in graded] == ["1", "1", "", "1", "1"]


def test_each_row_of_a_merged_cell_has_its_value(ssa):
    assert [row["key"][:2] for row in rows(ssa("grade merged-key.xlsx")[1])] == [
        *["Th"] * 3,
        "It",
        "It",
    ]
    assert [r.fields for r in read_collection(Path("merged-field.xlsx"))] == [{"team": "space"}] * 2


def test_so_it_has_in_an_ods(tmp_path):
    def cell(content, **options):
        own = table.TableCell(valuetype="string", **options)
        own.addElement(text.P(text=content))
        return own

    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="A")
    for row_cells in (
        [cell("team"), cell("text")],
        [cell("space", numberrowsspanned=2), cell("moon")],
        [table.CoveredTableCell(), cell("orbit")],
    ):
        sheet.addElement(row := table.TableRow())
        for own in row_cells:
            row.addElement(own)
    book.spreadsheet.addElement(sheet)
    book.save(tmp_path / "a.ods")
    assert [r.fields for r in read_collection(tmp_path / "a.ods")] == [{"team": "space"}] * 2


@pytest.mark.parametrize("name", ["hidden-first-sheet.xlsx", "far-format.xlsx"])
def test_the_sheet_is_read_as_it_is_seen(ssa, name):
    assert [row["word2"] for row in rows(ssa(f"score --pairs {name}")[1])] == ["astronaut"]


@pytest.mark.parametrize("name", ["self-closed.xhtml", "aes-no-password.pdf"])
def test_a_document_is_read(ssa, name):
    (document,) = read_collection(Path(name))
    assert "moon" in document.text.lower()


@pytest.mark.parametrize(
    ("name", "content", "read"),
    [
        ("a.html", "<details><summary>Refunds</summary>Money</details>", ("a", "Refunds\nMoney")),
        ("a.html", "<button>Yes</button><button>No</button>", ("a", "Yes No")),
        ("a.html", "<svg><title>Icon</title></svg><noscript><p>Enable</noscript>b", ("a", "b")),
        ("a.md", '+++\ntitle = "Orbits"\ndraft = true\n+++\nText', ("Orbits", "Text")),
        ("a.md", "---\ntitle: >-\n  Two\n  lines\nx: 1\n---\nText", ("Two lines", "Text")),
        ("a.md", "---\ntitle: 'It''s' # a note\n---\nText", ("It's", "Text")),
        ("a.md", "---\ntitle: Part 1: Orbits\n---\nText", ("Part 1: Orbits", "Text")),
    ],
)
def test_pages_as_their_tools_write_them(tmp_path, name, content, read):
    (tmp_path / name).write_text(content)
    assert [*read_collection(tmp_path / name)] == [read]


def test_link_keeps_the_id_and_the_other_fields(ssa):
    given = {"id": 7, "text": "a tiger", "customerId": 12, "tags": ["a"], "mentions": "mine"}
    Path("a.jsonl").write_text(json.dumps(given))
    line = json.loads(ssa("link a.jsonl")[1])
    given["earlier mentions"] = given.pop("mentions")
    assert given.items() <= line.items()
    line = json.loads(ssa("link same-column-names.csv")[1])
    assert (line["id"], line["note"], line["note (2)"]) == ("1", "first", "second")


@pytest.mark.parametrize(
    "argument",
    ["jan.cvs", "JAN.CSV", "my notes.txt", "newz/jan", "C:\\news\\a", "~/a", "jan.csvv", "nots"],
)
def test_a_mistyped_file_is_not_linked_as_text(ssa, argument):
    Path("notes").mkdir()
    code, out, error = ssa(f"link '{argument}'")
    assert (bool(code), out, argument in error) == (True, "", True)


@pytest.mark.parametrize(
    "argument", ["AC/DC", "km/h", "Node.js", "Amazon.com", "ASP.NET", "He left.", "moon"]
)
def test_a_name_with_a_dot_or_a_slash_is_text(ssa, argument):
    assert not is_file(argument)


def test_fields_of_json_all_come_out_again(ssa):
    Path("a.jsonl").write_text('{"text": "a car", "tag": "a", "Tag": "b", "due": null}')
    (row,) = rows(ssa(f"classify a.jsonl {LABELS}")[1])
    assert (row["tag"], row["tag (2)"], row["due"]) == ("a", "b", "")
