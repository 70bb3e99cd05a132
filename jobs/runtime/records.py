"""The lines that jobs exchange: a key, a tab, a length, a space, and one large packed value.

Hadoop streaming splits on tabs and line ends, hence base64. The length lets the driver pass over
the records that it does not need. Values are pickles that can hold only arrays, plain containers
and our own record types. A model holds none.
"""

import dataclasses
import io
import pickle
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from enum import Enum
from itertools import chain
from typing import Any, NamedTuple

import pybase64
import zstandard

from ..errors import BuildError
from .code import JOBS, JOBS_NAMES
from .files import open_file, output_parts

_HEAD_BYTES = 64
_PARTS_AT_ONCE = 8  # On HDFS, listing a record is mostly waiting.
# Arrays of numbers hold few repeats, so the search for them is cut short.
_PACKING = zstandard.ZstdCompressionParameters.from_level(
    1, hash_log=8, min_match=7, write_checksum=True
)
_ALLOWED = {
    ("builtins", "list"),
    ("builtins", "range"),
    ("collections", "Counter"),
    ("collections", "defaultdict"),
    ("numpy", "dtype"),
    ("numpy", "ndarray"),
    ("numpy._core.multiarray", "_reconstruct"),
    ("numpy._core.multiarray", "scalar"),
    ("numpy._core.numeric", "_frombuffer"),
    ("scipy.sparse._csr", "csr_array"),
    # In `jobs`: what unpacks a compact record, and what a split is read by.
    ("corpus.counts", "_from_steps"),
    ("corpus.forms", "_from_lines"),
    ("dumps.bz2_blocks", "read_bz2_range"),
    ("dumps.containers", "read_plain_range"),
    ("dumps.containers", "read_repacked_range"),
}


class Key(NamedTuple):
    """What a record holds, and for which partition."""

    kind: str
    number: int = 0


Records = Iterator[tuple[Key, Any]]


def compressed(value: object) -> bytes:
    """A value as bytes."""
    packer = zstandard.ZstdCompressor(compression_params=_PACKING)
    return packer.compress(pickle.dumps(value, protocol=5))


def decompressed(content: bytes) -> Any:
    """The value that `compressed` was given."""
    return _Unpickler(io.BytesIO(zstandard.decompress(content))).load()


def pack(value: object) -> bytes:
    """A value as text with no tab or line end."""
    return pybase64.b64encode(compressed(value))


def unpack(text: bytes | memoryview | str) -> Any:
    """The value that `pack` was given."""
    return decompressed(pybase64.b64decode(text, validate=True))


class _Unpickler(pickle.Unpickler):
    """Whoever can write to a work folder, on HDFS too, must not gain the right to run code."""

    def find_class(self, module: str, name: str) -> Any:
        package, dot, rest = module.partition(".")
        if package in JOBS_NAMES:  # A checkout's scripts and the installed commands can share one.
            module, package = JOBS + dot + rest, JOBS
        if (rest if package == JOBS else module, name) in _ALLOWED:
            return super().find_class(module, name)
        if package in (JOBS, "ssa_core") and name.isidentifier():
            found = super().find_class(module, name)
            if isinstance(found, type) and found.__module__ == module and _is_record(found):
                return found
        raise BuildError(
            f"a record names {module}.{name}, as none of ours does: remove the work folder"
        )


def _is_record(kind: type) -> bool:
    """Making one only sets its fields."""
    return dataclasses.is_dataclass(kind) or issubclass(kind, tuple | list | Enum)


class RecordProtocol:
    """mrjob's protocol for these lines."""

    def __init__(self, kinds: Collection[str] = ()) -> None:
        """If `kinds` names any, the values of all others are read as None."""
        self._kinds = kinds

    def write(self, key: Key, value: object) -> bytes:
        """A record's line, without its end."""
        text = pack(value)
        return b"%b.%d\t%d %b" % (key.kind.encode(), key.number, len(text), text)

    def read(self, line: bytes) -> tuple[Key, Any]:
        """A line's key and value."""
        key, start, _ = _read_head(line[:_HEAD_BYTES])
        wanted = key.kind in self._kinds or not self._kinds
        return key, unpack(memoryview(line)[start:]) if wanted else None


def _read_head(head: bytes) -> tuple[Key, int, int]:
    """A record's key, and the start and length of its value."""
    fields = head[: head.index(b" ")]
    *_, key, length = fields.split(b"\t")  # Hadoop's NLineInputFormat puts a field in front.
    kind, _, number = key.decode().partition(".")
    return Key(kind, int(number)), len(fields) + 1, int(length)


class Extent(NamedTuple):
    """Where a record's line is, with its line end."""

    key: Key
    file: str
    start: int
    size: int


def extents(files: Iterable[str]) -> list[Extent]:
    """Every record of the files, in the order of the keys."""
    found = []
    for name in files:
        with open_file(name, 1 << 14) as file:
            offset = 0
            while head := file.read(_HEAD_BYTES):
                try:
                    key, start, length = _read_head(head)
                except ValueError:
                    raise BuildError(f"{name} is damaged: remove the work folder") from None
                found.append(Extent(key, name, offset, start + length + 1))
                offset = file.seek(offset + start + length + 1)
    return sorted(found)


class Output:
    """A finished job's records, read one at a time."""

    def __init__(self, folder: str) -> None:
        with ThreadPoolExecutor(_PARTS_AT_ONCE) as threads:
            found = threads.map(extents, ([part] for part in output_parts(folder)))
            self._extents = sorted(chain.from_iterable(found))

    def values(self, kind: str) -> Iterator[Any]:
        """The values of one kind, in the order of their keys' numbers."""
        for key, part, start, size in self._extents:
            if key.kind == kind:
                with open_file(part, 1 << 14) as file:
                    file.seek(start)
                    yield RecordProtocol().read(file.read(size - 1))[1]
