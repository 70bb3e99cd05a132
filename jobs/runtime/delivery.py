"""For jobs that use a model: brings it to the tasks, and their output to the user."""

import os
import shutil
import stat
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import ssa_core
from ssa_core.io.permissions import restrict
from ssa_core.store.folder import Folder
from ssa_core.store.scratch import scratch_folder

from ..errors import BuildError
from .engine import Engine
from .files import exists, on_hdfs, open_file
from .runners import Runner
from .webhdfs import HdfsFile


def new_location(name: str, runner: Runner) -> str:
    """That of a folder which the user named for the output."""
    if exists(location := runner.hadoop.locate(name)):
        raise BuildError(f"{name} exists already: give --output-dir a new folder")
    if remote := on_hdfs(location):  # It must not turn out only after the job that we cannot write.
        _incoming(remote).remove()
    return location


@contextmanager
def private_engine(runner: Runner, output: str | None) -> Iterator[Engine]:
    """Its scratch folder is the user's alone, and lies on the disk of a local output."""
    parent = Path(output).absolute().parent if output and not on_hdfs(output) else None
    if parent:
        parent.mkdir(parents=True, exist_ok=True)
    with scratch_folder(parent) as folder, runner.engine(folder / "work") as engine:
        engine.work.scratch.mkdir()
        if mirror := on_hdfs(engine.work.location(engine.work.scratch)):
            mirror.beside("").make_folder()
            mirror.make_folder("700")
        try:
            yield engine
        except BaseException:  # No later run can go on from it.
            with suppress(BuildError):
                engine.work.clear(engine.work.scratch)
                engine.work.remove_if_empty()
            raise


def open_model(
    name: str, languages: Sequence[str] | None, engine: Engine, runner: Runner
) -> ssa_core.Model:
    """Also one on HDFS. Tasks will have the libraries of its languages."""
    source: Folder = name
    if name.startswith("hdfs://"):
        source = fetched(runner.hadoop.locate(name), engine.work.scratch / "model")
    model = ssa_core.load(source).between(languages)
    engine.libraries.update(*(language.libraries for language in model.manifest.languages))
    return model


def fetched(location: str, target: Path) -> Path:
    """A local path with the location's content."""
    file = on_hdfs(location)
    if not file:
        return Path(location)
    names = file.names()
    if names == [""]:  # A file lists itself.
        with open_file(location) as content, target.open("wb") as copy:
            shutil.copyfileobj(content, copy)
    else:
        target.mkdir()
        for name in names:
            fetched(str(file / name), target / name)
    return target


def store(file: Path, location: str, drafts: str) -> None:
    """Moves a task's file into place, through a folder of drafts, so a second try does no harm."""
    draft, target = on_hdfs(f"{drafts}/{uuid.uuid4().hex}"), on_hdfs(location)
    if draft and target:
        with file.open("rb") as content:
            draft.write(content)
        draft.replace(target)
        file.unlink()
    else:
        os.replace(shutil.move(file, Path(drafts, uuid.uuid4().hex)), location)


def make_folder(location: str) -> str:
    """With those above it."""
    if remote := on_hdfs(location):
        remote.make_folder()
    else:
        os.makedirs(location, exist_ok=True)
    return location


def deliver(folder: str, output: str, sources: Sequence[str], scratch: Path) -> None:
    """Moves a folder of `private_engine`'s to its place, where it appears whole or not at all.

    Only those who can read all `sources` can read it.
    """
    source, target = on_hdfs(folder), on_hdfs(output)
    if not target:
        whole = fetched(folder, scratch / "delivery")
        local = [None if on_hdfs(own) else Path(own) for own in sources]
        restrict(whole, local, Path(output).parent)
        whole.rename(output)
        return
    incoming = source or _incoming(target)
    try:
        for path in () if source else filter(Path.is_file, Path(folder).rglob("*")):
            with path.open("rb") as content:
                (incoming / path.relative_to(folder)).write(content)
        incoming.set_permission("755" if _are_public(sources) else "700")
        incoming.replace(target)
    finally:
        if not source:
            incoming.remove()


def _incoming(target: HdfsFile) -> HdfsFile:
    target.beside("").make_folder()
    (folder := target.beside(f"_{uuid.uuid4().hex}.incoming")).make_folder("700")
    return folder


def _are_public(locations: Sequence[str]) -> bool:
    """Whether every user can read the files, through all the folders above them."""
    rights = {}
    for location in locations:
        remote = on_hdfs(location)
        for up in Path(remote.path if remote else location).parents:
            rights[replace(remote, path=str(up)) if remote else up] = stat.S_IXOTH
        rights[remote or Path(location)] = stat.S_IROTH
    return all(
        right
        & (own.stat().st_mode if isinstance(own, Path) else int(own.status()["permission"], 8))
        for own, right in rights.items()
    )
