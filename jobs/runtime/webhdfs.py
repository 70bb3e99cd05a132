"""Files on HDFS, through its HTTP interface. Unlike `hadoop fs`, that can read a byte range."""

import io
from dataclasses import dataclass
from typing import IO, Any
from urllib.parse import quote, unquote

import requests

from ..errors import BuildError
from .name_nodes import NameNodes, name_nodes

SCHEME = "webhdfs://"


@dataclass(frozen=True)
class HdfsFile:
    """A path on HDFS. As a string it holds all that a task needs to reach it."""

    user: str
    urls: tuple[str, ...]  # of the name nodes' web servers
    path: str

    @classmethod
    def parse(cls, location: str) -> "HdfsFile":
        """The file that `str` gave this location for."""
        authority, _, path = location.removeprefix(SCHEME).partition("/")
        user, _, urls = authority.rpartition("@")
        return cls(user, tuple(unquote(urls).split(",")), f"/{path}")

    def __str__(self) -> str:
        return f"{SCHEME}{self.user}@{quote(','.join(self.urls), ':,')}{self.path}"

    def __truediv__(self, name: object) -> "HdfsFile":
        return HdfsFile(self.user, self.urls, f"{self.path.rstrip('/')}/{name}")

    @property
    def name_nodes(self) -> NameNodes:
        """What its requests go through."""
        return name_nodes(self.user, self.urls)

    def status(self) -> Any:
        """HDFS's FileStatus object, or None if there is no such path."""
        try:
            return self._ask("GET", "GETFILESTATUS").json()["FileStatus"]
        except FileNotFoundError:
            return None

    def names(self) -> list[str]:
        """The entries of a folder."""
        listing = self._ask("GET", "LISTSTATUS").json()["FileStatuses"]["FileStatus"]
        return sorted(entry["pathSuffix"] for entry in listing)

    def read(self, offset: int = 0, length: int | None = None) -> bytes:
        """A range of its bytes, by default all."""
        return self._ask("GET", "OPEN", offset=offset, length=length, noredirect=True).content

    def open(self, buffer: int) -> IO[bytes]:
        """For reading and seeking. Each request brings at least `buffer` bytes."""
        return io.BufferedReader(_Ranges(self), buffer)

    def write(self, content: bytes | IO[bytes], overwrite: bool = True) -> None:
        """Makes the folders above it too."""
        self._ask("PUT", "CREATE", content=content, overwrite=overwrite, noredirect=True)

    def beside(self, name: str) -> "HdfsFile":
        """Another entry of its folder; for "", that folder."""
        return HdfsFile(self.user, self.urls, self.path.rstrip("/").rpartition("/")[0]) / name

    def make_folder(self, permission: str | None = None) -> None:
        """Makes the folders above it too. A permission is in octal."""
        self._ask("PUT", "MKDIRS", permission=permission)

    def set_permission(self, permission: str) -> None:
        """In octal."""
        self._ask("PUT", "SETPERMISSION", permission=permission)

    def replace(self, target: "HdfsFile") -> None:
        """An atomic rename."""
        self._ask("PUT", "RENAME", destination=target.path, renameoptions="OVERWRITE")

    def remove(self, recursive: bool = True) -> None:
        """It is no error if the path does not exist."""
        self._ask("DELETE", "DELETE", recursive=recursive)

    def home(self) -> "HdfsFile":
        """The user's folder, by the name under which HDFS knows the user."""
        return HdfsFile(self.user, self.urls, self._ask("GET", "GETHOMEDIRECTORY").json()["Path"])

    def free_bytes(self) -> int | None:
        """Of the whole HDFS, before replication. Hadoop tells it from 3.4 on."""
        try:
            return int(self._ask("GET", "GETSTATUS").json()["FsStatus"]["remaining"])
        except BuildError:
            return None

    def _ask(self, method: str, operation: str, **options: Any) -> requests.Response:
        return self.name_nodes.ask(method, self.path, op=operation, **options)


class _Ranges(io.RawIOBase):
    def __init__(self, file: HdfsFile) -> None:
        self._file = file
        self._size = int(file._ask("GET", "GETFILESTATUS").json()["FileStatus"]["length"])
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, self._size)[whence]
        return self._position

    def readinto(self, buffer: Any) -> int:
        length = min(len(buffer), self._size - self._position)
        if length <= 0:
            return 0
        data = self._file.read(self._position, length)
        buffer[: len(data)] = data
        self._position += len(data)
        return len(data)
