"""Reads files by their location: a local path, or an `HdfsFile` as a string."""

import os
from typing import IO, TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .webhdfs import HdfsFile


class Version(NamedTuple):
    """What tells that an input has changed."""

    size: int
    modified: float  # a time or, for many files, a hash of theirs


def open_file(location: str, buffer: int = 1 << 20) -> IO[bytes]:
    """`buffer` is the least that one request to HDFS brings."""
    file = on_hdfs(location)
    return file.open(buffer) if file else open(location, "rb")


def exists(location: str) -> bool:
    """Whether anything is there."""
    file = on_hdfs(location)
    return file.status() is not None if file else os.path.lexists(location)


def version_of(location: str) -> Version | None:
    """None unless the location is a file."""
    if file := on_hdfs(location):
        status = file.status()
        found = status and status["type"] == "FILE"
        return Version(status["length"], status["modificationTime"]) if found else None
    if os.path.isfile(location):
        return Version(os.path.getsize(location), os.path.getmtime(location))
    return None


def output_parts(folder: str) -> list[str]:
    """The files of a job's output, in order."""
    file = on_hdfs(folder)
    names = file.names() if file else sorted(os.listdir(folder))
    return [f"{folder}/{name}" for name in names if name.startswith("part-")]


def on_hdfs(location: str) -> "HdfsFile | None":
    """The file, if the location is on HDFS."""
    if not location.startswith("webhdfs://"):
        return None
    from .webhdfs import HdfsFile  # Slow to import, and most tasks do without it.

    return HdfsFile.parse(location)
