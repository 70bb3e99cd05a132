"""Packs the project and its dependencies, so that a node needs nothing but Python."""

import io
import json
import os
import platform
import sys
import tarfile
from collections.abc import Collection, Iterator
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ..errors import BuildError
from .code import PACKAGES, PROJECT

FROM_HERE, ON_NODES = "here", "nodes"
AUTHORITIES_VARIABLE, AUTHORITIES = "REQUESTS_CA_BUNDLE", "authorities.pem"


def pack_environment(target: Path, dependencies: str, extras: Collection[str] = ()) -> None:
    """Writes an archive for a task's PYTHONPATH.

    `dependencies` is FROM_HERE, ON_NODES, or a folder that `pip install --target` filled.
    """
    files = {}
    if dependencies == FROM_HERE:
        files = dict(_installed_files(extras))
    elif dependencies != ON_NODES:
        files = dict(_files_under(Path(dependencies)))
    for package, folder in PACKAGES.items():
        files |= {f"{package}/{name}": path for name, path in _files_under(folder)}
    files["sitecustomize.py"] = Path(__file__).with_name("task_start.py")
    files["ssa_tokens.py"] = Path(__file__).with_name("tokens.py")
    if AUTHORITIES_VARIABLE in os.environ:
        files[AUTHORITIES] = Path(os.environ[AUTHORITIES_VARIABLE])
    with tarfile.open(target, "w", dereference=True) as archive:
        for name, path in sorted(files.items()):
            archive.add(path, name)
        if dependencies == FROM_HERE:
            made_for = [sys.implementation.cache_tag, sys.platform, platform.machine()]
            content = json.dumps(made_for).encode()
            entry = tarfile.TarInfo("made-for.json")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))


def _files_under(folder: Path) -> Iterator[tuple[str, Path]]:
    return ((str(path.relative_to(folder)), path) for path in folder.rglob("*") if path.is_file())


def _installed_files(extras: Collection[str]) -> Iterator[tuple[str, Path]]:
    waiting, seen = [PROJECT, *extras], {PROJECT, *extras}
    while waiting:
        name = waiting.pop()
        try:
            distribution = metadata.distribution(name)
        except metadata.PackageNotFoundError:
            raise BuildError(f"cannot pack {name}: run `pip install .` in the checkout") from None
        for requirement in map(Requirement, distribution.requires or []):
            needed = canonicalize_name(requirement.name)
            applies = not requirement.marker or requirement.marker.evaluate({"extra": ""})
            if applies and needed not in seen:
                seen.add(needed)
                waiting.append(needed)
        if name == PROJECT:
            continue
        if not distribution.files:
            raise BuildError(f"cannot pack {name}, which lists no files: use --dependencies DIR")
        for file in distribution.files:
            path = Path(str(file.locate()))
            if not {"..", "tests"} & set(file.parts) and path.is_file():
                yield str(file), path
