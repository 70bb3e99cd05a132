"""Checks a dump before any work is spent on it, and cuts it into splits for the mappers."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, groupby, islice, pairwise
from operator import attrgetter
from pathlib import Path
from typing import IO, NamedTuple

import zstandard

from ..errors import DumpError
from ..runtime.files import Version, open_file, version_of
from ..runtime.records import Key, Output
from . import containers
from .bz2_blocks import STREAM_HEADER, are_whole, read_bz2_range
from .containers import CHUNK_BYTES, RangeReader, naming_damage
from .pages import BadPage, Checksum, Chunk, cut_pages, read_page, read_site
from .site import Site

CHECKSUMS = "checksums"  # a kind of record

_INDEX_LINE = re.compile(rb"\d+:\d+:.")
_END = b"</mediawiki>"
_TAIL_BYTES = 1024


class IndexFile(DumpError):
    """The index of a multistream dump, which a shell pattern easily brings along."""


class SplitChecksums(NamedTuple):
    """Those of the bz2 blocks and streams' ends that start in a split."""

    name: str
    start: int
    checksums: tuple[Checksum, ...]


@dataclass(frozen=True)
class Split:
    """A byte range of a file. Each page belongs to exactly one split."""

    name: str  # the dump as the user named it
    location: str
    start: int
    stop: int
    reader: RangeReader
    site: Site

    def pages(self, checksums: list[Checksum] | None = None) -> Iterator[bytes]:
        """The XML of each page that starts in the range. `checksums` gets those that do."""

        def noted(chunk: Chunk) -> Chunk:
            if chunk.checksum and chunk.owned and checksums is not None:
                checksums.append(chunk.checksum)
            return chunk

        with open_file(self.location) as file, naming_damage(self.name):
            chunks = _up_to_the_cut(self.reader(file, self.start, self.stop))
            yield from cut_pages(map(noted, chunks))

    def checksums(self, found: list[Checksum]) -> tuple[Key, list[SplitChecksums]]:
        """The record that a job emits for `check_streams`, since a stream may span many splits."""
        return Key(CHECKSUMS), [SplitChecksums(self.name, self.start, tuple(found))]


def check_streams(output: Output) -> None:
    """Refuses a bz2 file that lacks a block, by the records of a job that has read all of it."""
    splits = sorted(chain.from_iterable(output.values(CHECKSUMS)))
    for name, parts in groupby(splits, attrgetter("name")):
        if not are_whole(chain.from_iterable(part.checksums for part in parts)):
            raise DumpError(f"{name} is damaged (a bz2 stream lacks a block): download it again")


@dataclass(frozen=True)
class Dump:
    """One input of a build."""

    name: str
    location: str
    version: Version
    site: Site
    reader: RangeReader | None  # None if the file cannot be read from the middle

    @classmethod
    def inspect(cls, name: str, location: str) -> "Dump":
        """Reads the start of a file, and refuses it unless it is a dump with text."""
        version = version_of(location)
        if not version:
            raise DumpError(f"{name} does not exist: name a dump, or your own documents")
        with open_file(location) as file, naming_damage(name):
            head = _head(file, name)
            if _INDEX_LINE.match(head):
                raise IndexFile(f"{name} is the index of a multistream dump: give the dump itself")
            try:
                site = read_site(head)
            except ValueError as error:
                raise DumpError(
                    f"{name} is not a MediaWiki XML dump ({error}), nor a .txt, .md or .jsonl file"
                ) from None
            if _is_stub(head, site):
                raise DumpError(
                    f"{name} is a stub dump, which has no text: use a pages-articles dump"
                )
            return cls(name, location, version, site, _range_reader(file))

    def split(self, size: int, allow_truncated: bool) -> list[Split]:
        """Byte ranges of the file as it is."""
        assert self.reader
        with open_file(self.location) as file, naming_damage(self.name):
            tail, window = b"", CHUNK_BYTES // 4
            while not tail and window < 2 * self.version.size + CHUNK_BYTES:
                chunks = self.reader(file, max(0, self.version.size - window), self.version.size)
                tail, window = _tail(chunk.xml for chunk in chunks), 2 * window
        self._check_end(tail, allow_truncated)
        return [
            Split(self.name, self.location, start, start + size, self.reader, self.site)
            for start in range(0, self.version.size, size)
        ]

    def content(self) -> Iterator[bytes]:
        """All its XML, from the start."""
        with open_file(self.location) as file:
            yield from containers.read_whole(file, self.name)

    def repack(self, target: Path, size: int, allow_truncated: bool) -> list[Split]:
        """Writes the pages again, in a form that can be split, and gives that file's ranges."""
        tail = b""

        def chunks() -> Iterator[Chunk]:
            nonlocal tail
            for xml in self.content():
                tail = (tail + xml)[-_TAIL_BYTES:]
                yield Chunk(xml)

        edges = [0]
        with target.open("wb") as packed:
            frames = zstandard.ZstdCompressor(level=1).stream_writer(packed)
            for page in cut_pages(_up_to_the_cut(chunks())):
                frames.write(page)
                if packed.tell() - edges[-1] >= size:
                    frames.flush(zstandard.FLUSH_FRAME)
                    edges.append(packed.tell())
            frames.flush(zstandard.FLUSH_FRAME)
            edges.append(packed.tell())
        self._check_end(tail, allow_truncated)
        return [
            Split(self.name, str(target), start, stop, containers.read_repacked_range, self.site)
            for start, stop in pairwise(edges)
        ]

    def _check_end(self, tail: bytes, allow_truncated: bool) -> None:
        if _END not in tail and not allow_truncated:
            raise DumpError(
                f"{self.name} is cut off (truncated before </mediawiki>): download it again, "
                "or pass --allow-truncated to build from its whole pages"
            )


def _up_to_the_cut(chunks: Iterator[Chunk]) -> Iterator[Chunk]:
    """Whether a cut-off file may be used is settled by its XML's end, not by its container's."""
    with suppress(EOFError):
        yield from chunks


def _head(file: IO[bytes], name: str) -> bytes:
    head = b""
    try:
        for xml in containers.read_whole(file, name):
            head += xml
            if len(head) >= CHUNK_BYTES // 4:
                break
    except EOFError:
        if b"<page>" not in head:
            raise DumpError(
                f"{name} is cut off (truncated before its first page): download it again"
            ) from None
    return head


def _tail(xml: Iterable[bytes]) -> bytes:
    tail = b""
    with suppress(EOFError):
        for chunk in xml:
            tail = (tail + chunk)[-_TAIL_BYTES:]
    return tail


def _is_stub(head: bytes, site: Site) -> bool:
    texts = []
    for xml in islice(cut_pages([Chunk(head)]), 100):
        with suppress(BadPage):
            texts.append(read_page(xml, site).text)
    return None in texts and not any(texts)


def _range_reader(file: IO[bytes]) -> RangeReader | None:
    file.seek(0)
    reader = read_bz2_range if STREAM_HEADER.match(file.read(10)) else containers.read_plain_range
    # Ranges are searched as bytes, so UTF-16 goes the way of gz and xz.
    first = next((chunk.xml for chunk in _up_to_the_cut(reader(file, 0, 4096)) if chunk.xml), b"")
    return reader if first.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"<me", b"<?x")) else None
