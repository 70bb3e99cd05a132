"""No output replaces an input, a model's file or a file of another kind."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill

from tests.support.running import files

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

WRITERS = [
    "score --pairs rated.csv -o {}",
    "paraphrase --pairs rated.csv -o {}",
    "grade student-max.csv --key 1969 -o {}",
    "grade student-max.csv --key 1969 --html {}",
    "classify jan.csv --labels tiger,car -o {}",
    "classify jan.csv --labels tiger,car --json -o {}",
    "duplicates jan.csv --top 1 -o {}",
    "cluster texts.txt --count 2 -o {}",
    "link jan.csv -o {}",
    "link jan.csv --html {}",
    "explain tiger lion --html {}",
    "index {} jan.csv",
    "search tiger jan.csv --index {}",
    "pack {} --allow-private",
    *(f"export {{}} --format {name}" for name in ("flat", "npz", "word2vec")),
]


@pytest.fixture(autouse=True)
def inputs(ssa):
    Path("rated.csv").write_text("word1,word2,rating\ntiger,lion,1\ncar,monk,0\ncar,road,1\n")
    Path("texts.txt").write_text("a tiger\nthe lion hunts\na car\na truck on the road\n")


@pytest.mark.parametrize("line", WRITERS)
def test_a_command_replaces_its_own_output_and_nothing_else(ssa, model_folder, line):
    shutil.copytree(model_folder, "model")
    Path("letter").write_text("Dear Ann, hello.\nAll is well, I hope.\n")
    mine = {"a.py": "import os,sys\n", "a.json": '{"name":"pkg"}\n', "a.html": "<html><p>Mine"}
    for name, content in mine.items():
        Path(name).write_text(content)
    victims = [*mine, "letter", "aes-no-password.pdf", "two-sheets.xlsx", "model/manifest.json"]
    victims.append(next(Path("model").rglob("data")))
    before = files(Path())
    for victim in victims:
        code, out, error = ssa(line.format(victim))
        assert (bool(code), out, error.count("\n")) == (True, "", 1), victim
    assert files(Path()) == before
    assert [ssa(line.format("out"))[0] for _ in range(2)] == [0, 0]


def test_one_commands_output_is_safe_from_another(ssa):
    kinds = [WRITERS[n] for n in (0, 5, 10, 11, 13, 14)]
    assert not any(ssa(line.format(n))[0] for n, line in enumerate(kinds))
    for n, line in enumerate(kinds):
        assert all(ssa(line.format(other))[0] for other in range(len(kinds)) if other != n), line


def test_a_plot_replaces_a_plot_but_no_document(ssa):
    assert [ssa("evaluate rated.csv --plot p.pdf")[0] for _ in range(2)] == [0, 0]
    assert ssa("evaluate rated.csv --plot aes-no-password.pdf")[0] == 1


def test_a_matrix_spares_a_list_that_is_not_its_own(ssa):
    Path("m.words.txt").write_text("mine\n")
    assert ssa("export m.npz --format npz")[0] == 1
    assert Path("m.words.txt").read_text() == "mine\n"


@pytest.mark.parametrize(
    "line",
    [
        "classify jan.csv --labels tiger,car -o linked.csv",
        "classify jan.csv --labels tiger,car -o hard.csv",
        "classify feb.csv --examples jan.csv -o jan.csv",
        "paraphrase --pairs one-blank-cell.csv --train rated.csv -o rated.csv",
        "combine --pairs one-blank-cell.csv --with other lexicon:rated.csv -o rated.csv",
        "grade student-max.csv --keys jan.csv -o jan.csv",
        "link site --html site/a.html",
    ],
)
def test_an_input_is_known_under_any_name(ssa, line):
    os.symlink("jan.csv", "linked.csv")
    os.link("jan.csv", "hard.csv")
    Path("site").mkdir()
    Path("site/a.html").write_text("<!doctype html><p>A tiger")
    assert "would replace an input" in ssa(line)[2]


@pytest.mark.parametrize("top", ["My pairs\n", "# by me\n"])
def test_a_table_is_replaced_only_if_every_line_comes_out_again(ssa, top):
    Path("a.csv").write_text(content := top + Path("rated.csv").read_text())
    assert "would lose its title or its comments" in ssa("score --pairs a.csv -o a.csv")[2]
    assert Path("a.csv").read_text() == content
    assert ssa("score --pairs rated.csv -o rated.csv")[0] == 0


@pytest.mark.parametrize(
    "change",
    [
        lambda book: book.create_sheet("More"),
        lambda book: book.active.cell(2, 9, "=1+1"),
        lambda book: setattr(book.active["A2"], "comment", Comment("Ask her", "Me")),
        lambda book: setattr(book.active["A2"], "fill", PatternFill("solid", "FFFF00")),
        None,
    ],
)
def test_a_workbook_is_replaced_only_if_it_has_nothing_but_values(ssa, change):
    ssa("grade student-max.csv --key 1969 -o a.xlsx")
    book = openpyxl.load_workbook("a.xlsx")
    book.active.title = "Class 5"
    change and change(book)
    book.save("a.xlsx")
    before = Path("a.xlsx").read_bytes()
    code = ssa("grade a.xlsx --key 1969 -o a.xlsx")[0]
    assert (bool(code), Path("a.xlsx").read_bytes() == before) == (bool(change), bool(change))
    assert openpyxl.load_workbook("a.xlsx").sheetnames[0] == "Class 5"


def test_what_a_kill_leaves_is_cleared_by_the_next_run_and_a_running_one_is_spared(ssa):
    command = [Path(sys.executable).with_name("ssa"), "score", "--pairs", "-", "-o", "a.csv"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        process.stdin.write(b"word1,word2\ntiger,lion\n")
        process.stdin.flush()
        while not (drafts := [*Path().glob(".*/*/a.csv")]):
            assert process.poll() is None
        ssa("score --pairs rated.csv -o b.csv")
        assert drafts[0].exists()
        process.send_signal(signal.SIGKILL)
    ssa("score --pairs rated.csv -o b.csv")
    assert not [*Path().glob(".*")]


@pytest.mark.parametrize(
    "line", ["link jan.csv -o a.xlsx", "classify jan.csv --labels car,tiger -o a.json"]
)
def test_an_ending_does_not_lie(ssa, line):
    assert "which its ending denies" in ssa(line)[2]
