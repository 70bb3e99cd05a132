"""Compresses records by *byte planes*: the first bytes of all numbers of a kind, then the second.

Like bytes side by side compress a fifth better than whole records do. A block describes itself:
its numbers of records and fields, each field's width, each record's fields' sizes, and the planes.
"""

import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

import numpy as np
import zstandard
from numpy.typing import NDArray

from ssa_core.store.arrays import ends_of, ranges
from ssa_core.store.codecs import Fields
from ssa_core.store.tables import Record

_BLOCK_BYTES, _LONGEST_RECORD = 4 << 20, 256 << 20
_MOST_RECORDS, _MOST_FIELDS = 1 << 16, 32
_BLOCK, _PLANE = struct.Struct("<IB"), struct.Struct("<I?")
# Text gains by a search for repeats. Numbers lose by it.
_COMPRESSORS = (
    zstandard.ZstdCompressionParameters.from_level(9),
    zstandard.ZstdCompressionParameters.from_level(1, hash_log=8, min_match=7),
)

Bytes = NDArray[np.uint8]


def write_records(
    records: Iterable[tuple[bytes, memoryview]], fields: Fields, file: IO[bytes]
) -> None:
    """`fields` tells a value's parts. All bytes after those are one more."""
    block, size = list[tuple[bytes, memoryview]](), 0
    for record in records:
        own = sum(map(len, record))
        if block and (size + own > _BLOCK_BYTES or len(block) == _MOST_RECORDS):
            _write_block(block, fields, file)
            block, size = [], 0
        block.append(record)
        size += own
    if block:
        _write_block(block, fields, file)


def read_records(file: IO[bytes], most_bytes: int) -> Iterator[Record]:
    """Raises ValueError before they take more than `most_bytes`."""
    while head := file.read(_BLOCK.size):
        count, fields = _BLOCK.unpack(head)
        if not (count <= _MOST_RECORDS and 0 < fields <= _MOST_FIELDS):
            raise ValueError("a block has too many parts")
        widths, sizes = file.read(fields), _read_plane(file, 4 * count * fields).view("<u4")
        sizes = sizes.reshape(fields, count).T.astype(np.int64)
        size = int(sizes.sum())
        if (most_bytes := most_bytes - size) < 0 or size > (
            _BLOCK_BYTES if count > 1 else _LONGEST_RECORD
        ):
            raise ValueError("a table is larger than its manifest says")
        content = np.zeros(size, np.uint8)
        for places in _planes(sizes, widths):
            content[places] = _read_plane(file, len(content[places]))
        whole, ends = content.tobytes(), ends_of(sizes.sum(axis=1)).tolist()
        for start, key, stop in zip(ends, sizes[:, 0].tolist(), ends[1:], strict=False):
            yield whole[start : start + key], whole[start + key : stop]


def _write_block(
    records: Sequence[tuple[bytes, memoryview]], fields: Fields, file: IO[bytes]
) -> None:
    rows = ((len(key), fields.sizes(value), len(value)) for key, value in records)
    sizes = np.array([[key, *own, whole - sum(own)] for key, own, whole in rows], np.int64)
    content = np.frombuffer(b"".join(part for record in records for part in record), np.uint8)
    widths = bytes([1, *fields.widths, 1])
    file.write(_BLOCK.pack(*sizes.shape) + widths)
    _write_plane(sizes.T.astype("<u4").ravel().view(np.uint8), file)
    for places in _planes(sizes, widths):
        _write_plane(content[places], file)


def _planes(sizes: NDArray[np.int64], widths: bytes) -> Iterator[NDArray[np.int64] | slice]:
    """The places of each plane's bytes among all. `sizes` is records × fields."""
    starts = ends_of(sizes.ravel())[:-1].reshape(sizes.shape)
    for field, width in enumerate(widths):
        if len(sizes) == 1:  # One record may be too long to list its places.
            start, stop = starts[0, field], starts[0, field] + sizes[0, field]
            yield from (slice(start + byte, stop, width) for byte in range(width))
        else:
            places = ranges(starts[:, field], sizes[:, field])
            yield from (places[byte::width] for byte in range(width))


def _write_plane(plane: Bytes, file: IO[bytes]) -> None:
    """As it is, or as differences, which suit rising numbers: whichever is shorter."""
    search, plain = (zstandard.ZstdCompressor(compression_params=own) for own in _COMPRESSORS)
    steps = np.diff(plane, prepend=np.uint8(0))
    tries = (search, plane), (plain, plane), (plain, steps)
    packed = ((way.compress(own.tobytes()), own is steps) for way, own in tries)
    best, is_steps = min(packed, key=lambda found: len(found[0]))
    file.write(_PLANE.pack(len(best), is_steps) + best)


def _read_plane(file: IO[bytes], size: int) -> Bytes:
    length, is_steps = _PLANE.unpack(file.read(_PLANE.size))
    if length > 2 * size + 64 or zstandard.frame_content_size(packed := file.read(length)) != size:
        raise ValueError("a block's parts do not fit")
    plane = np.frombuffer(zstandard.decompress(packed), np.uint8)
    return plane.cumsum(dtype=np.uint8) if is_steps else plane
