"""The work folder of a build and, for a cluster, its mirror on HDFS."""

import errno
import os
import shutil
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import xxhash

from ssa_core.store.scratch import scratch_folder

from ..errors import BuildError
from .files import on_hdfs, open_file
from .records import Output
from .webhdfs import HdfsFile

_FULL_BELOW = 1 << 20


class Workspace:
    """A work folder that the tasks can read as it is."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.scratch = root / "ssa-tmp"
        self._outputs: dict[Path, Output] = {}

    def location(self, path: Path) -> str:
        """Where the jobs read and write a path of the work folder."""
        return str(path)

    def share(self, path: Path) -> None:
        """Makes a file or folder that the driver wrote readable by tasks, at its location."""

    def share_input(self, location: str, path: Path) -> str:
        """Where tasks can read a user's file. If it has to be copied, that is to `path`."""
        return location

    def holds(self, folder: Path) -> bool:
        """Whether a folder exists where the jobs would look for it."""
        return folder.exists()

    def clear(self, folder: Path) -> None:
        """Removes a folder, if it exists."""
        self._outputs = {p: own for p, own in self._outputs.items() if not p.is_relative_to(folder)}
        if folder.exists():
            shutil.rmtree(folder)

    def remove_if_empty(self) -> None:
        """Removes the work folder, unless it still holds something."""
        with suppress(OSError):
            self.root.rmdir()

    def output(self, path: Path) -> Output:
        """The records that a job wrote to a path of the work folder. They are listed once."""
        if path not in self._outputs:
            self._outputs[path] = Output(self.location(path))
        return self._outputs[path]

    @contextmanager
    def for_mrjob(self) -> Iterator[str]:
        """The root of the locations, as mrjob must be given it."""
        # mrjob gives meanings to *, [ and # in a path, so it gets a link with a plain name.
        with scratch_folder() as folder:
            link = Path(folder, "work")
            link.symlink_to(self.root)
            yield str(link)


class HdfsWorkspace(Workspace):
    """Jobs' outputs stay on HDFS. The local folder has the receipts and the lookup tables."""

    def __init__(self, root: Path, parent: HdfsFile) -> None:
        super().__init__(root)
        self._mirror = parent / f"ssa-{xxhash.xxh3_64_hexdigest(owner(root).encode())}"
        self._uploaded: set[Path] = set()

    def file(self, path: Path) -> HdfsFile:
        """The mirror's file for a path of the work folder."""
        return self._mirror / path.relative_to(self.root)

    def location(self, path: Path) -> str:
        """Its place in the mirror."""
        return str(self.file(path))

    def share(self, path: Path) -> None:
        """Uploads the file or folder, once."""
        # A file that keeps its date stays in the nodes' caches from job to job.
        if path not in self._uploaded:
            for file in sorted(path.iterdir()) if path.is_dir() else [path]:
                self.share_input(str(file), file)
            self._uploaded.add(path)

    def share_input(self, location: str, path: Path) -> str:
        """Uploads the file, unless it is on HDFS already."""
        if on_hdfs(location):
            return location
        with open_file(location) as content:
            self.file(path).write(content)
        return self.location(path)

    def holds(self, folder: Path) -> bool:
        """Whether the mirror has the folder."""
        return self.file(folder).status() is not None

    def clear(self, folder: Path) -> None:
        """Removes the folder here and in the mirror."""
        super().clear(folder)
        self.file(folder).remove()
        self._uploaded = {path for path in self._uploaded if not path.is_relative_to(folder)}

    def remove_if_empty(self) -> None:
        """Removes the mirror too."""
        super().remove_if_empty()
        with suppress(BuildError):
            self._mirror.remove(recursive=False)

    @contextmanager
    def for_mrjob(self) -> Iterator[str]:
        """The mirror's hdfs:// URI."""
        yield f"hdfs://{self._mirror.path}"


def owner(root: Path) -> str:
    """Tells a work folder from all others that may use the same cluster."""
    return f"{socket.gethostname()}:{str(root)!a}"


@contextmanager
def naming_a_full_disk(root: Path) -> Iterator[None]:
    """A task on a full disk cannot even log why it failed, so the driver looks for itself."""
    try:
        yield
    except (BuildError, OSError) as error:
        free = shutil.disk_usage(root).free if root.exists() else _FULL_BELOW
        if free >= _FULL_BELOW and os.strerror(errno.ENOSPC) not in str(error):
            raise
        raise BuildError(
            f"a disk is full, and {root} has {free / 1e6:,.0f} MB free: make room, and run the "
            f"same command again to go on ({error})"
        ) from error
