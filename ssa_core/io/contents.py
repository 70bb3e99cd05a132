"""Tells what an existing file holds, so that an output replaces only its own kind."""

import lzma
import re
import zlib
from enum import Enum
from pathlib import Path

from ssa_core.io.cells import separator_of
from ssa_core.io.files import kind_of, open_packed
from ssa_core.io.workbooks import holds_only_values


class Content(Enum):
    """What we write. Each value is what a message calls it."""

    TABLE = "a table in text"
    WORKBOOK = "a workbook of one sheet with plain values"
    JSON_LINES = "JSON lines"
    PAGE = "an HTML page"
    PLOT = "a plot"
    INDEX = "a search index"
    PACK = "a pack"
    FLAT = "a flat model"
    GDBM = "a gdbm file"
    NPZ = "a sparse matrix"
    WORD2VEC = "word vectors"
    TEXT = "plain text"


_ZIP_STARTING_WITH = rb"PK\x03\x04.{26}"
_SIGNATURES = {
    Content.INDEX: rb"SSA-INDEX\n|PK.{,50}ssa_index\.npy",
    Content.PACK: _ZIP_STARTING_WITH + rb"manifest\.json",
    Content.NPZ: _ZIP_STARTING_WITH + rb"indices\.npy",
    Content.FLAT: rb"ssa-flat \d",
    Content.GDBM: rb"[\xcd-\xd1]\x9a\x57\x13",
    Content.WORD2VEC: rb"\d+ \d+\n",
    Content.PLOT: rb"%PDF-1\.4\n%\xac\xdc \xab\xba",  # matplotlib's PDF, and no document's
    Content.PAGE: rb"(?i:<!doctype html)",
    Content.JSON_LINES: rb'\{"[^\n]*(?:\}\r?\n|\Z)',
}
_PICTURES = ".png .svg .svgz .jpg .jpeg .gif .webp .avif .tif .tiff .eps .ps .pgf .raw .rgba"
_TEXT_ENDINGS = {
    ".csv": Content.TABLE,
    ".tsv": Content.TABLE,
    ".jsonl": Content.JSON_LINES,
    ".ndjson": Content.JSON_LINES,
    ".html": Content.PAGE,
    ".htm": Content.PAGE,
}


def content_of(path: Path) -> Content | None:
    """By its first bytes, or else by its ending. None is anything that we never write."""
    start = _start_of(path)
    for content, signature in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return content
    if start.startswith(b"PK\3\4"):
        return Content.WORKBOOK if holds_only_values(path) else None
    if path.suffix.lower() in _PICTURES.split():
        return Content.PLOT
    if b"\0" in start or start.startswith(b"%PDF"):
        return None
    if kind_of(path) in _TEXT_ENDINGS:
        return _TEXT_ENDINGS[kind_of(path)]
    lines = start.decode(errors="replace").splitlines(keepends=True)
    separator = separator_of(lines[:-1] or lines, "\t,;|", 2)
    is_table = separator and f"{separator} " not in lines[0]  # In prose, a space follows a comma.
    return Content.TABLE if is_table else Content.TEXT


def _start_of(path: Path) -> bytes:
    try:
        with open_packed(path) as file:
            return file.read(1 << 16)
    except (EOFError, OSError, zlib.error, lzma.LZMAError):  # A pack or an index may have any name.
        with path.open("rb") as file:
            return file.read(1 << 16)
