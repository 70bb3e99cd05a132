"""The commands that read a user's table and write it out again."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

ANSWERS = [
    ("A tiger hunts prey in the jungle", "5"),
    ("The lion is a predator", "3"),
    ("My guitar needs fuel", "0"),
    ("A tiger hunts in the jungle", ""),
    ("=SUM(piano)", ""),
]
KEY = "The tiger hunts its prey in the jungle"

pytestmark = pytest.mark.filterwarnings("always::ssa_core.UnknownWordWarning")


def rows_of(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **options))


@pytest.fixture
def file(tmp_path):
    def write(text, name="in.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


def test_pairs_keep_their_other_columns(ssa, model, file):
    code, out, err = ssa("score", "--pairs", file('id,word1,word2\n7,car,"road, fuel"\n8,car,zz\n'))
    score = model.score("car", "road, fuel")
    assert out == f'id,word1,word2,score\n7,car,"road, fuel",{score:.6f}\n8,car,zz,0.000000\n'
    assert code == 0
    assert "line 3: the model does not know 'zz'" in err


def test_a_bad_row_is_named_and_the_old_output_stays(ssa, file):
    output = file("old", "out.csv")
    code, _, err = ssa("score", "--pairs", file("car,road\ntiger,lion\nfish\n"), "-o", output)
    assert (code, output.read_text()) == (1, "old")
    assert "line 3" in err


def test_pairs_stream_and_a_closed_pipe_is_quiet(model_folder):
    script = 'yes "car\troad" | "$0" score --pairs - | head -n 2'
    ssa = os.path.join(os.path.dirname(sys.executable), "ssa")
    environment = os.environ | {"SSA_MODEL": str(model_folder)}
    result = subprocess.run(
        ["sh", "-c", script, ssa], env=environment, capture_output=True, text=True, timeout=60
    )
    assert (result.stdout.count("car\troad\t0."), result.stderr) == (2, "")


@pytest.mark.parametrize(("separator", "encoding"), [(",", "utf-8-sig"), ("\t", "utf-16")])
def test_grades_follow_the_marks_and_no_cell_is_a_formula(ssa, file, tmp_path, separator, encoding):
    rows = [("Student", "Answer", "Grade"), *((f"s{n}", *row) for n, row in enumerate(ANSWERS))]
    sheet = file("".join(separator.join(row) + "\r\n" for row in rows), encoding=encoding)
    code, _, err = ssa("grade", sheet, "--key", KEY, "-o", tmp_path / "out.csv")
    header, *graded = rows_of(tmp_path / "out.csv")
    assert (code, header[3:5]) == (0, ["score", "suggested grade"])
    assert "Fitted to 3 marks" in err
    assert 4 < float(graded[3][4]) <= 5
    assert 0 <= float(graded[4][4]) < 2
    assert graded[4][1] == "'=SUM(piano)"


@pytest.mark.parametrize("separator", ",;\t")
def test_a_last_column_that_is_mostly_empty_is_still_a_column(ssa, file, separator):
    rows = [("answer", "grade"), *ANSWERS[:3], *[("lion", "")] * 20]
    sheet = file("".join(separator.join(row) + "\n" for row in rows))
    assert "Fitted to 3 marks" in ssa("grade", sheet, "--key", KEY)[2]


def test_a_blank_answer_gets_the_lowest_grade(ssa, file):
    sheet = file(f"key;answer\n{KEY};{KEY}\n{KEY};\n{KEY};lion\n")
    grades = [row.split(";")[3] for row in ssa("grade", sheet, "--scale", "1,6")[1].splitlines()]
    assert grades[1:3] == ["6.000000", "1.000000"]


def test_too_few_marks_are_refused(ssa, file):
    code, _, err = ssa("grade", file("answer,grade\ntiger,1\nlion,2\n"), "--key", KEY)
    assert code == 2
    assert "at least 3 marked answers" in err


def test_a_fitted_threshold_parts_paraphrases_from_the_rest(ssa, file):
    training = file("tiger\tlion\tyes\ncar\ttruck\tyes\ncar\tlion\tno\npiano\tfish\tno\n", "t.tsv")
    pairs = file("guitar\tviolin\nguitar\twhale\n", "p.tsv")
    code, out, err = ssa("paraphrase", "--pairs", pairs, "--train", training)
    assert (code, [row.split("\t")[-1] for row in out.splitlines()]) == (0, ["yes", "no"])
    assert "--threshold 0." in err
    assert ssa("paraphrase", KEY, KEY)[1] == "yes\t1.000000\n"


@pytest.mark.parametrize("header", ["word1,score", "word2,score"])
def test_ratings_are_not_taken_for_a_missing_column_of_words(ssa, file, header):
    code, out, error = ssa("score", "--pairs", file(f"{header}\ntiger,3\ncar,4\n"))
    assert (code, out) == (1, "")
    assert "lacks a column" in error


def test_rows_come_out_whole_in_a_narrow_locale(model_folder, file):
    pairs = file("tiger café,lion\n")
    command = [Path(sys.executable).with_name("ssa"), "score", "--pairs", pairs]
    environment = os.environ | {"PYTHONIOENCODING": "ascii", "SSA_MODEL": str(model_folder)}
    assert subprocess.check_output(command, env=environment).startswith("tiger café,".encode())


def test_students_names_are_not_taken_for_keys(ssa, file):
    sheet = file("student,answer\nTiger,lion\n")
    code, _, err = ssa("grade", sheet)
    assert (code, "pass --key" in err) == (1, True)
    assert ssa("grade", sheet, "--columns", "student,answer")[0] == 0


def test_in_a_workbook_text_stays_text(ssa, model, file, tmp_path):
    pairs = file("id,word1,word2\n007,=1+tiger,lion\n8,car,road\n")
    assert ssa("score", "--pairs", pairs, "-o", tmp_path / "a.xlsx")[0] == 0
    _, first, second = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [(cell.value, cell.data_type) for cell in first[:2]] == [("007", "s"), ("=1+tiger", "s")]
    assert [cell.value for cell in second] == [
        8,
        "car",
        "road",
        round(model.score("car", "road"), 6),
    ]
    assert (
        ssa("score", "--pairs", tmp_path / "a.xlsx")[1].splitlines()[2].startswith("8,car,road,0.")
    )


@pytest.mark.parametrize(("name", "cell"), [("a.ods", "car"), ("a.xlsx", "car " * 9000)])
def test_what_a_workbook_cannot_hold_is_refused(ssa, file, tmp_path, name, cell):
    code, _, err = ssa("score", "--pairs", file(f"{cell}x,lion\n"), "-o", tmp_path / name)
    assert (bool(code), ".csv" in err, (tmp_path / name).exists()) == (True, True, False)


def test_a_flag_that_is_given_twice_uses_both(ssa, file):
    first, second = file("word1,word2\ncar,road\n"), file("word1;word2\ntiger;lion\n", "b.csv")
    rows = ssa("score", "--pairs", first, "--pairs", second)[1].splitlines()
    assert [row.split(",")[0] for row in rows] == ["word1", "car", "tiger"]
    graded = ssa("grade", file("answer\ncar\ntiger\n"), "--key", "car", "--key", "tiger")[1]
    assert graded.count("1.000000") == 2
    assert ssa("matrix", "car", "--against", "road", "--against", "lion")[1].startswith(
        "\troad\tlion"
    )


def test_evaluate_says_how_unknown_pairs_count(ssa, file):
    assert (
        "counts with the score 0" in ssa("evaluate", file("car,road,3\nzz,yy,1\ncar,monk,2\n"))[1]
    )
    code, out, err = ssa("evaluate", file("qq,ww,3\nzz,yy,1\n"))
    assert (code, out, "can score no pair" in err) == (1, "", True)


@pytest.mark.filterwarnings("always::UserWarning")
def test_our_own_scores_are_not_taken_for_ratings_in_silence(ssa, file, tmp_path):
    pairs = file("word1,word2,mine\ncar,road,3\ncar,monk,1\ntiger,lion,2\n")
    ssa("score", "--pairs", pairs, "-o", tmp_path / "o.csv")
    assert "look like scores of" in ssa("evaluate", tmp_path / "o.csv")[2]


@pytest.mark.filterwarnings("ignore:.*taken for a title")
def test_one_column_may_have_a_title(ssa, file):
    out = ssa("grade", file("Quiz 3\nanswer\nWell, lion\n"), "--key", KEY)[1]
    assert [line.split("\t")[0] for line in out.splitlines()] == ["answer", "Well, lion"]


def test_an_empty_profile_has_a_reason(ssa):
    code, out, err = ssa("profile", "1960")
    assert (code, out, "has no profile" in err) == (0, "", True)


def test_a_missing_file_is_named(ssa):
    assert ssa("score", "--pairs", "no.csv")[2] == "ssa: error: no.csv: No such file or directory\n"


def test_import_replaces_no_model_that_only_the_environment_names(ssa, file):
    code, _, err = ssa("import", file("anything"))
    assert (code, "pass --model" in err) == (2, True)


def test_a_graded_sheet_can_be_marked_and_graded_again(ssa, file, tmp_path):
    out, marks = tmp_path / "out.tsv", ["grade", *(mark for _, mark in ANSWERS)]
    ssa("grade", file("answer\n" + "".join(f"{a}\n" for a, _ in ANSWERS)), "--key", KEY, "-o", out)
    assert "Fitted" not in ssa("grade", out, "--key", KEY)[2]
    rows = zip(out.read_text().splitlines(), marks, strict=True)
    marked = file("".join(f"{row}\t{mark}\n" for row, mark in rows), "marked.tsv")
    assert "Fitted to 3 marks" in ssa("grade", marked, "--key", KEY)[2]


def test_marks_may_be_called_scores_but_not_stand_in_two_columns(ssa, file):
    rows = "".join(f"{answer},{mark},{mark}\n" for answer, mark in ANSWERS)
    assert "Fitted to 3 marks" in ssa("grade", file(f"answer,score,x\n{rows}"), "--key", KEY)[2]
    code, _, err = ssa("grade", file(f"answer,grade,points\n{rows}"), "--key", KEY)
    assert (code, "--columns" in err) == (1, True)


@pytest.mark.parametrize(
    ("top", "flags"),
    [("left,right\n", ["--header"]), ("", []), ("car,road,a note\n", ["--columns", "1,2"])],
)
def test_a_text_that_is_named_like_a_column_loses_no_row(ssa, file, top, flags):
    rows = f"{top}tiger,lion\ncar,engine\nQuestion 1,music\nfish,whale\n".replace(",", "\t")
    out = ssa("score", "--pairs", file(rows), *flags)[1]
    assert [line.split("\t")[0] for line in out.splitlines()] == [
        line.split("\t")[0] for line in rows.splitlines()
    ]


def test_no_answer_is_taken_for_a_comment(ssa, file):
    answers = ["answer", "#1 reason is the lion", "a tiger", "# of tigers is small"]
    out = ssa("grade", file("\n".join(answers)), "--key", KEY)[1]
    assert [line.split("\t")[0] for line in out.splitlines()] == answers


@pytest.mark.filterwarnings("always::UserWarning")
def test_a_comment_that_could_be_a_row_is_named(ssa, file):
    _, out, err = ssa("score", "--pairs", file('# by me\ncar,road\n# a,b,c\n"# car",lion\n'))
    assert [line.split(",")[0] for line in out.splitlines()] == ["car", "# car"]
    assert (err.count("comments"), "line 3: lines with #" in err) == (1, True)


def test_a_private_file_stays_private(ssa, file):
    (sheet := file("tiger,lion\n")).chmod(0o600)
    assert ssa("score", "--pairs", sheet, "-o", sheet)[0] == 0
    assert (sheet.stat().st_mode & 0o777, sheet.read_text().count(",")) == (0o600, 2)


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output_has_its_usual_names(model_folder, file, name):
    log = file("earlier\n", "log")
    command = [Path(sys.executable).with_name("ssa"), "score", "--model", model_folder]
    with log.open("a") as appended:
        arguments = "--pairs", file("tiger,lion\n"), "-o", name
        subprocess.run([*command, *arguments], stdout=appended, cwd=log.parent, check=True)
    assert log.read_text().startswith("earlier\ntiger,lion,0.")


def test_one_text_alone_is_not_looked_for_as_a_file(ssa):
    code, _, err = ssa("paraphrase", "The firm was sold.")
    assert (code, "give two texts" in err) == (2, True)
