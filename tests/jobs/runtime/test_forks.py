"""Tasks that are forks behave as tasks that start anew."""

import os
import signal
import sys

import psutil
import pytest

from jobs.errors import BuildError
from jobs.runtime.forks import Fork, ForkServer

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="tasks fork on Linux alone")

TASK = """\
import os, sys

if __name__ == "__main__":
    print(sys.stdin.read(), sys.argv, os.environ.get("OWN"), os.environ.get("FIRST"), os.getcwd())
    print("said", file=sys.stderr)
    sys.exit(3)
"""


@pytest.fixture
def forks():
    with ForkServer() as server:
        yield server


def start(forks, folder, source=TASK, stdin=None, python=(sys.executable,), **env):
    folder.mkdir()
    (folder / "task.py").write_text(source)
    with (folder / "out").open("wb") as out, (folder / "err").open("wb") as err:
        command = [*python, "task.py", "--mapper"]
        return forks.start(command, (stdin, out, err), str(folder), os.environ | env)


@pytest.mark.parametrize("python", [[sys.executable], ["env", sys.executable]])
def test_a_task_has_its_own_streams_folder_and_environment(forks, tmp_path, python):
    (tmp_path / "in").write_text("filed")
    piped = start(forks, tmp_path / "a", python=python, OWN="a", FIRST="yes")
    with (tmp_path / "in").open("rb") as file:
        filed = start(forks, tmp_path / "b", stdin=file, python=python, OWN="b")
    assert isinstance(piped, Fork) == (len(python) == 1)
    assert filed.wait() == 3  # It does not hold the other's pipe, or wait for it.
    with piped.stdin:
        piped.stdin.write(b"piped")
    assert piped.wait() == 3
    for name, text, first in ("a", "piped", "yes"), ("b", "filed", None):
        said = f"{text} ['task.py', '--mapper'] {name} {first} {tmp_path / name}\n"
        assert (tmp_path / name / "out").read_text() == said
        assert (tmp_path / name / "err").read_text() == "said\n"


def test_a_failed_import_is_in_the_tasks_log(forks, tmp_path):
    task = start(forks, tmp_path / "a", "import no_such_library")
    with task.stdin:
        assert task.wait() == 1
    assert (tmp_path / "a/err").read_text().endswith("No module named 'no_such_library'\n")


def test_a_killed_task_tells_its_signal_and_no_process_is_left(tmp_path):
    before = set(psutil.Process().children(recursive=True))
    with ForkServer() as forks:
        task = start(forks, tmp_path / "a")
        started = set(psutil.Process().children(recursive=True)) - before
        with task.stdin:
            task.kill()
            assert task.wait() == task.wait() == -signal.SIGKILL
    assert [process.is_running() for process in started] == [False] * 3


def test_the_loss_of_the_server_is_an_error_and_no_hang(forks, tmp_path):
    before = set(psutil.Process().children())
    task = start(forks, tmp_path / "a")
    task.stdin.close()
    task.wait()
    (server,) = set(psutil.Process().children()) - before
    server.kill()
    with pytest.raises(BuildError, match="that starts the tasks has ended"):
        start(forks, tmp_path / "b")
