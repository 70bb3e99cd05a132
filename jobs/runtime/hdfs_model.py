"""A model's folder on HDFS, with the promises that `ModelFolder` makes of a local one."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ssa_core.store.folder import INCOMING, WORK_SUFFIX, ModelFolder, check_content, held, is_tables
from ssa_core.store.manifest import MANIFEST, Manifest

from ..errors import BuildError
from .webhdfs import HdfsFile
from .workspace import owner

_LOCK = "_lock"


class HdfsModelFolder:
    """Where a build puts its model, if that is on HDFS."""

    def __init__(self, folder: HdfsFile) -> None:
        self._folder = folder
        self._name = f"hdfs://{folder.path}"
        self.default_work = Path.cwd() / (Path(folder.path).name + WORK_SUFFIX)

    @contextmanager
    def claimed(self, work: Path) -> Iterator[None]:
        """A lock left by a killed build yields to the same work folder, which has its own lock."""
        lock, existed = self._folder / _LOCK, self._folder.status()
        names = self._folder.names() if existed else []
        check_content(self._name, {*names} - {_LOCK}, (self._folder / MANIFEST).read)
        if _LOCK not in names:
            lock.write(owner(work).encode(), overwrite=False)
        elif (holder := lock.read().decode()) != owner(work):
            raise BuildError(
                f"another build ({holder}) is using {self._name}: wait for it to finish or, "
                f"if it is dead, remove {self._name}/{_LOCK}"
            )
        else:
            with held(work):  # Refuses if that build still lives, before its lock can be removed.
                pass
        try:
            yield
        finally:
            with suppress(BuildError):
                lock.remove()
                if not existed:
                    self._folder.remove(recursive=False)

    def publish(self, tables: Path, manifest: Manifest) -> None:
        """Uploads the tables beside the old ones, and then renames the manifest into place."""
        incoming, final = self._folder / INCOMING, self._folder / manifest.tables_folder
        names = [path.relative_to(tables) for path in tables.rglob("*") if path.is_file()]
        incoming.remove()
        for name in names:
            with (tables / name).open("rb") as content:
                (incoming / name).write(content)
        if final.status():
            for name in names:
                (incoming / name).replace(final / name)
        else:
            incoming.replace(final)
        (incoming / MANIFEST).write(manifest.to_json().encode())
        (incoming / MANIFEST).replace(self._folder / MANIFEST)
        for old in self._folder.names():
            if is_tables(old) and old != manifest.tables_folder:
                (self._folder / old).remove()


AnyModelFolder = ModelFolder | HdfsModelFolder
