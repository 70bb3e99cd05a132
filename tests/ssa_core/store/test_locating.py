import re
import shutil

import pytest

import ssa_core
from jobs.cli import build
from ssa_core.store.locating import models_folder


def test_the_only_model_is_taken_and_named_and_several_are_refused(
    model_folder, tmp_path, monkeypatch, caplog, capsys
):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    with pytest.raises(ssa_core.ModelError, match="ssa-build --wiki"):
        ssa_core.load()
    folder = shutil.copytree(model_folder, models_folder() / "simplewiki")
    assert ssa_core.load().path == folder
    ssa_core.load()
    assert caplog.text.count(str(folder)) == 2
    caplog.clear()
    for word in "lion", "car":
        ssa_core.score("tiger", word)
    assert caplog.text.count(str(folder)) == 1
    monkeypatch.setattr(build, "target_folder", None)  # Whatever happens, nothing is downloaded.
    with pytest.raises(SystemExit):
        build.main(["--wiki", "simplewiki"])
    assert f"pass --model {folder}" in capsys.readouterr().err
    other = shutil.copytree(model_folder, models_folder() / "frwiki")
    for call in ssa_core.load, lambda: ssa_core.score("tiger", "lion"):
        with pytest.raises(ssa_core.ModelError, match=re.escape(f"{other}, {folder}")):
            call()
    assert ssa_core.load("frwiki").path == other
    monkeypatch.chdir(tmp_path)
    nearer = shutil.copytree(model_folder, tmp_path / "frwiki")
    assert ssa_core.load("frwiki").path.absolute() == nearer
