"""Reads users' text files."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import select
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

import webencodings

from ssa_core.errors import FileError, UsageError

MAX_LINE_LENGTH = 16 << 20
STANDARD_INPUT = Path("-")
_BINARY = {
    b"%PDF-": "a PDF",
    b"PK\3\4": "a zip archive, or a file of Office",
    b"\xd0\xcf\x11\xe0": "a file of an old Office, such as .doc",
    b"{\\rtf": "RTF",
}


def kind_of(path: Path) -> str:
    """The file's ending, before any that names a compression."""
    return Path(re.sub(r"\.(gz|bz2|xz)$", "", path.name)).suffix.lower()


def name_of(path: Path) -> str:
    """What a message calls the file."""
    return "standard input" if path == STANDARD_INPUT else str(path)


def read_lines(
    path: Path, encoding: str = "utf-8", errors: str = "strict", limit: int = MAX_LINE_LENGTH
) -> Iterator[str]:
    """The lines of a text file, which may be compressed, or of standard input, with Unix ends."""
    for line in chain.from_iterable(read_blocks(path, encoding, errors, limit)):
        yield line.rstrip("\r\n") + "\n" if line.endswith(("\r", "\r\n")) else line


def read_blocks(
    path: Path, encoding: str, errors: str = "strict", limit: int = MAX_LINE_LENGTH
) -> Iterator[list[str]]:
    """The whole lines that each read brings, with their ends as they are."""
    name, count, rest = name_of(path), 0, ""
    if path == STANDARD_INPUT and not sys.stdin:
        raise FileError("standard input is closed: name a file, or pipe one in")
    with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else open_packed(path) as file:
        try:
            blocks = iter(partial(getattr(file, "read1", file.read), 1 << 16), b"")
            first = _unless_binary(name, next(blocks, b""))
            for text in _decoded(chain([first], blocks), encoding, errors):
                if "\0" in text:
                    raise FileError(
                        f"{name} is not plain text: save it as CSV or text, "
                        "or pass --encoding utf-16"
                    )
                lines = []
                rest += text
                if "\n" in text or "\r" in text:
                    lines = io.StringIO(rest, newline="").readlines()
                    rest = "" if rest.endswith("\n") else lines.pop()
                count += len(lines)
                yield lines
                if len(rest) > limit:
                    raise FileError(
                        f"{name}, line {count + 1}: longer than the limit of {limit >> 20} MB"
                    )
        except UnicodeError as error:
            read = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
            line = count + 1 + read.count(b"\n")
            raise FileError(
                f"{name} is not {encoding} text (line {line:,}): save it as UTF-8 "
                "text or CSV, or pass --encoding, such as --encoding windows-1252"
            ) from None
        except (EOFError, zlib.error, lzma.LZMAError) as error:
            raise FileError(f"{name} is cut off or damaged ({error})") from None
    yield io.StringIO(rest, newline="").readlines()


def is_idle(path: Path, seconds: float) -> bool:
    """Whether this is standard input, and nothing arrives there for so long."""
    try:
        return path == STANDARD_INPUT and not select.select([sys.stdin], [], [], seconds)[0]
    except (OSError, ValueError):  # Windows cannot ask this of a pipe.
        return True


def _decoded(blocks: Iterable[bytes], encoding: str, errors: str) -> Iterator[str]:
    """By a name of the web, where a BOM overrules it; or by any other of Python's."""
    if webencodings.lookup(encoding):
        texts: Iterator[str] = webencodings.iter_decode(blocks, encoding, errors)[0]
        return texts
    try:
        "a".encode(encoding)  # This refuses codecs that are not of text, such as hex.
    except (LookupError, UnicodeError):
        raise UsageError(f"unknown encoding {encoding!r}: try utf-8 or windows-1252") from None
    return codecs.iterdecode(blocks, encoding, errors)


def _unless_binary(name: str, start: bytes) -> bytes:
    for magic, kind in _BINARY.items():
        if start.startswith(magic):
            raise FileError(
                f"{name} is {kind}, not text: save it as CSV or text, or give it its usual ending"
            )
    return start


def open_packed(path: Path, mode: str = "rb") -> IO[bytes]:
    """Opens a file, through the compression that its name ends in."""
    opener: Any = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}.get(path.suffix, open)
    file: IO[bytes] = opener(path, mode)
    return file
