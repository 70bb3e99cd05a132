"""Finds a corpus's files, and reads their splits."""

import bz2
import codecs
import gzip
import json
import lzma
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from io import BufferedReader, RawIOBase
from typing import IO, Any, NamedTuple

import zstandard

from ssa_core.io import parquet
from ssa_core.io.documents import NAMED_FIELDS, Record
from ssa_core.io.files import MAX_LINE_LENGTH

from ..errors import BuildError
from ..runtime.files import on_hdfs, open_file

_UNPACKERS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda file: BufferedReader(_Zstandard(file)),
}
_CORPUS_FILE = re.compile(r"(.+\.(parquet|jsonl?|ndjson)|part-[\w-]+)(\.(gz|bz2|xz|zst))?", re.I)
_PACKED_TIMES = 4  # about how much larger text is than its compressed file


class Split(NamedTuple):
    """Some bytes of JSON lines, from one line's start to another's, or some rows of Parquet."""

    name: str  # as the user would give it
    location: str
    start: int
    stop: int | None
    first_line: int
    size: int  # about how many bytes of text
    packing: str = ""  # the ending that names its compression

    @property
    def is_parquet(self) -> bool:
        """By its name."""
        return self.name.lower().endswith(".parquet")


class _Zstandard(RawIOBase):
    """The library's own reader ends in silence where a file is cut off."""

    def __init__(self, file: IO[bytes]) -> None:
        self._pieces, self._rest = self._unpacked(file), memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(filter(None, self._pieces), b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        return size

    @staticmethod
    def _unpacked(file: IO[bytes]) -> Iterator[bytes]:
        frame, packed = None, b""
        while packed := packed or file.read(1 << 13):
            frame = frame or zstandard.ZstdDecompressor(max_window_size=1 << 31).decompressobj()
            yield frame.decompress(packed)
            frame, packed = (None, frame.unused_data) if frame.eof else (frame, b"")
        if frame:
            raise EOFError("its last frame has no end")


class Bad(NamedTuple):
    """A record that cannot be annotated."""

    file: str
    place: str
    error: str
    record: str


class Placed(NamedTuple):
    """A document, with where it is and all that it had."""

    record: Record
    file: str
    place: str
    given: Mapping[str, Any]
    size: int  # about how many bytes all that is

    @property
    def length(self) -> int:
        """What it counts for in a batch, where other fields cost far less than its text."""
        return len(self.record.text) + self.size // 20

    def bad(self, error: object) -> Bad:
        """Itself, for setting aside."""
        return Bad(self.file, self.place, str(error), json.dumps(self.given, default=str))


def files_in(name: str, location: str) -> Iterator[Split]:
    """A file, or all below a folder, each whole. As for Hadoop, names with _ or . are hidden."""
    remote = on_hdfs(location)
    status: Any = remote.status() if remote else os.path.exists(location)
    if not status:
        raise BuildError(f"{name} does not exist")
    if status["type"] == "FILE" if remote else os.path.isfile(location):
        size = status["length"] if remote else os.path.getsize(location)
        ending = os.path.splitext(name)[1].lower()
        packing = ending if ending in _UNPACKERS else ""
        yield Split(name, location, 0, None, 1, size * (_PACKED_TIMES if packing else 1), packing)
        return
    for entry in remote.names() if remote else sorted(os.listdir(location)):
        if not entry.startswith(("_", ".")):
            yield from files_in(os.path.join(name, entry), os.path.join(location, entry))


def is_corpus_file(split: Split) -> bool:
    """Whether its name is one of JSON lines or of Parquet."""
    return bool(_CORPUS_FILE.fullmatch(os.path.basename(split.name)))


@contextmanager
def table_of(split: Split) -> Iterator[Any]:
    """Its Parquet file."""
    with open_file(split.location) as file, parquet.opened(file, split.name) as table:
        yield table


def row_ranges(file: Split, size: int) -> Iterator[Split]:
    """A Parquet file, in splits of about a size."""
    with table_of(file) as table:
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        total, rows = sum(group.total_byte_size for group in groups), table.metadata.num_rows
    step = max(1, size * rows // max(1, total))
    for start in range(0, rows, step):
        stop = min(rows, start + step)
        yield file._replace(start=start, stop=stop, size=total * (stop - start) // rows)


@contextmanager
def content_of(split: Split) -> Iterator[IO[bytes]]:
    """Its text, from its start to the end of the file."""
    with open_file(split.location) as file:
        file.seek(split.start)
        try:
            yield _UNPACKERS[split.packing](file) if split.packing else file
        except (EOFError, OSError, zlib.error, lzma.LZMAError, zstandard.ZstdError) as error:
            if getattr(error, "errno", None):  # That is the disk's fault, and not the file's.
                raise
            raise BuildError(f"{split.name} is cut off or damaged ({error})") from None


def read(
    split: Split, renamed: Mapping[str, str], kept: Sequence[str] | None = None
) -> Iterator[Placed | Bad]:
    """`renamed` has the fields that are to be its text, title and id, by those names."""
    for place, given, size in _rows(split, renamed, kept) if split.is_parquet else _objects(split):
        if isinstance(given, Bad):
            yield given
            continue
        roles = {k: v for k, v in given.items() if k.lower() in NAMED_FIELDS}
        roles = {k: v for k, v in roles.items() if NAMED_FIELDS[k.lower()] not in renamed}
        roles |= {role: given[name] for role, name in renamed.items() if name in given}
        folder, name = os.path.split(split.name)
        record = Record.from_fields(roles, f"{name} {place}", folder)
        placed = Placed(record or Record("", ""), split.name, place, given, size)
        text, found = renamed.get("text", "text"), ", ".join(map(repr, given)) or "none"
        yield placed if record else placed.bad(f"no {text!r} string; its fields are {found}")


def _rows(
    split: Split, renamed: Mapping[str, str], kept: Sequence[str] | None
) -> Iterator[tuple[str, dict[str, Any], int]]:
    """Unless `kept` is None, the other columns are not read."""
    with table_of(split) as table:
        wanted = {*renamed.values(), *(kept or ())}
        names = [n for n in table.schema_arrow.names if n in wanted or n.lower() in NAMED_FIELDS]
        rows = parquet.rows_of(table, split.start, split.stop, None if kept is None else names)
        for number, row in enumerate(rows, split.start + 1):
            yield f"row {number}", row, sum(map(sys.getsizeof, row.values()))


def _objects(split: Split) -> Iterator[tuple[str, dict[str, Any] | Bad, int]]:
    for number, line in enumerate(_lines(split), split.first_line):
        place, line = f"line {number}", line.removeprefix(codecs.BOM_UTF8)
        if not line.strip():
            continue
        try:
            if len(line) >= MAX_LINE_LENGTH:
                line = line[:1000]
                raise OverflowError
            if isinstance(given := json.loads(line.decode()), dict):
                yield place, given, len(line)
                continue
            error = "not a JSON object"
        except OverflowError:
            error = f"longer than the limit of {MAX_LINE_LENGTH >> 20} MB"
        except UnicodeDecodeError:
            error = "not UTF-8"
        except (ValueError, RecursionError):
            error = "not a JSON object on one line"
        text = line.decode(errors="backslashreplace").rstrip()
        yield place, Bad(split.name, place, error, text), len(line)


def _lines(split: Split) -> Iterator[bytes]:
    """Of a line past the limit, only the start is held."""
    position = split.start
    with content_of(split) as content:
        pieces = iter(partial(content.readline, MAX_LINE_LENGTH), b"")
        for line in pieces:
            position, rest = position + len(line), line
            while rest and not rest.endswith(b"\n"):
                position += len(rest := next(pieces, b""))
            yield line
            if split.stop is not None and position >= split.stop:
                return
