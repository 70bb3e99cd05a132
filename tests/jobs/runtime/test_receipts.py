import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from tests.support.running import ROOT, build, tables

pytestmark = pytest.mark.slow


def test_changed_settings_redo_only_the_stages_that_they_affect(dump, tmp_path, capsys):
    def stages_run(*flags):
        assert build(dump, "--model", tmp_path / "m", "--work-dir", tmp_path / "w", *flags) == 0
        said = capsys.readouterr().err
        return [name for name in ("Parser:", "ssa-mapper", "ssa-generator:") if name in said]

    assert stages_run() == ["Parser:", "ssa-mapper", "ssa-generator:"]
    assert stages_run("--shards=2") == []
    assert stages_run("--min-concept-count=2") == ["ssa-generator:"]
    assert stages_run("--window=4") == ["ssa-mapper", "ssa-generator:"]
    assert stages_run("--window=4", "--categories") == ["Parser:", "ssa-mapper", "ssa-generator:"]


def test_a_stage_whose_files_were_cut_is_redone(dump, model_folder, tmp_path):
    flags = dump, "--model", tmp_path / "m", "--work-dir", tmp_path / "w"
    assert build(*flags) == 0
    for pattern in ("ssa-counts/receipt.json", "ssa-parser/inventory/part-*"):
        assert [path.write_bytes(b"") for path in (tmp_path / "w").glob(pattern)]
    assert build(*flags) == 0
    assert tables(tmp_path / "m") == tables(model_folder)


@pytest.fixture(scope="module")
def finished(dump, tmp_path_factory):
    """A copy of the checkout, and beside it the work folder of its whole build."""
    folder = tmp_path_factory.mktemp("receipts")
    for package in ("jobs", "ssa_core"):
        shutil.copytree(ROOT / package, folder / package)

    def run(name, *args):
        command = [sys.executable, f"jobs/{name}", *args, "-r", "inline", "--work-dir", "work"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr

    assert "Built" in run("mapper_reducer.py", dump, "--model", "model")
    return folder, run


def test_a_receipt_is_plain_data_that_names_what_decided_the_output(finished):
    receipt = json.loads((finished[0] / "work/ssa-counts/receipt.json").read_text())
    assert receipt["sources"]["settings"]["window"] == 10
    assert receipt["versions"]["numpy"] == np.__version__
    assert {"jobs/count/contexts.py", "jobs/corpus/keys.py"} < receipt["code"].keys()
    assert receipt["result"]["counts"]["redirects"] == 5


@pytest.mark.parametrize(
    ("file", "old", "new", "reused"),
    [
        ("jobs/generate/profiles.py", "CONCEPTS_KEPT = 260", "CONCEPTS_KEPT = 3", 2),
        ("jobs/count/contexts.py", "TOPIC_WINDOW = 5", "TOPIC_WINDOW = 2", 1),
        ("ssa_core/text/tokens.py", "MAX_WORD_LENGTH = 64", "MAX_WORD_LENGTH = 7", 0),
    ],
)
def test_a_changed_constant_redoes_its_stage_and_the_later_ones(
    finished, dump, file, old, new, reused
):
    folder, run = finished
    before = tables(folder / "model")
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    if reused < 2:
        assert "made by another version: run `python jobs/" in run(
            "generator.py", "--model", "model"
        )
    assert run("mapper_reducer.py", dump, "--model", "model").count("Reusing") == reused
    assert tables(folder / "model") != before
