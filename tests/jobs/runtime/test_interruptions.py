"""Builds that are stopped from outside."""

import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from jobs.errors import BuildError
from jobs.runtime.engine import InlineEngine
from tests.support.running import ROOT, build, tables

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_stopped_build_leaves_no_process_and_goes_on(dump, model_folder, tmp_path, capsys, stop):
    folder, python = tmp_path / "model", tmp_path / "python"
    # The tasks that count contexts wait for ever on their input.
    python.write_text(
        "#!/bin/sh\n"
        f'[ "$1" = CountContexts.py ] && mkfifo in && exec <>in && touch {python}.waits\n'
        f'exec {sys.executable} "$@"\n'
    )
    python.chmod(0o755)
    command = [sys.executable, ROOT / "jobs/mapper_reducer.py", dump, "--model", folder]
    with subprocess.Popen(
        [*command, "--python-bin", python],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as driver:
        while not python.with_suffix(".waits").exists() and driver.poll() is None:
            time.sleep(0.01)
        tasks = psutil.Process(driver.pid).children(recursive=True)
        driver.send_signal(stop)
        assert b"Traceback" not in driver.stderr.read()
    assert tasks
    _, alive = psutil.wait_procs(tasks, timeout=30)
    assert [task for task in alive if task.status() != psutil.STATUS_ZOMBIE] == []
    assert not (folder / "manifest.json").exists()

    assert build(dump, "--model", folder) == 0
    assert "reading articles" not in capsys.readouterr().err
    assert tables(folder) == tables(model_folder)


@pytest.mark.parametrize(
    ("failing", "titles_before"),
    [("CountAnchors", ["reading articles", "listing words"]), ("CountContexts", ["Choosing"])],
)
def test_a_failed_job_costs_none_before_it(
    dump, model_folder, tmp_path, capsys, monkeypatch, failing, titles_before
):
    real, flags = InlineEngine._execute, (dump, "--model", tmp_path / "m")

    def execute(engine, kind, *rest):
        counters = real(engine, kind, *rest)
        if kind.__name__ == failing:
            raise BuildError("lost")
        return counters

    with monkeypatch.context() as patch:
        patch.setattr(InlineEngine, "_execute", execute)
        assert build(*flags) == 1
    first = capsys.readouterr().err
    assert build(*flags) == 0
    second = capsys.readouterr().err
    assert [(title in first, title in second) for title in titles_before] == [(True, False)] * len(
        titles_before
    )
    assert tables(tmp_path / "m") == tables(model_folder)


def test_a_task_that_dies_unheard_on_a_full_disk_is_explained(dump, tmp_path, capsys, monkeypatch):
    full = shutil.disk_usage(tmp_path)._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    assert (
        build(
            dump,
            "--model",
            tmp_path / "m",
            "-r",
            "local",
            "--python-bin",
            "false",
            "--no-disk-check",
        )
        == 1
    )
    assert f"a disk is full, and {tmp_path}/m.ssa-work has 0 MB free" in capsys.readouterr().err
