"""Reads any bz2 file from the middle, a block at a time.

A block starts with a mark of 48 bits, at any bit of a byte, and a stream ends with another. A block
that is shifted to a byte's start decompresses alone, and is checked by its own CRC. Places in the
file are counted in bits here.
"""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import IO, NamedTuple

import indexed_bzip2

from .pages import Checksum, Chunk

BLOCK_MARK, END_MARK = 0x314159265359, 0x177245385090
STREAM_HEADER = re.compile(rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)")

_MARK_BITS, _CRC_BITS = 48, 32
_CRC_MASK = (1 << _CRC_BITS) - 1
_LONGEST_BLOCK = 8 * 2_500_000  # 900,000 symbols of at most 20 bits, and their tables
_WINDOW = 1 << 18  # bytes


class Mark(NamedTuple):
    """The start of a block, or the end of a stream."""

    bit: int
    is_end: bool


def read_bz2_range(file: IO[bytes], start: int, stop: int) -> Iterator[Chunk]:
    """Owns the blocks that start in a range of bytes. Raises EOFError where the file is cut off."""
    if not (mark := next(marks_between(file, 8 * start, 8 * stop), None)):
        return
    marks, is_first = marks_between(file, mark.bit + 1, None), True
    while mark:
        # A stream's end is checked even past the range: the next reader might not see the damage.
        owned, following = mark.bit < 8 * stop, next(marks, None)
        try:
            if mark.is_end:
                _check_next_stream(file, mark)
                yield from [Chunk(b"", True, _checksum(file, mark))] if owned else ()
            else:
                yield Chunk(b"", owned)
                # About once in 35 TB, a mark's bits stand inside a block by chance.
                xml, following = _block(file, mark, chain([following], marks, [None]))
                yield Chunk(xml, owned, _checksum(file, mark))
        except OSError:
            if not (is_first and _is_chance(file, mark)):
                raise
        mark, is_first = following, False


def are_whole(checksums: Iterable[Checksum]) -> bool:
    """Whether each stream of a file has all its blocks, in their order."""
    combined = 0
    for crc, is_end in checksums:
        if is_end and crc != combined:
            return False
        combined = 0 if is_end else ((combined << 1 | combined >> 31) & _CRC_MASK) ^ crc
    return True


def marks_between(file: IO[bytes], start: int, stop: int | None) -> Iterator[Mark]:
    """Those that begin from one bit up to another, or else up to the file's end."""
    offset = start // 8
    while stop is None or 8 * offset < stop:
        size = _WINDOW if stop is None else min(_WINDOW, stop // 8 + 1 - offset)
        file.seek(offset)
        if not (window := file.read(size + 6)):
            return
        for bit, is_end in sorted(_marks_in(window, size)):
            if start <= 8 * offset + bit and (stop is None or 8 * offset + bit < stop):
                yield Mark(8 * offset + bit, is_end)
        offset += size


def _marks_in(window: bytes, size: int) -> Iterator[Mark]:
    """At each shift, a mark fills five whole bytes, and some bits of a byte on each side."""
    for mark in (BLOCK_MARK, END_MARK):
        for shift in range(8):
            middle, place = (mark << 8 - shift).to_bytes(7)[1:6], 0
            while 0 < (place := window.find(middle, place + 1)) <= size:
                bits = int.from_bytes(window[place - 1 : place + 6].ljust(7, b"\0"))
                if (bits >> 8 - shift) & ((1 << _MARK_BITS) - 1) == mark:
                    yield Mark(8 * (place - 1) + shift, mark == END_MARK)


def _block(file: IO[bytes], mark: Mark, ends: Iterator[Mark | None]) -> tuple[bytes, Mark]:
    """A block's content, and the mark after it: the next, or else the one after that."""
    fault, is_last = "has no end", True
    for end in islice(ends, 2):
        if not end or end.bit > mark.bit + _LONGEST_BLOCK:
            break
        stream = io.BytesIO(_as_stream(file, mark.bit, end.bit))
        # This decoder is six times as fast as the standard library's.
        with suppress(RuntimeError, ValueError), indexed_bzip2.open(stream, 1) as content:
            return content.read(), end
        fault, is_last = "is not sound", False
    if is_last and 8 * file.seek(0, io.SEEK_END) < mark.bit + _LONGEST_BLOCK:
        raise EOFError
    raise OSError(f"the bz2 block at byte {mark.bit // 8:,} {fault}")


def _as_stream(file: IO[bytes], start: int, stop: int) -> bytes:
    """A stream of the one block between two bits. The block's CRC is then the stream's too."""
    file.seek(start // 8)
    size = stop - start
    block = int.from_bytes(file.read(-(-stop // 8) - start // 8)) >> (-stop % 8) & ((1 << size) - 1)
    crc = (block >> max(0, size - _MARK_BITS - _CRC_BITS)) & _CRC_MASK
    bits = (block << (_MARK_BITS + _CRC_BITS)) | (END_MARK << _CRC_BITS) | crc
    return b"BZh9" + (bits << (-size % 8)).to_bytes((size + _MARK_BITS + _CRC_BITS + 7) // 8)


def _checksum(file: IO[bytes], mark: Mark) -> Checksum:
    """It follows the mark."""
    start = mark.bit + _MARK_BITS
    file.seek(start // 8)
    content = file.read(5)
    if 8 * len(content) < start % 8 + _CRC_BITS:
        raise EOFError
    return Checksum(int.from_bytes(content.ljust(5)) >> (8 - start % 8) & _CRC_MASK, mark.is_end)


def _check_next_stream(file: IO[bytes], end: Mark) -> None:
    file.seek(offset := -(-(end.bit + _MARK_BITS + _CRC_BITS) // 8))
    if len(header := file.read(10)) == 10 and not STREAM_HEADER.match(header):
        raise OSError(f"no bz2 stream starts at byte {offset:,}")


def _is_chance(file: IO[bytes], mark: Mark) -> bool:
    """Whether a mark lies inside a sound block that starts before it."""
    earlier = [*marks_between(file, max(0, mark.bit - _LONGEST_BLOCK), mark.bit)]
    if not earlier or earlier[-1].is_end:
        return False
    try:
        _, end = _block(file, earlier[-1], marks_between(file, mark.bit, None))
    except (OSError, EOFError):
        return False
    return end != mark
