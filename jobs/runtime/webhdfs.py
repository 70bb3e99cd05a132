"""Files on HDFS, through its HTTP interface. Unlike `hadoop fs`, that can read a byte range."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any
from urllib.parse import quote

import requests

from ..errors import BuildError

SCHEME = "webhdfs://"

_TIMEOUTS = (10, 300)  # to connect, and between two bytes


@dataclass(frozen=True)
class HdfsFile:
    """A path on HDFS. As a string it holds all that a task needs to reach it."""

    user: str
    address: str  # host:port of the name node's web server
    path: str

    @classmethod
    def parse(cls, location: str) -> "HdfsFile":
        """The file that `str` gave this location for."""
        authority, _, path = location.removeprefix(SCHEME).partition("/")
        user, _, address = authority.rpartition("@")
        return cls(user, address, f"/{path}")

    def __str__(self) -> str:
        return f"{SCHEME}{self.user}@{self.address}{self.path}"

    def __truediv__(self, name: object) -> "HdfsFile":
        return HdfsFile(self.user, self.address, f"{self.path.rstrip('/')}/{name}")

    @property
    def url(self) -> str:
        """Its address in the HTTP interface."""
        return f"http://{self.address}/webhdfs/v1{quote(self.path)}"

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
        return self._ask("GET", "OPEN", offset=offset, length=length).content

    def open(self, buffer: int) -> IO[bytes]:
        """For reading and seeking. Each request brings at least `buffer` bytes."""
        return io.BufferedReader(_Ranges(self), buffer)

    def write(self, content: bytes | IO[bytes], overwrite: bool = True) -> None:
        """Makes the folders above it too."""
        data_node = self._ask("PUT", "CREATE", overwrite=overwrite, noredirect=True).json()
        with self._explained():
            self._check(requests.put(data_node["Location"], content, timeout=_TIMEOUTS))

    def make_folder(self) -> None:
        """Makes the folders above it too."""
        self._ask("PUT", "MKDIRS")

    def replace(self, target: "HdfsFile") -> None:
        """An atomic rename."""
        self._ask("PUT", "RENAME", destination=target.path, renameoptions="OVERWRITE")

    def remove(self, recursive: bool = True) -> None:
        """It is no error if the path does not exist."""
        self._ask("DELETE", "DELETE", recursive=recursive)

    def _ask(self, method: str, operation: str, **options: Any) -> requests.Response:
        query = {"op": operation, "user.name": self.user, **options}
        with self._explained():
            return self._check(requests.request(method, self.url, params=query, timeout=_TIMEOUTS))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except requests.RequestException as error:
            raise BuildError(
                f"HDFS does not answer at {self.address} ({type(error).__name__}): start the "
                "cluster, or give the active name node's web address with --webhdfs HOST:PORT"
            ) from error

    def _check(self, response: requests.Response) -> requests.Response:
        if response.ok:
            return response
        if response.status_code == 404:
            raise FileNotFoundError(f"hdfs://{self.path} does not exist")
        if response.status_code == 401:
            raise BuildError(f"HDFS at {self.address} asks for Kerberos, which is not supported")
        cause = response.json()["RemoteException"]["message"].partition("\n")[0]
        raise BuildError(f"HDFS refused hdfs://{self.path}: {cause}")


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
