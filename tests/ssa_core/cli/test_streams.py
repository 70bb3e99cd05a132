"""The installed command in a shell: pipes, terminals, closed streams and Ctrl-C."""

import gzip
import os
import pty
import select
import subprocess
import sys
from pathlib import Path

import pytest

SSA = str(Path(sys.executable).with_name("ssa"))


@pytest.fixture
def shell(model_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("SSA_MODEL", str(model_folder))
    monkeypatch.chdir(tmp_path)
    return lambda line: subprocess.run(
        ["sh", "-c", line, SSA], capture_output=True, text=True, timeout=60
    )


@pytest.mark.usefixtures("shell")
def test_each_line_is_answered_as_it_arrives():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([SSA, "score", "--pairs", "-"], **pipes) as process:
        for line in b"a,b", b"car,road", b'"tiger, lion",prey':
            process.stdin.write(line + b"\n")
            assert select.select([process.stdout], [], [], 30)[0]
            assert process.stdout.readline().startswith(line + b",")
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('"$0" score --pairs - <&-', "standard input is closed"),
        ('"$0" score car road >&-', "standard output is closed"),
        ('"$0" import nested --model m', "cut off or damaged"),
        (
            'ulimit -v 1500000; OPENBLAS_NUM_THREADS=1 "$0" score --pairs long.csv.gz',
            "line 1: a text of",
        ),
    ],
)
def test_one_line_and_no_traceback(shell, line, message):
    Path("nested").write_text("ssa-flat 1\n" + "[" * 100_000)
    Path("long.csv.gz").write_bytes(gzip.compress(b"car," + b"a" * 10**6 + b"\n") * 2000)
    result = shell(line)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert message in result.stderr


def test_without_standard_error_only_results_come_out(shell):
    assert shell('"$0" score car zzyzx 2>&-').stdout == "0.000000\n"


def test_ctrl_c_during_the_imports(shell):
    Path("numpy.py").write_text("import os, signal; os.kill(os.getpid(), signal.SIGINT)")
    result = shell('PYTHONPATH=. "$0" score car road')
    assert (result.returncode, result.stderr) == (130, "ssa: interrupted\n")


def test_scoring_imports_nothing_that_windows_lacks(shell):
    lacking = ["fcntl", "pwd", "grp", "resource", "termios", "pty", "tty", "syslog"]
    program = f"import sys; sys.modules.update(dict.fromkeys({lacking})); "
    program += "from ssa_core.cli import main; main()"
    for arguments in "score car road", "--help":
        assert shell(f'{sys.executable} -c "{program}" {arguments}').stderr == ""


def test_control_characters_reach_a_file_but_no_terminal(shell):
    Path("a.csv").write_text("car\x1b[2J,road\n")
    assert shell('"$0" score --pairs a.csv').stdout.startswith("car\x1b[2J,road")
    ours, theirs = pty.openpty()
    subprocess.run([SSA, "score", "--pairs", "a.csv"], stdout=theirs, check=True)
    assert os.read(ours, 100).startswith(rb"car\x1b[2J,road")
    os.close(ours)
    os.close(theirs)
