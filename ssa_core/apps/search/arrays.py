"""An index's arrays, in memory or mapped from a file.

A file is `MAGIC`, a head's size and checksum, the head in JSON, a checksum for each block of the
body, and then the body: the arrays. A block is checked when it is first read, so opening is quick.
"""

import json
import mmap
import os
import struct
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ssa_core.errors import FileError

MAGIC, FORMAT = b"SSA-INDEX\n", 3

_BLOCK, _ALIGNMENT = 1 << 16, 64
_SIZES = struct.Struct("<II")  # of the head, and the checksum of the head and the blocks' checksums


class Arrays:
    """Each is read through `whole`, `span` or `rows`."""

    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        self._arrays = arrays

    def size(self, name: str) -> int:
        """An array's number of rows."""
        return len(self._arrays[name])

    def whole(self, name: str) -> NDArray[Any]:
        """All of an array."""
        return self.span(name, 0, self.size(name))

    def span(self, name: str, start: int, stop: int) -> NDArray[Any]:
        """A run of its rows."""
        return self._arrays[name][start:stop]

    def rows(self, name: str, places: NDArray[np.integer]) -> NDArray[Any]:
        """Some of its rows."""
        return self._arrays[name].take(places, axis=0)

    def in_memory(self) -> "Arrays":
        """A copy that needs no file."""
        return Arrays({name: self.whole(name).copy() for name in self._arrays})

    def write(self, path: Path, about: object) -> None:
        """Writes them, and waits for the disk."""
        layout, pieces, size = {}, list[NDArray[np.uint8]](), 0
        for name in self._arrays:
            array = np.ascontiguousarray(self.whole(name))
            layout[name] = array.dtype.str, array.shape, size
            pieces += (
                array.reshape(-1).view(np.uint8),
                np.zeros(-array.nbytes % _ALIGNMENT, np.uint8),
            )
            size += array.nbytes + len(pieces[-1])
        checksums, done = np.zeros(size // _BLOCK + 1, "<u4"), 0
        for piece in pieces:
            while len(piece):
                some, piece = np.split(piece, [_BLOCK - done % _BLOCK])
                checksums[done // _BLOCK] = zlib.crc32(some.data, checksums.item(done // _BLOCK))
                done += len(some)
        head = json.dumps(
            {"format": FORMAT, "about": about, "size": size, "arrays": layout}
        ).encode()
        head += b" " * (-(len(MAGIC) + _SIZES.size + len(head) + checksums.nbytes) % _ALIGNMENT)
        with path.open("wb") as file:
            file.write(MAGIC + _SIZES.pack(len(head), zlib.crc32(head + checksums.tobytes())))
            file.writelines([head, checksums.data, *(piece.data for piece in pieces)])
            file.flush()
            os.fsync(file.fileno())


class StoredArrays(Arrays):
    """`about` is what `write` was given."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            content = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        try:
            length, checksum = _SIZES.unpack_from(content, len(MAGIC))
            content = content[len(MAGIC) + _SIZES.size :]
            head = json.loads(bytes(content[:length]))
            start = len(content) - head["size"]
            self._checksums, self._body = (
                np.frombuffer(content[length:start], "<u4"),
                content[start:],
            )
        except (ValueError, KeyError, TypeError, RecursionError, struct.error):
            raise damaged(path) from None
        if zlib.crc32(content[:start]) != checksum:
            raise damaged(path)
        if head["format"] > FORMAT:
            raise FileError(f"{path} is a newer kind of index: upgrade salient-semantic-analysis")
        self.about, self._checked = head["about"], np.zeros(len(self._checksums), bool)
        self._starts = {name: at for name, (_, _, at) in head["arrays"].items()}
        super().__init__(
            {
                n: np.ndarray(shape, kind, self._body, at)
                for n, (kind, shape, at) in head["arrays"].items()
            }
        )

    def span(self, name: str, start: int, stop: int) -> NDArray[Any]:
        """As for arrays in memory, once its blocks have passed."""
        found = super().span(name, start, stop)
        first = self._starts[name] + start * found.strides[0]
        blocks = range(first // _BLOCK, (first + found.nbytes) // _BLOCK + 1)
        if not self._checked[blocks.start : blocks.stop].all():
            self._check(np.array(blocks))
        return found

    def rows(self, name: str, places: NDArray[np.integer]) -> NDArray[Any]:
        """Likewise."""
        width = self._arrays[name].strides[0]
        firsts = self._starts[name] + places.astype(np.int64) * width
        self._check(np.append(firsts, firsts + width) // _BLOCK)
        return super().rows(name, places)

    def _check(self, blocks: NDArray[np.integer]) -> None:
        for block in {*blocks[~self._checked[blocks]].tolist()}:
            if (
                zlib.crc32(self._body[block * _BLOCK : (block + 1) * _BLOCK])
                != self._checksums[block]
            ):
                raise damaged(self._path)
            self._checked[block] = True


def damaged(path: Path) -> FileError:
    """The error for a file that is not a whole index."""
    return FileError(f"{path} is damaged, or not a search index: index again")
