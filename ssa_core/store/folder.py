"""A model's folder is held by one writer, and the model in it appears whole or not at all."""

import os
import re
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ssa_core.errors import ModelError
from ssa_core.store.dbm import DbmReader
from ssa_core.store.manifest import MANIFEST, Manifest, describes_a_model
from ssa_core.store.scratch import scratch_folder, sole_writer
from ssa_core.store.writer import TABLES_PREFIX, locked

WORK_SUFFIX = ".ssa-work"
INCOMING = f"{TABLES_PREFIX}incoming"
DRAFT = f"{TABLES_PREFIX}draft"

Folder = str | os.PathLike[str]


@contextmanager
def held(folder: Path) -> Iterator[None]:
    """Locks a folder. One that had to be made for this is removed if it stays empty."""
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        try:
            yield
        finally:
            with suppress(OSError):
                for path in made:
                    path.rmdir()


class ModelFolder:
    """Where a build or an import puts its model, if that is on this disk."""

    def __init__(self, path: Path) -> None:
        self.path = path
        real = path.resolve()
        self.default_work = real.with_name(real.name + WORK_SUFFIX)

    @contextmanager
    def claimed(self, work: Path | None = None) -> Iterator[None]:
        """Refuses a folder that holds something else, before any work is done."""
        if self.path.exists():
            names = os.listdir(self.path) if self.path.is_dir() else [self.path.name]
            check_content(str(self.path), names, (self.path / MANIFEST).read_bytes)
        with held(self.path):
            yield

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """A place for new tables, inside the claimed folder."""
        path = self.path / DRAFT
        shutil.rmtree(path, ignore_errors=True)
        try:
            yield path
        finally:
            shutil.rmtree(path, ignore_errors=True)

    def publish(self, tables: Path, manifest: Manifest) -> None:
        """The new tables go in beside the old, and one rename of the manifest switches to them."""
        incoming, final = self.path / INCOMING, self.path / manifest.tables_folder
        shutil.rmtree(incoming, ignore_errors=True)
        try:
            shutil.move(tables, incoming)
            (incoming / MANIFEST).write_text(manifest.to_json(), "utf-8")
            files = [path for path in incoming.rglob("*") if path.is_file()]
            # One by one, because `final` is in use if the same model is being built again.
            for path in sorted(files, key=lambda path: path.name == MANIFEST):
                target = (self.path if path.name == MANIFEST else final) / path.relative_to(
                    incoming
                )
                target.parent.mkdir(parents=True, exist_ok=True)
                with path.open("rb") as file:
                    os.fsync(file)
                path.replace(target)
        except shutil.Error as error:  # A move to another disk lists each file that failed.
            _, _, cause = error.args[0][0]
            raise ModelError(f"the model cannot be written to {self.path}: {cause}") from error
        finally:
            shutil.rmtree(incoming, ignore_errors=True)
        for old in self.path.iterdir():
            if is_tables(old.name) and old != final:
                shutil.rmtree(old, ignore_errors=True)


def is_whole(folder: Path) -> bool:
    """Whether a model in the cache is there, and no cleaner has taken some of its files."""
    try:
        manifest = Manifest.read(folder)
        for name, info in manifest.tables.items():
            DbmReader(folder / manifest.tables_folder / name, info)
    except ModelError:
        return False
    return True


@contextmanager
def cached_model(folder: Path, source: object) -> Iterator[Path]:
    """A place to make a model of some source, which then appears whole in the cache as `folder`."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(folder.parent) as scratch:
            yield scratch / "model"
            with sole_writer(folder):
                if not is_whole(folder):  # Otherwise another process was quicker.
                    shutil.rmtree(folder, ignore_errors=True)
                    (scratch / "model").rename(folder)
    except OSError as error:
        raise ModelError(
            f"{source} needs a copy in the cache {folder.parent} ({error.strerror or error}): set "
            f"$XDG_CACHE_HOME to a folder with room, or run `ssa import {source} --model NEW`"
        ) from error


def is_tables(name: str) -> bool:
    """Whether an entry of a model's folder is a set of tables, finished or not."""
    return re.fullmatch(f"{TABLES_PREFIX}[0-9a-f]{{16}}|{INCOMING}|{DRAFT}", name) is not None


def is_model_file(path: Path) -> bool:
    """Whether a path is a model's manifest, or lies among its tables."""
    real = path.resolve()
    for entry in (real, *real.parents):
        if entry.name == MANIFEST or is_tables(entry.name):
            with suppress(OSError):
                if describes_a_model(entry.with_name(MANIFEST).read_bytes()):
                    return True
    return False


def check_content(folder: str, names: Collection[str], manifest: Callable[[], bytes]) -> None:
    """Refuses a folder that holds anything but a model, or the remains of a killed build."""
    if not (describes_a_model(manifest()) if MANIFEST in names else all(map(is_tables, names))):
        raise ModelError(
            f"{folder} holds something other than a model: give --model a new or empty folder"
        )


def model_folder(path: Folder | None) -> Path:
    """The folder that a user named, by default `$SSA_MODEL`."""
    path = path or os.environ.get("SSA_MODEL")
    if not path:
        raise ModelError(
            "no model was named: give its folder or pack (--model DIR), or set $SSA_MODEL"
        )
    if str(path).startswith("hdfs://"):
        raise ModelError(f"a model is read from a local folder: run `hadoop fs -get {path}` first")
    return Path(path).expanduser()
