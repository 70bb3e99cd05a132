"""What Python and pandas write is read cell for cell."""

import csv
import warnings

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ssa_core.errors import FileError
from ssa_core.io.cells import guarded
from ssa_core.io.columns import PAIR
from ssa_core.io.sheets import Layout, Sheet

PIECES = [*",;\t|\"\n #'", "\r\n", "# ", "1,5", "3", "a", "é", "word1", "answer", ", ", '" ,']
cell = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
cell = cell.filter(lambda text: text[:1] != "'" or guarded(text) == text)  # That ' is our guard.
tables = st.integers(2, 4).flatmap(
    lambda width: st.lists(
        st.lists(cell, min_size=width, max_size=width).filter(lambda row: "".join(row).strip()),
        min_size=1,
        max_size=6,
    )
)


def by_csv(**options):
    def write(path, rows):
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file, **options).writerows(rows)

    return write


WRITERS = {
    "excel.csv": by_csv(),
    "quoted.csv": by_csv(quoting=csv.QUOTE_ALL, lineterminator="\n"),
    "semicolons.csv": by_csv(delimiter=";"),
    "no-ending": by_csv(),
    "pandas.csv": lambda path, rows: pd.DataFrame(rows).to_csv(path, header=False, index=False),
    "pandas.tsv": lambda path, rows: pd.DataFrame(rows).to_csv(
        path, sep="\t", header=False, index=False
    ),
}


def read(path, **layout):
    with warnings.catch_warnings(action="ignore"):
        sheet = Sheet(path, PAIR, Layout(columns=["1", "2"], **layout))
        return [sheet.header, *(row.cells for row in sheet)]


@pytest.mark.parametrize("name", WRITERS)
@given(rows=tables)
def test_a_well_formed_file_with_a_header(tmp_path_factory, name, rows):
    path, header = (
        tmp_path_factory.getbasetemp() / name,
        ["text1", "text2", "x", "y"][: len(rows[0])],
    )
    WRITERS[name](path, [header, *rows])
    assert read(path) == [header, *rows]


@given(rows=tables)
def test_commas_come_first_without_a_header_too(tmp_path_factory, rows):
    rows = [[f"w{cell}w" for cell in row] for row in rows]
    WRITERS["excel.csv"](path := tmp_path_factory.getbasetemp() / "bare.csv", rows)
    assert read(path, header=False) == [[], *rows]


@pytest.mark.parametrize("late", ['a,"b\nc,d\n', "a,b,c\n", "a\n"])
def test_a_late_row_is_held_to_the_same_rules(tmp_path, late):
    (tmp_path / "a.csv").write_text("car,road\n" * 30_000 + late)
    with pytest.raises(FileError, match="line 30001: "):
        read(tmp_path / "a.csv")


def test_a_quote_that_may_have_swallowed_rows_is_named(tmp_path):
    (tmp_path / "a.csv").write_text('a,b\n1,"one\n2,two\n3\n4,four"\n')
    with pytest.warns(UserWarning, match="line 2: a quote makes one row"):
        assert len([*Sheet(tmp_path / "a.csv", PAIR, Layout(True))]) == 1


@pytest.mark.parametrize(
    "encoding", ["latin-1", "cp850", "mac-roman", "utf-8-sig", "utf_16_le", "utf-32"]
)
def test_pythons_names_of_encodings(tmp_path, encoding):
    (tmp_path / "a.csv").write_text("café,thé\n", encoding)
    assert read(tmp_path / "a.csv", encoding=encoding) == [[], ["café", "thé"]]


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ('"Well, yes", car\n', [["Well, yes", "car"]]),
        ('"Well, yes",car\n"a ""no"" , b", c\n', [["Well, yes", "car"], ['a "no" , b', " c"]]),
        ('Pairs\ncar, auto\n"a, b" , moon\n', [["car", "auto"], ["a, b", "moon"]]),
        ('car,"Go" is a verb\n', [["car", '"Go" is a verb']]),
        ("Well, no\tsun\nCats, dogs\tpets\n", [["Well, no", "sun"], ["Cats, dogs", "pets"]]),
        ("a,b\nc,d\nword1,word2\n", [["a", "b"], ["c", "d"], ["word1", "word2"]]),
        (",0,1\n0,car,road\n", [["0", "car", "road"]]),
        (
            "car,road,1\nTotal,1 pair,1\nMax,,1\n",
            [["car", "road", "1"], ["Total", "1 pair", "1"], ["Max", "", "1"]],
        ),
        ("sum,total,9\n", [["sum", "total", "9"]]),
    ],
)
def test_files_that_people_type(tmp_path, content, rows):
    (tmp_path / "a.csv").write_text(content)
    assert read(tmp_path / "a.csv")[1:] == rows


def test_a_header_alone_does_not_settle_on_its_first_columns(tmp_path):
    (tmp_path / "a.csv").write_text("id,question,answer\n")
    with pytest.raises(FileError, match="several columns"):
        Sheet(tmp_path / "a.csv", PAIR, Layout(True))
