"""The project's own code: how tasks get to it, and which of it decides a stage's output."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import xxhash

import ssa_core
from ssa_core.store.scratch import scratch_folder

PROJECT = "salient-semantic-analysis"

# The name that `jobs/` has here: "jobs" in a checkout's scripts, and "ssa_jobs" when installed.
JOBS = __name__.partition(".")[0]
JOBS_NAMES = ("jobs", "ssa_jobs")

_FOLDERS = {"jobs": Path(__file__).parents[1], "ssa_core": Path(ssa_core.__file__).parent}
PACKAGES = {JOBS: _FOLDERS["jobs"], "ssa_core": _FOLDERS["ssa_core"]}  # by the name to import
_IMPORT = re.compile(r"^from (\.*)([\w.]*) import (\([^)]*\)|.*)", re.M)
_INDIFFERENT = ("jobs/runtime/", "ssa_core/store/folder.py", "ssa_core/store/writer.py")


@contextmanager
def project_links() -> Iterator[str]:
    """A folder of links to the driver's own copy of the project, for a task's path."""
    with scratch_folder() as folder:
        for name, package in PACKAGES.items():
            Path(folder, name).symlink_to(package.absolute())
        yield str(folder)


@contextmanager
def task_script(job: type) -> Iterator[Path]:
    """The one file that mrjob ships and runs for a job class. It lies among `project_links`."""
    with project_links() as folder:
        script = Path(folder, f"{job.__name__}.py")
        script.write_text(
            f"from {job.__module__} import {job.__name__}\n\n"
            f'if __name__ == "__main__":\n    {job.__name__}.run()\n'
        )
        yield script


def code_digests(module: str) -> dict[str, str]:
    """A digest of a module of `jobs/`, of all of ours that it imports, and of their data files.

    Only `from ... import` lines with no indent are followed. A test sees that none is missed.
    """
    waiting, found = {_FOLDERS["jobs"].joinpath(*module.split(".")[1:]).with_suffix(".py")}, set()
    while waiting:
        found.add(path := waiting.pop())
        waiting |= set(filter(_decides, _imported(path))) - found
    found |= {data for folder in {p.parent for p in found} for data in folder.glob("*.toml")}
    return {name: code_digest(name) for name in sorted(map(_name, found))}


def code_digest(name: str) -> str:
    """The digest that a file of `code_digests` has now, or "" if it is gone."""
    package, _, rest = name.partition("/")
    path = _FOLDERS[package] / rest
    return xxhash.xxh3_64_hexdigest(path.read_bytes()) if path.is_file() else ""


def _decides(path: Path) -> bool:
    """Where and how jobs run changes no output, and nor does fetching or writing a model."""
    name = _name(path)
    return name == "jobs/runtime/records.py" or not name.startswith(_INDIFFERENT)


def _name(path: Path) -> str:
    package = next(name for name, folder in _FOLDERS.items() if path.is_relative_to(folder))
    return f"{package}/{path.relative_to(_FOLDERS[package]).as_posix()}"


@cache
def _imported(path: Path) -> frozenset[Path]:
    found = []
    for dots, module, names in _IMPORT.findall(path.read_text("utf-8")):
        if dots or module.startswith("ssa_core."):
            start = path.parents[len(dots) - 1] if dots else _FOLDERS["ssa_core"].parent
            source = start.joinpath(*module.split("."))
            found += [source, source / "__init__", *(source / n for n in re.findall(r"\w+", names))]
    return frozenset(filter(Path.is_file, (name.with_suffix(".py") for name in found)))
