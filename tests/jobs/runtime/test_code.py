"""`jobs/` runs under either of its names, whatever else on the path is called `jobs`."""

import configparser
import os
import re
import subprocess
import sys
from pathlib import Path

import grimp
import pytest

from jobs.runtime.code import code_digests
from tests.support.running import ROOT, script, tables


@pytest.mark.slow
def test_a_users_own_jobs_does_no_harm(dump, model_folder, tmp_path):
    """A module and a package of that name are both on the path."""
    for theirs in ("jobs.py", "lib/jobs/__init__.py"):
        (tmp_path / theirs).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / theirs).write_text("raise SystemExit('the wrong jobs')")
    env, work = {"PYTHONPATH": f"{tmp_path}/lib:{tmp_path}"}, ["--work-dir", "work"]
    assert script("wiki_parser.py", dump, *work, env=env, cwd=tmp_path).returncode == 0
    command = [Path(sys.executable).with_name("ssa-build"), dump, *work, "--model", "m"]
    result = subprocess.run(command, env=os.environ | env, cwd=tmp_path, capture_output=True)
    assert b"Reusing" in result.stderr, result.stderr
    assert tables(tmp_path / "m") == tables(model_folder)


def test_every_package_is_installed_and_none_as_jobs():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    found = (path for name in ("jobs", "ssa_core") for path in (ROOT / name).rglob("__init__.py"))
    names = [".".join(path.parent.relative_to(ROOT).parts) for path in found]
    expected = sorted(f"ssa_{name}" if name.startswith("jobs") else name for name in names)
    expected.remove("ssa_core.cli.start")
    assert setup["options"]["packages"].split() == [*expected, "ssa_start"]


def test_imports_within_jobs_are_relative():
    inside = [*ROOT.glob("jobs/*/**/*.py"), ROOT / "jobs/build.py", ROOT / "jobs/settings.py"]
    absolute = re.compile(r"^\s*(from|import) (ssa_)?jobs\b", re.M)
    assert [path for path in inside if absolute.search(path.read_text("utf-8"))] == []


@pytest.mark.parametrize("stage", ["parse", "count", "generate", "bridging.cl_msr"])
def test_a_stages_receipt_covers_all_that_it_imports(stage):
    """Against the graph that import-linter reads, with lazy imports and plain `import`s."""
    graph = grimp.build_graph("jobs", "ssa_core", cache_dir=None)
    files = code_digests(f"jobs.{stage}.driver")
    covered = {
        n[:-3].replace("/", ".").removesuffix(".__init__") for n in files if n.endswith(".py")
    }
    imported = {m for module in covered for m in graph.find_modules_directly_imported_by(module)}
    outside = {module for module in imported - covered if not module.startswith("jobs.runtime")}
    assert outside <= {f"ssa_core.store.{name}" for name in ("remote_packs", "folder", "writer")}
    assert "ssa_core.model" not in covered
