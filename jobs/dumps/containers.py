"""Gets the XML out of a dump's file: all of it, or the part that one byte range stands for."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import IO, Any

import webencodings
import zstandard

from ..errors import DumpError
from .pages import Chunk

CHUNK_BYTES = 1 << 20

_OPENERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"BZh": bz2.open,
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\x00": lzma.open,
}
_UNPACKERS = {
    b"7z\xbc\xaf\x27\x1c": ("7z", "7z x"),
    b"PK\x03\x04": ("zip", "unzip"),
    b"\x28\xb5\x2f\xfd": ("zstd", "unzstd"),
}

RangeReader = Callable[[IO[bytes], int, int], Iterator[Chunk]]


@contextmanager
def naming_damage(name: str) -> Iterator[None]:
    """Turns a decompressor's complaint into a refusal of the file."""
    try:
        yield
    except (OSError, zlib.error, lzma.LZMAError, UnicodeError) as error:
        if getattr(error, "errno", None):  # The system failed, not the data.
            raise
        raise DumpError(f"{name} is damaged ({error}): download it again") from error


def read_whole(file: IO[bytes], name: str) -> Iterator[bytes]:
    """A file's content as UTF-8. Raises EOFError where a compressed file is cut off."""
    file.seek(0)
    magic = file.read(8)
    file.seek(0)
    for start, (kind, command) in _UNPACKERS.items():
        if magic.startswith(start):
            raise DumpError(f"{name} is a {kind} archive: unpack it with `{command}` first")
    opener = next((f for start, f in _OPENERS.items() if magic.startswith(start)), None)
    with naming_damage(name), opener(file) if opener else nullcontext(file) as content:
        # read1, because read drops what it has gathered when it meets the cut.
        read = getattr(content, "read1", content.read)
        blocks = iter(lambda: read(CHUNK_BYTES), b"")
        decoder = webencodings.IncrementalDecoder("utf-8", "surrogateescape")
        for text in map(decoder.decode, blocks):
            yield text.encode(errors="surrogateescape")


def read_plain_range(file: IO[bytes], start: int, stop: int) -> Iterator[Chunk]:
    """Owns the bytes of the range, and reads on so that its last page can be finished."""
    file.seek(start)
    while start < stop and (xml := file.read(min(CHUNK_BYTES, stop - start))):
        start += len(xml)
        yield Chunk(xml)
    while xml := file.read(CHUNK_BYTES // 16):
        yield Chunk(xml, owned=False)


def read_repacked_range(file: IO[bytes], start: int, stop: int) -> Iterator[Chunk]:
    """Reads zstd frames of whole pages."""
    file.seek(start)
    frames = zstandard.ZstdDecompressor().stream_reader(
        file.read(stop - start), read_across_frames=True
    )
    while xml := frames.read(CHUNK_BYTES):
        yield Chunk(xml)
