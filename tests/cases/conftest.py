import shlex
import shutil
from pathlib import Path

import pytest

from ssa_core.cli import main


@pytest.fixture
def ssa(model_folder, tmp_path, monkeypatch, capsys):
    """Runs a line in a copy of `losses/`: (exit code, output, errors)."""
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("losses"), tmp_path / "here"))
    monkeypatch.setenv("SSA_MODEL", str(model_folder))
    return lambda line: (main(shlex.split(line)), *capsys.readouterr())
