"""A table's files: semidbm shards, and an index to use them through a memory map.

semidbm's own reader loads every key, needs write access, and shares one file position between
threads and forked processes. So `DbmReader` reads the files. semidbm creates them, and `DbmWriter`
appends its records through a buffer, where semidbm would make a system call for each.
"""

import errno
import mmap
import os
import struct
import zlib
from array import array
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import semidbm
import xxhash
from numpy.typing import NDArray

from ssa_core.errors import ModelError
from ssa_core.store.caching import cache_folder
from ssa_core.text.phrases import phrase_key

fingerprint = xxhash.xxh3_64_intdigest

_FILE_HEADER = b"SEMI\0\1\0\1"
_FILE_HEADER_SIZE = len(_FILE_HEADER)
_SIZES = struct.Struct("!ii")
_CHECKSUM = struct.Struct("!I")
_OFFSET_BITS = 48
_OFFSET_MASK = (1 << _OFFSET_BITS) - 1
_INDEX_HEADER = b"SSAINDEX"
# semidbm cannot open a file whose size is a multiple of the window that it maps.
_SEMIDBM_WINDOW = 300 * 4096
# So such a file gets two more records: one sets the key "\0", and the other deletes it.
_PADDING = b"".join(_SIZES.pack(1, n) + b"\0" + _CHECKSUM.pack(zlib.crc32(b"\0")) for n in (0, -1))


@dataclass(frozen=True)
class TableInfo:
    """What the manifest records of a table, so that a reader can tell that it is whole."""

    keys: int
    shard_sizes: Sequence[int]
    digest: str

    @property
    def size(self) -> int:
        """The bytes on disk, with the index."""
        return sum(self.shard_sizes) + 16 * self.keys


def _shard_folder(table: Path, shard: int) -> Path:
    return table / f"{shard:03d}"


class DbmWriter:
    """Writes one shard after another, so keys must come in the order of their fingerprints."""

    def __init__(self, folder: Path, shards: int) -> None:
        self._folder = folder
        self._shards = shards
        self._fingerprints = array("Q")
        self._places = array("Q")
        self._sizes: list[int] = []
        self._digest = xxhash.xxh3_128()
        self._open_shard()

    def add(self, key: bytes, value: bytes) -> None:
        """Appends a record to its shard."""
        mark = fingerprint(key)
        if self._fingerprints and mark <= self._fingerprints[-1]:
            raise ValueError(f"key {key!r} is out of fingerprint order")
        while len(self._sizes) < mark * self._shards >> 64:
            self._close_shard()
            self._open_shard()
        self._fingerprints.append(mark)
        self._places.append(len(self._sizes) << _OFFSET_BITS | self._size)
        record = _SIZES.pack(len(key), len(value)) + key + value
        self._size += self._file.write(record + _CHECKSUM.pack(zlib.crc32(record[_SIZES.size :])))
        self._digest.update(record)

    def close(self) -> TableInfo:
        """Finishes the shards, and writes the index."""
        self._close_shard()
        while len(self._sizes) < self._shards:
            self._open_shard()
            self._close_shard()
        with (self._folder / "index").open("wb") as file:
            file.write(_INDEX_HEADER)
            for column in (self._fingerprints, self._places):
                file.write(np.asarray(column, "<u8").data)
        return TableInfo(len(self._places), self._sizes, self._digest.hexdigest())

    def _open_shard(self) -> None:
        folder = _shard_folder(self._folder, len(self._sizes))
        semidbm.open(str(folder), "n").close()
        self._file, self._size = (folder / "data").open("ab", buffering=1 << 18), _FILE_HEADER_SIZE

    def _close_shard(self) -> None:
        with self._file as file:
            if self._size % _SEMIDBM_WINDOW == 0:
                self._size += file.write(_PADDING)
            file.flush()
            os.fsync(file.fileno())
        self._sizes.append(self._size)


class DbmReader:
    """A read-only table. It has no changing state, so threads and forked processes can share it."""

    def __init__(self, folder: Path, info: TableInfo) -> None:
        self._folder, self._info = folder, info
        index = _map(folder / "index", len(_INDEX_HEADER) + 16 * info.keys)
        self._index_header = index[: len(_INDEX_HEADER)]
        numbers = memoryview(index)[len(_INDEX_HEADER) :].cast("Q")
        self._fingerprints = numbers[: info.keys]
        self._places = numbers[info.keys :]
        self._shards = [
            _map(_shard_folder(folder, shard) / "data", size)
            for shard, size in enumerate(info.shard_sizes)
        ]

    def __len__(self) -> int:
        return len(self._places)

    def get(self, key: bytes) -> memoryview | None:
        """A key's value, or None. Its checksum is checked, and so is a miss."""
        position = self._position(key)
        if position is None:
            return None
        found, value = self._record(position)
        return value if found == key else None

    def required(self, key: bytes) -> memoryview:
        """The value of a key that a sound table has."""
        value = self.get(key)
        if value is None:
            raise self.damaged(f"it lacks the key {key!r}")
        return value

    def offset(self, key: bytes) -> int:
        """Where the value of a key that a sound table has starts in its shard. It is checked."""
        position = bisect_left(self._fingerprints, fingerprint(key))
        if position == len(self) or self._record(position)[0] != key:
            raise self.damaged(f"it lacks the key {key!r}")
        return int(self._places[position] & _OFFSET_MASK) + _SIZES.size + len(key)

    def offsets(self, numbers: NDArray[np.integer]) -> NDArray[np.int64]:
        """`offset` of many keys that are numbers (uint64), in a table with one shard."""
        keys, data = [*map(phrase_key, numbers.tolist())], self._shards[0]
        marks = np.fromiter(map(fingerprint, keys), np.uint64, len(keys))
        positions = np.asarray(self._fingerprints).searchsorted(marks)
        places = np.asarray(self._places).take(positions, mode="clip") & np.uint64(_OFFSET_MASK)
        starts = places.astype(np.int64) + _SIZES.size
        # A record is two sizes, a key of eight bytes, the value, and the checksum of those two.
        words = np.frombuffer(data, ">u4", len(data) // 4)
        stops = starts + 8 + words.take(starts // 4 - 1, mode="clip")
        records = map(data.__getitem__, map(slice, starts.tolist(), stops.tolist()))
        checksums = np.fromiter(map(zlib.crc32, records), np.uint32, len(keys))
        found = np.frombuffer(data, "<i8", len(data) // 8).take(starts // 8, mode="clip")
        is_sound = (
            (checksums == words.take(stops // 4, mode="clip"))
            & (found == numbers)
            & (starts % 8 == 0)
        )
        if not is_sound.all():
            raise self.damaged(f"the record of the key {numbers[~is_sound][0]} fails its checksum")
        offsets: NDArray[np.int64] = starts + 8
        return offsets

    def first_shard(self) -> memoryview:
        """The whole file of a table that must have only one."""
        if self._shards[1:]:
            raise self.damaged("it has several shards")
        return self._shards[0]

    def _position(self, key: bytes) -> int | None:
        """A key's place in the index.

        The index has no checksums. But a key is truly missing if the two entries between which it
        would lie are the fingerprints of their records' keys.
        """
        mark, marks = fingerprint(key), self._fingerprints
        position = bisect_left(marks, mark)
        if position < len(marks) and marks[position] == mark:
            return position
        for beside in (position - 1, position):
            if 0 <= beside < len(marks):
                self._record(beside, whole=False)
        return None

    def items(self) -> Iterator[tuple[bytes, memoryview]]:
        """Every record, in the order of the fingerprints."""
        return ((bytes(key), value) for key, value in map(self._record, range(len(self))))

    def verify(self) -> None:
        """Checks each record against its checksum and the index, and all against the manifest."""
        headers = [self._index_header, *(shard[:_FILE_HEADER_SIZE] for shard in self._shards)]
        if headers != [_INDEX_HEADER, *[_FILE_HEADER] * len(self._shards)]:
            raise self.damaged("a file has the wrong header")
        digest = xxhash.xxh3_128()
        for position in range(len(self)):
            key, value = self._record(position)
            digest.update(_SIZES.pack(len(key), len(value)) + key + value)
        if digest.hexdigest() != self._info.digest:
            raise self.damaged("its content is not what the manifest says")

    def damaged(self, cause: str) -> ModelError:
        """The error that names this table."""
        remedy, cache = "copy or build the model again", cache_folder("")
        if self._folder.is_relative_to(cache):
            entry = cache.joinpath(*self._folder.relative_to(cache).parts[:2])
            remedy = f"remove {entry} from the cache, and it is made again"
        return ModelError(f"{self._folder} is damaged ({cause}): {remedy}")

    def _record(self, position: int, whole: bool = True) -> tuple[memoryview, memoryview]:
        """A key, checked against the index; and a value, checked too if `whole`."""
        place = self._places[position]
        try:
            data, offset = self._shards[place >> _OFFSET_BITS], place & _OFFSET_MASK
            key_size, value_size = _SIZES.unpack_from(data, offset)
            start = offset + _SIZES.size
            end = start + key_size + value_size
            (checksum,) = _CHECKSUM.unpack_from(data, end)
        except (IndexError, struct.error):
            raise self.damaged("a record lies past the end of its file") from None
        record = data[start:end]
        if key_size < 0 or value_size < 0 or (whole and zlib.crc32(record) != checksum):
            raise self.damaged(f"record {position:,} fails its checksum")
        if fingerprint(key := record[:key_size]) != self._fingerprints[position]:
            raise self.damaged(f"its index does not match record {position:,}")
        return key, record[key_size:]


def _map(path: Path, size: int) -> memoryview:
    try:
        found = path.stat().st_size
        if found != size:
            raise ModelError(
                f"{path} has {found:,} bytes where the manifest says {size:,}: "
                "copy or build the model again"
            )
        with path.open("rb") as file:
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    except OSError as error:
        exhausted = error.errno in (errno.EMFILE, errno.ENFILE, errno.ENOMEM)
        remedy = (
            "close other models, or raise the limit"
            if exhausted
            else "copy or build the model again"
        )
        raise ModelError(f"cannot read {path} ({error.strerror}): {remedy}") from error
